"""What the local reader is given about a conversation, and what it makes of a message."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from ...tool_call import ToolCall, also_stored_as

Domain = str
Named = Literal["category", "merchant", "account", "budget", "goal", "recurring", "debtor", "creditor"]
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


class Pending(BaseModel, frozen=True):
    """A message, or the part of one, that was offered or kept as unread. It waits until it is settled or dismissed."""

    id: int
    """Of its turn."""
    text: str
    said_at: datetime
    offered: list[ToolCall] = []
    """Each names its domain as its toolset."""
    preview: str = ""
    proposal_id: str | None = None
    readings: dict[str, ToolCall] = {}
    """By act, what its user may choose that it is."""
    wording: str = ""
    """What their choice teaches."""
    unread: str = ""
    """The words that no offer covers, which a yes leaves pending."""
    beside_rows: bool = False
    """The rest of its message was stored, so a follow-up is about that unless this was offered."""

    @property
    def choices(self) -> list[str]:
        """The acts that it may be, other than what was offered."""
        offered = [(each.tool, each.arguments) for each in self.offered]
        return [act for act, each in self.readings.items() if (each.tool, each.arguments) not in offered]


class Focus(BaseModel, frozen=True):
    """What "it", "the second one" and "and last month?" point at."""

    touched: Rows | None = None
    shown: Rows | None = None
    last_domain: Domain | None = None
    last_call: ToolCall | None = also_stored_as("last_call", "last_intent", default=None)
    question: Question | None = None
    recent: list[Rows] = []
    """The rows of the last few replies, the latest first."""
    pending: Pending | None = None
    """The message before, if it was offered or not understood. Follow-ups are then about it, and no older row."""


class Listed(NamedTuple):
    """A to-do that is still open."""

    id: int
    text: str
    list_name: str
    """Empty for the to-do list itself."""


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
    lists: Callable[[], list[str]] = list
    """The names of the user's lists. Costs a query."""
    listed: Callable[[], list[Listed]] = list
    """What is on them and on the to-do list. Costs a query."""
    is_write: IsWrite = lambda tool: True
    amount_of: Callable[[int], str] = lambda entry: ""
    """Of the entry with this number. Costs a query."""
    taught: Callable[[str], str | None] = lambda wording: None
    """The act that the user has shown a wording to mean. Costs a query."""
    has_model: Callable[[], bool] = lambda: False
    """A doubt then costs a model call and not the user's yes, so less is taken as sure. Costs a query."""


class Doubt(NamedTuple):
    """Why a reading is only a guess."""

    kind: Literal["second reading", "split", "left over", "role", "direction", "stitched", "row"]
    about: str = ""


@dataclass(frozen=True)
class Part:
    """One request within a message. With neither intents nor a reply it is a guess, or lost."""

    domain: Domain
    text: str
    intents: tuple[ToolCall, ...] = ()
    """The tool calls that do what it asks, if the reader is sure of them."""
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
    guess: tuple[ToolCall, ...] = ()
    """The calls that it probably asks for, if the reader is not sure."""
    doubts: tuple[Doubt, ...] = ()
    readings: dict[str, ToolCall] = field(default_factory=dict)
    """By act, each thing that a guessed or lost addition may be, the likeliest first."""
    wording: str = ""
    """Its words with amounts and times left open, if the user can teach what they mean."""
    is_talk: bool = False
    """It asks for nothing that Daykeeper keeps."""
    rule: str = ""
    """The name of the rule that read it."""
    is_tagged: bool = False
    """No rule had its very words, so it rests on the tagger alone."""

    @property
    def understood(self) -> bool:
        return bool(self.intents or self.reply)

    @property
    def calls(self) -> tuple[ToolCall, ...]:
        """Sure or guessed."""
        return self.intents or self.guess

    @property
    def outcome(self) -> Literal["sure", "guessed", "lost"]:
        return "sure" if self.understood else "guessed" if self.guess else "lost"

    def with_calls(self, *calls: ToolCall) -> "Part":
        """Other calls, held as sure as its own."""
        return replace(self, guess=calls) if self.guess else replace(self, intents=calls)


@dataclass(frozen=True)
class Reading:
    parts: tuple[Part, ...] = ()
    sure: bool = True
    """Whether the split and the domains can be trusted. If not, a model is asked to route, where there is one."""
    verdict: Literal["yes", "no"] | None = None
    """A yes or no to the open proposal, or a no that drops the open question."""
    reason: str = ""
    """What followed a no."""
    amends: bool = False
    """It changes or drops what the message before left pending."""
