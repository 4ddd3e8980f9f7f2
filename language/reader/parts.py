"""What a rule returns: a part that it understood, or one that it leaves to a model."""

from collections.abc import Callable
from typing import Any

from .clause import Clause
from .reading import Domain, Intent, Part, Situation

Rule = Callable[[Clause, Situation], Part | None]
"""None means that the clause is not of the rule's kind; a part with no intents, that it is but is too hard."""

# How the names of writing tools end. The reader sits below the registry, so a test holds the two together.
_WRITES = (
    *("_insert", "_update", "_delete", "_save", "_append", "_fetch", "_write", "_merge", "_remove", "_reject"),
    *("_done", "_snooze", "_dismiss", "_skip", "_pause", "_resume", "_rezone", "_test", "_learning"),
    *("_draft", "_fix", "_facts", "_finalise", "_restore", "_cancel"),
    *("_publish", "_disable"),
    *("_new", "_switch", "_rename", "_attachment", "_receipt", "update_user_profile", "undo"),
)


def intent(tool: str, **arguments: Any) -> Intent:
    """Clauses become their text, and empty arguments are left out."""
    values = {name: value.text if isinstance(value, Clause) else value for name, value in arguments.items()}
    return Intent(tool=tool, arguments={name: value for name, value in values.items() if value})


def part(domain: Domain, clause: Clause, *intents: Intent) -> Part:
    return Part(domain, clause.text, intents)


def set_reply(domain: Domain, clause: Clause, reply: str) -> Part:
    return Part(domain, clause.text, reply=reply)


def is_write(call: Intent) -> bool:
    return call.tool.endswith(_WRITES)


def writes(part: Part) -> bool:
    return any(map(is_write, part.intents))
