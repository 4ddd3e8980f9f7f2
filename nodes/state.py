"""What flows through the graph. Between turns only the message window and the last reply's facts remain."""

from datetime import datetime
from operator import or_
from typing import Annotated, Any, Literal, cast

from langchain_core.messages import AnyMessage, BaseMessage
from langgraph.channels import EphemeralValue
from langgraph.graph import END, add_messages
from langgraph.types import Command
from pydantic import BaseModel, Field
from typing_extensions import TypedDict  # Studio needs a schema, which pydantic refuses to make of 3.11's own.

from ..domain.core.text import MAX_MESSAGE, made_storable
from ..language.reader.reading import Focus, Pending, Question
from ..tool_call import ToolCall, also_stored_as
from ..tools.runtime.call import Caller, Context
from ..tools.runtime.outcome import Outcome
from .replies.cards import Card, Lookup

WINDOW = 20

Goal = Literal["change", "show", "talk"]
Awaiting = Literal["confirmation", "answer"] | None


class Likely(BaseModel, frozen=True):
    """What the local reader made of a task. It steers the prompt, and binds no model."""

    goal: Goal | None = None
    tools: list[str] = []
    domains: list[str] = []
    """Of the requests that the task was joined from."""


class Task(BaseModel, frozen=True):
    """One request within a message."""

    number: int
    domain: str
    text: str
    goal: Goal | None = None
    """To "show" ends with the first list or total. Unless the goal is "change" or unknown, a write is doubted."""
    calls: list[ToolCall] = also_stored_as("calls", "intents", default=[])
    """The local reader's calls. Without these or a set reply, the task needs a model."""
    reply: str | None = None
    waits: bool = False
    """It needs the results of the tasks before it."""
    only_if: str = ""
    guess: list[ToolCall] = []
    """What the local reader is not sure of. It is offered if no model reads the task."""
    readings: dict[str, ToolCall] = {}
    """By act, what the user may choose that the task is."""
    wording: str = ""
    """What is learned once one of `readings` has been stored."""
    is_talk: bool = False
    likely: Likely = Likely()
    parts: list["Task"] = []
    """The reader's tasks that this one stands for. They run in its place if the model fails."""
    handed: bool = False
    """A subgraph handed it back, so it cannot be handed on again."""

    @property
    def needs_model(self) -> bool:
        return not (self.calls or self.reply)

    def offered(self) -> "Task":
        """With its guess to be run as doubted calls, so that a write becomes a proposal."""
        calls = [each.model_copy(update={"doubt": "guess"}) for each in self.guess]
        return self.model_copy(update={"calls": calls})

    @property
    def is_offered(self) -> bool:
        return any(each.doubt == "guess" for each in self.calls)


class Notice(BaseModel, frozen=True):
    """Something for the reply to say, by its key in the replies."""

    key: str
    values: dict[str, Any] = {}

    @property
    def is_failure(self) -> bool:
        return self.key.startswith(("model.", "input.", "voice."))


NOTHING_CHANGED = Notice(key="model.nothing_changed")


class Routing(BaseModel, frozen=True):
    """What the router made of a message. It is stored before anything runs."""

    tasks: list[Task] = []
    verdict: Literal["yes", "no"] | None = None
    answers: bool = False
    """The message answers the open question, or drops it."""
    notices: list[Notice] = []
    settles: Pending | None = None
    """The pending message that this one settles. Its tasks mean what they meant when that was said."""
    model_failed: bool = False
    """It was asked to route and gave no answer, so no task asks it again."""
    edits: Pending | None = None
    """The pending message that the next one is to be about, since the user wants to change it."""


class OpenProposal(BaseModel, frozen=True):
    id: str
    domains: list[str]
    request: str


class DialogueState(BaseModel, frozen=True):
    """What one turn leaves for the next."""

    focus: Focus = Field(default_factory=Focus)
    question_passed_over: bool = False
    later_questions: list[Question] = []
    proposal: OpenProposal | None = None
    written: list[ToolCall] = []
    """What was already written for the open question's or proposal's request, and must not be written again."""
    outside_turns_ago: int = 0
    """How many turns ago outside text was last read; 0 if that has left the history."""
    links: list[str] = []
    """The addresses that came with it."""
    passed_over: Pending | None = None
    """An offer that one unrelated message has followed. A firm yes still takes it."""
    told_of_settings: bool = False
    tools: list[str] = []
    """Those that the turn called."""
    deferred: dict[str, list[Task]] = {}
    """By the text of an open question, the tasks that wait for its answer."""

    @property
    def request(self) -> str:
        """The earlier message that an answer or a verdict would follow from."""
        asked = self.proposal or self.focus.question
        return asked.request if asked else ""


class Turn(BaseModel, frozen=True):
    id: int
    thread_id: str
    text: str
    received_at: datetime
    dialogue: DialogueState = also_stored_as("dialogue", "memo")
    routing: Routing = Field(default_factory=Routing)
    heard: str = ""
    """The part of `text` that was spoken."""

    @property
    def reply_id(self) -> str:
        return f"reply-{self.id}"

    def caller(self, context: Context) -> Caller:
        return Caller(context, self.received_at, f"turn-{self.id}", self.id, self.thread_id)


class Step(BaseModel, frozen=True):
    """One round of a subgraph's loop. Not a LangChain message, which streaming would show to the user unchecked."""

    calls: list[ToolCall] = []
    text: str = ""
    extras: dict[str, Any] = {}
    """The rest of the model's message, such as its reasoning and signatures. It goes back to the model unread."""
    outcomes: list[Outcome] = []
    streamed: str = ""
    """The part of `text` that the user has seen."""
    failure: Notice | None = None
    """Why the model gave no step."""


class Result(BaseModel, frozen=True):
    """What came of one task."""

    outcomes: list[Outcome] = []
    """Those that the user is to be told of."""
    lookups: list[Outcome] = []
    """Reads that only the model saw."""
    streamed: str = ""
    text: str = ""
    question: Question | None = None
    notices: list[Notice] = []
    needs_model: bool = False
    model_failed: bool = False
    guessed: bool = False
    """The outcomes are of the local reader's guess."""
    handed: list[Task] = []
    """What the task hands back to the router."""
    deferred_by: str = ""
    """The question that must be answered before the task can run."""

    @property
    def is_empty(self) -> bool:
        return not (self.outcomes or self.lookups or self.streamed or self.text or self.question)


class Answer(BaseModel, frozen=True, serialize_by_alias=True):
    """A reply's facts, stored with its turn so that a retry gets the same."""

    routes: list[str]
    awaiting: Awaiting = None
    needs_model: bool = False
    cards: list[Card]
    lookups: list[Lookup] = []
    next_thread: str | None = None
    dialogue: DialogueState = also_stored_as("dialogue", "memo", serialization_alias="memo")
    """Stored as "memo", where the next message's one query reads it."""

    @property
    def text(self) -> str:
        return "\n".join(card.text for card in self.cards)


STORED_TYPES = (Turn, Task, Step, Result)
"""The classes that a checkpoint taken in the middle of a turn holds."""


def window(messages: list[AnyMessage], new: Any) -> list[AnyMessage]:
    """The latest WINDOW messages. One that comes again moves to the end, so that a replayed reply is last."""
    arrived = [_bounded(message) for message in cast(list[BaseMessage], add_messages([], new))]
    ids = {message.id for message in arrived}
    return [*(message for message in messages if message.id not in ids), *arrived][-WINDOW:]


def _bounded(message: BaseMessage) -> Any:
    """A user's message as text, cut just past the limit so that the router can still tell that it was too long."""
    if message.type != "human":
        return message
    text = message.text[: MAX_MESSAGE + 1]
    return message.model_copy(update={"content": made_storable(text, replacement="\0")})


class Input(TypedDict):
    messages: Annotated[list[AnyMessage], window]


class Output(Input):
    routes: list[str]
    awaiting: Awaiting
    needs_model: bool
    cards: list[dict[str, Any]]
    next_thread: str | None
    usage: dict[str, int]


class TaskOutput(TypedDict):
    results: Annotated[dict[int, Result], or_]
    """By task number."""


class State(Output, TaskOutput):
    turn: Turn | None
    unfinished: Annotated[bool, EphemeralValue]
    """Set by the reply node for one step, so that what an interrupted turn left behind is never taken up."""


class TaskInput(TypedDict):
    turn: Turn
    task: Task
    earlier: list[Result]


class TaskState(TaskInput, TaskOutput):
    steps: list[Step]


def done(state: TaskState, result: Result) -> Command:
    """How either node of a subgraph ends its task."""
    return Command(update={"results": {state["task"].number: result}}, goto=END)
