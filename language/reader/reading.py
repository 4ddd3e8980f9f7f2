"""What the local reader is given about a conversation, and what it makes of a message."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from ...tool_call import ToolCall, also_stored_as

Domain = str
Named = Literal["category", "merchant", "account", "budget", "recurring", "debtor", "creditor"]
IsWrite = Callable[[str], bool]
"""Whether the tool of this name may change something."""


class Rows(BaseModel, frozen=True):
    """Rows that a reply named, in the order it named them; a label is a row's note, text or content."""

    domain: Domain
    ids: list[int]
    labels: list[str]


class Choice(BaseModel, frozen=True):
    label: str
    value: Any


class Question(BaseModel, frozen=True):
    """An open question. Its answer is `call` again with `slot` filled; a model's own question has neither."""

    domain: Domain
    text: str
    request: str = ""
    call: ToolCall | None = also_stored_as("call", "intent", default=None)
    slot: str | None = None
    choices: list[Choice] = []


class Focus(BaseModel, frozen=True):
    """What "it", "the second one" and "and last month?" point at."""

    touched: Rows | None = None
    shown: Rows | None = None
    last_domain: Domain | None = None
    last_call: ToolCall | None = also_stored_as("last_call", "last_intent", default=None)
    question: Question | None = None


@dataclass(frozen=True)
class Situation:
    now: datetime
    """In the user's time zone."""
    region: str | None = None
    focus: Focus = field(default_factory=Focus)
    proposal_open: bool = False
    holds: Callable[[Domain, str], bool] = lambda domain, words: False
    """Whether the user has an entry, active reminder, memory or note that these words name. Costs a query."""
    last_fired: Callable[[], datetime | None] = lambda: None
    """When a reminder that has not been answered last fired. Costs a query."""
    names: Callable[[Named], list[str]] = lambda kind: []
    """What the user's ledger calls things of a kind. Each kind costs one query a message."""
    is_write: IsWrite = lambda tool: True


@dataclass(frozen=True)
class Part:
    """One request within a message. With neither calls nor a reply it needs a model."""

    domain: Domain
    text: str
    intents: tuple[ToolCall, ...] = ()
    """The tool calls that do what it asks."""
    reply: str | None = None
    """The key of a set reply, for what needs no tool: a greeting, thanks, a request for help."""
    waits: bool = False
    """It needs the outcome of the parts before it."""
    answers: bool = False
    """It answers the open question."""
    open_ended: bool = False
    """It calls for a skill, an MCP server or work on a note, so it may want a change as well as an answer."""
    only_if: str = ""
    """What must be true in the result of the forecast before it, for this part to be acted on."""

    @property
    def understood(self) -> bool:
        return bool(self.intents or self.reply)


@dataclass(frozen=True)
class Reading:
    parts: tuple[Part, ...] = ()
    sure: bool = True
    """Whether the split and the domains can be trusted. If not, they are a best guess with no calls."""
    verdict: Literal["yes", "no"] | None = None
    """A yes or no to the open proposal, or a no that drops the open question."""
    reason: str = ""
    """What followed a no."""
