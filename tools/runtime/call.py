"""What a tool is handed: a `Call`, or an `Errand` if it waits. Either reaches one user's data, and nobody else's."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import Annotated, Any, Protocol, Self
from uuid import UUID

from langchain_core.messages import AIMessage, BaseMessage
from pydantic import AfterValidator, BaseModel, Field
from pydantic.json_schema import SkipJsonSchema
from pydantic_core import to_jsonable_python
from sqlalchemy import Connection

from ...adapters.mcp.connections import Connections
from ...domain.conversation.background_tasks import BackgroundTasks
from ...domain.conversation.conversations import Conversations
from ...domain.core.journal import Change
from ...domain.core.text import Storable, checked_id
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.ledger import Ledger
from ...domain.ledger.pictures import ScannedReceipt
from ...domain.ledger.rates import RateSource
from ...domain.memory import Memories
from ...domain.memory.search.meaning import Meaning
from ...domain.people.users import OWNER, User
from ...domain.schedule.delivery.destinations import Sender
from ...domain.schedule.schedule import Schedule
from ...language.lexicon import LANGUAGES
from ...language.reader.reading import Question
from ...language.wording import Localizer
from ...settings import Settings
from ...storage.jobs import Job
from .declaration import Tool


class Context(BaseModel, frozen=True):
    """Whom a run is for, and its options. Studio shows it as a form."""

    user_id: Annotated[str, AfterValidator(checked_id)] = Field(
        default=OWNER, description="Whose data to use. On a server, the token decides instead."
    )
    disabled_tools: list[str] = Field(default=[], max_length=1000, description="Tools to leave out of this run.")
    knowledge_bases: list[Annotated[Storable, Field(min_length=1, max_length=60)]] | None = Field(
        default=None,
        max_length=20,
        description="The user's knowledge bases that this run may search, by name. Default: a memory search reads all.",
    )
    language: Annotated[str, Field(pattern=f"^({'|'.join(LANGUAGES)})$")] | None = Field(
        default=None, description="Of the screen that shows the results. A language that the user chose comes first."
    )
    remote: bool = Field(default=False, description="The user is not at this machine, so no file is written for them.")
    # Names only: on a server a caller writes the context, so it can choose among servers but never describe one.
    mcp_servers: list[str] | None = Field(
        default=None,
        max_length=100,
        description="The user's MCP servers that this run may call, by name. Default: all.",
    )
    skills: list[str] | None = Field(
        default=None,
        max_length=100,
        description="The user's skills for this run, by name. Default: the published ones.",
    )
    options: dict[str, Any] = Field(default={}, description="Read by tool providers, to add tools to this run.")
    existing: SkipJsonSchema[bool] = Field(default=False, exclude=True)

    @classmethod
    def of_existing(cls, user_id: str, **fields: Any) -> Self:
        """For work that began with its user there. If they are deleted it raises Erased, rather than remake them."""
        return cls(user_id=user_id, existing=True, **fields)


@dataclass(frozen=True)
class Caller:
    """The request that calls are made for: a turn of a conversation, or one direct call."""

    context: Context
    now: datetime
    trace_id: str
    """Names the request in the audit log, the batch that undo reverts, and its proposal."""
    turn_id: int | None = None
    thread_id: str | None = None
    task: Job | None = None
    """The attempt at a background task that is making the call."""

    def unit(self, connection: Connection, user: User) -> UnitOfWork:
        return UnitOfWork(connection, user.reading(self.context.language), self.now, self.trace_id)


class Files(Protocol):
    def open(self, caller: Caller, name: str, content: bytes) -> tuple[Tool, Any]:
        """The tool that imports a file, and its first argument."""
        ...

    def suggest(self, caller: Caller, name: str, content: bytes) -> str:
        """A model's mapping for a statement, if it needs one. It takes seconds, so no tool may call it."""
        ...

    def look(self, caller: Caller, name: str, content: bytes) -> ScannedReceipt | None:
        """What a picture says; None for any other file. It takes seconds, so no tool may call it."""
        ...


class Models(Protocol):
    """Every model call goes through here: it is held to the user's quota, counted, and logged under the caller's trace.

    `purpose` is one word for the log, such as "draft". Hold no transaction across a call: it takes seconds, and opens
    its own before and after.
    """

    def is_set(self, unit: UnitOfWork) -> bool:
        """Whether there is a model now. An administrator can change that at any time."""
        ...

    def write(self, caller: Caller, purpose: str, instructions: str, text: str) -> str:
        """The model's words. Raises a Refusal that says why there are none."""
        ...

    def ask(
        self,
        caller: Caller,
        purpose: str,
        messages: Sequence[BaseMessage],
        tools: Sequence[dict[str, Any]] = (),
        on_text: Callable[[str], None] | None = None,
    ) -> AIMessage:
        """The model's whole answer. Raises ModelError, which the replies word under `model.<reason>`."""
        ...


class FollowUps(Protocol):
    """What the domains do after any tool's call, in its transaction. `tools/follow_ups.py` is the one there is."""

    def after_changes(self, unit: UnitOfWork, caller: Caller, changes: Sequence[Change]) -> Question | None:
        """Returns a question that the changes raise, if any."""
        ...

    def after_task_start(self, unit: UnitOfWork, context: Context, task: UUID) -> None: ...


SubAgentRunner = Callable[["Errand", str, str], str]
"""From an errand, a brief and a toolset's name to a sub-agent's answer. It raises a Refusal if there is none."""


@dataclass(frozen=True)
class Dependencies:
    """What tools need from beyond the database. `Daykeeper` passes one in."""

    settings: Settings
    sender: Sender
    rates: RateSource
    files: Files
    models: Models
    follow_ups: FollowUps
    meaning: Meaning | None = None
    mcp: Connections = field(default_factory=Connections)
    run_sub_agent: SubAgentRunner | None = None


@dataclass
class Call:
    """A tool's first parameter. `outside` and `voice` are the manual's names for the dependencies and the localizer."""

    unit: UnitOfWork
    caller: Caller
    outside: Dependencies
    reason_to_ask: str = ""

    @property
    def voice(self) -> Localizer:
        return self.unit.voice

    @property
    def ledger(self) -> Ledger:
        return Ledger(self.unit, in_chat=self.caller.turn_id is not None)

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.unit)

    @property
    def memories(self) -> Memories:
        return Memories(self.unit)

    @property
    def conversations(self) -> Conversations:
        return Conversations(self.unit)

    def ask_first(self, reason: str) -> None:
        """Turn this call's changes into a proposal, however few they are."""
        self.reason_to_ask = reason


@dataclass(frozen=True)
class Errand:
    """The first parameter of a tool that `waits`. Such a tool runs between two transactions, and holds neither."""

    user: User
    caller: Caller
    outside: Dependencies
    reading: Callable[[], AbstractContextManager[UnitOfWork]]
    """Opens a transaction to read the user's data. Leave it before waiting; changes belong in the tool's `then`."""
    doubted: bool = False
    """A model may have been steered to this call, so it should send nothing unasked."""
    _positions: Iterator[int] = field(default_factory=count, init=False, repr=False)

    @property
    def voice(self) -> Localizer:
        return self.user.voice(self.caller.now)

    def step(self, label: str, work: Callable[[], Any]) -> Any:
        """Do one step of a background task, and return its result as JSON values. The user is shown `label`.

        After a restart the tool runs again from the top, and each step that was done returns its stored result.
        So take steps in the same order every time. In a task that was cancelled, this raises.
        """
        job, position = self.caller.task, next(self._positions)
        if job is None:
            return to_jsonable_python(work())
        with self.reading() as unit:
            if done := BackgroundTasks(unit).step_result(job.payload, position):
                return done[0]
            BackgroundTasks(unit).keep_step(job, position, label, done=False)
        result = to_jsonable_python(work())
        with self.reading() as unit:
            BackgroundTasks(unit).keep_step(job, position, label, done=True, result=result)
        return result
