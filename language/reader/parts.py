"""What a rule returns: a part that it understood, or one that it leaves to a model."""

from collections.abc import Callable
from typing import Any

from ...tool_call import ToolCall
from .clause import Clause
from .reading import Domain, Part, Situation

Rule = Callable[[Clause, Situation], Part | None]
"""None means that the clause is not of the rule's kind; a part with no intents, that it is but is too hard."""


def tool_call(tool: str, **arguments: Any) -> ToolCall:
    """Clauses become their text, and empty arguments are left out."""
    values = {name: value.text if isinstance(value, Clause) else value for name, value in arguments.items()}
    return ToolCall(tool=tool, arguments={name: value for name, value in values.items() if value})


def part(domain: Domain, clause: Clause, *calls: ToolCall) -> Part:
    return Part(domain, clause.text, calls)


def set_reply(domain: Domain, clause: Clause, reply: str) -> Part:
    return Part(domain, clause.text, reply=reply)


def writes(part: Part, situation: Situation) -> bool:
    return any(situation.is_write(each.tool) for each in part.calls)
