"""`Daykeeper`: the one place where everything is put together."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from functools import cached_property, partial
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from ..adapters.channels import configured_channels
from ..adapters.chat import ChatModel
from ..adapters.embedders import choose_embedder
from ..adapters.rates import Frankfurter
from ..adapters.senders import Senders
from ..adapters.transcriber import Transcriber
from ..domain.accounts import Accounts
from ..domain.archive import export
from ..domain.calls.audit import AuditRow, read_audit
from ..domain.calls.switches import Switch, set_switch
from ..domain.refusals import Refusal
from ..domain.schedule.inbox import take_unshown
from ..domain.search.meaning import Meaning
from ..domain.text import checked_id
from ..domain.unit import Unit
from ..graph import build_graph
from ..graph.guarded import GuardedGraph
from ..nodes.gate import ROUTE, ModelGate
from ..nodes.reply import stop_turn
from ..nodes.services import Services
from ..nodes.state import STORED_TYPES
from ..nodes.subagent import SubAgent
from ..nodes.threads import Threads
from ..settings import Settings
from ..storage.checkpoints import Checkpointer
from ..storage.database import Database
from ..tools.call import Caller, Context, Outside
from ..tools.declaration import Tool
from ..tools.executor import Executor
from ..tools.failures import failure
from ..tools.outcome import Order, Outcome
from ..tools.registry import Registry, ToolSource
from ..tools.repeats import repeated_proposal
from .desk import Desk
from .documents import Library, Progress
from .erasure import delete_user
from .files import File
from .system import defaults_from
from .workers import Workers
from .workshop import Workshop

User = str | Context
"""A user's id, or a whole context where a call needs more."""


class Daykeeper:
    """The assistant. Keywords are settings; `tools` adds tools, modules of tools or providers to the built-in ones.

    It connects on entering a `with` block or on first use, and starts no scheduler until `start_workers`.
    """

    def __init__(
        self, *, clock: Callable[[], datetime] | None = None, tools: Iterable[ToolSource] = (), **settings: Any
    ) -> None:
        if unknown := settings.keys() - Settings.model_fields.keys():
            raise TypeError(f"Daykeeper has no setting named {min(unknown)}.")
        self.settings = Settings(**settings)
        self.clock = clock or partial(datetime.now, UTC)
        self.database = Database(self.settings)
        self.registry = Registry(tools)
        self.accounts = Accounts(defaults_from(self.settings))
        self.models = ModelGate(self.database, self.accounts, self.settings, self.clock)
        self._desk = Desk(self.models, self.registry)
        self.outside = self._outside()
        self._executor = Executor(self.database, self.accounts, self.registry, self.outside)
        transcriber = Transcriber(self.settings) if self.settings.transcription_model else None
        self._services = Services(self._executor, self.clock, self.models, self.settings.local_reader, transcriber)
        self.threads = Threads(self._services, Checkpointer(self.database, STORED_TYPES), self.database.locks)
        self.channels = configured_channels(self.settings)
        self._workers = Workers(Workshop(self.database, self.threads.checkpointer, self._services, self.channels))

    def __enter__(self) -> Self:
        self.database.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._workers.stop()
        self.models.close()
        for channel in self.channels.values():
            channel.close()
        self.outside.mcp.close()
        self.database.close()

    @property
    def model(self) -> ChatModel | None:
        """The client of the model that is set now. `models` is the way to ask it on a user's account."""
        return self.models.current()

    @property
    def router_model(self) -> ChatModel | None:
        return self.models.current(ROUTE)

    @cached_property
    def graph(self) -> GuardedGraph:
        return build_graph(self._services, self.threads)

    def stop(self, user: User, thread_id: str, message_id: str, text: str = "") -> dict[str, Any]:
        """End a turn whose run was cancelled. The state returned says what it had done, and it can do no more."""
        return stop_turn(self._services, _context(user), thread_id, message_id, text)

    def call(self, user: User, tool: str, /, *, idempotency_key: str | None = None, **arguments: Any) -> Outcome:
        """Run one tool through the executor. A change to several rows comes back as a proposal, for `confirm`."""
        key = None if idempotency_key is None else f"key/{checked_id(idempotency_key, 'idempotency_key')}"
        return self._executor.settle(self._caller(user, key), [Order(tool=tool, arguments=arguments, key=key)])[0]

    def submit(self, user: User, order: Order) -> Outcome:
        """`call`, for an order that carries a request's digest or the revisions that it expects."""
        if order.key is None:
            return self._executor.settle(self._caller(user), [order])[0]
        caller = self._caller(user, f"call-{sha256(order.key.encode()).hexdigest()[:32]}")
        return repeated_proposal(self._executor, caller, order) or self._executor.settle(caller, [order])[0]

    def confirm(self, user: User, proposal_id: str) -> Outcome:
        """Apply a proposal that `call` made."""
        return self._executor.confirm(self._caller(user), proposal_id)[-1]

    def reject(self, user: User, proposal_id: str) -> bool:
        return self._executor.reject(self._caller(user), proposal_id)

    def available(self, user: User) -> list[Tool]:
        """The tools that this user may call."""
        with self._executor.unit(caller := self._caller(user)) as unit:
            return self._executor.available(unit, caller)

    def switch(self, tool: str, *, percent: int = 100, successor: str | None = None) -> None:
        """For every process: give a tool to a share of users (0 is off), or retire it in favour of another."""
        if not 0 <= percent <= 100:
            raise ValueError("percent must be from 0 to 100.")
        with self.database.transaction() as connection:
            set_switch(connection, Switch(tool, percent, successor))

    def open_file(self, user: User, name: str, content: bytes) -> tuple[Tool, Any]:
        """The tool that imports a file, and its first argument. Raises Refusal for one that cannot be read."""
        return self._desk.open(self._caller(user), name, content)

    def import_file(self, user: User, path: str | PathLike[str], **options: Any) -> Outcome:
        """Import a file, whole or not at all. It can be undone. `options` are arguments of its format's tool."""
        try:
            file = File.at(Path(path))
            tool, content = self.open_file(user, file.name, file.content)
        except Refusal as refusal:
            with self.unit(user) as unit:
                return failure(Order(tool="import_file"), None, refusal, unit.voice)
        return self.call(user, tool.name, **{**options, next(iter(tool.parameters.model_fields)): content})

    def add_documents(
        self, user: User, name: str, *paths: str | PathLike[str], progress: Progress | None = None
    ) -> Outcome:
        """Add files or folders of this machine to a knowledge base, and watch them for changes. It can be undone."""
        return Library(self._services, _context(user), progress).add(name, list(map(Path, paths)))

    def refresh_documents(self, user: User, progress: Progress | None = None) -> int:
        """Re-index now what has changed, as the workers do every five minutes. Returns how many files that was."""
        return Library(self._services, _context(user), progress).refresh()

    def unit(self, user: User, *, lock: bool = False) -> AbstractContextManager[Unit]:
        """A transaction for reading one user's data. Changes go through `call`."""
        return self._services.unit(_context(user), lock=lock)

    def export(self, user: User) -> dict[str, Any]:
        """All of one user's data, as JSON values."""
        with self.unit(user, lock=True) as unit:
            return export(unit)

    def delete_user(self, user: User) -> None:
        """Erase a user and all that is theirs. It cannot be undone."""
        delete_user(self.threads, _context(user))

    def inbox(self, user: User) -> list[str]:
        """The fired reminders that have not been shown yet, worded. Each is returned once."""
        with self.unit(user) as unit:
            return [each.line(unit.voice) for each in take_unshown(unit.connection, unit.user.id)]

    def audit(self, user: User, limit: int = 100) -> list[AuditRow]:
        """The user's latest tool calls, oldest first."""
        with self.unit(user) as unit:
            return read_audit(unit.connection, unit.user.id, limit)

    def deliver_due(self, *, send: bool = True) -> int:
        """One scheduler pass at the clock's time. It posts recurring entries too. Returns the reminders fired.

        Without `send` it only fills the inboxes, and so never waits for a destination.
        """
        fired = self._workers.fire_reminders()
        self._workers.post_recurring()
        self._workers.make_briefings()
        if send:
            self._workers.send_owed()
        return fired

    def has_other_worker(self) -> bool:
        """Whether reminders would go on firing without this instance."""
        return self._workers.has_other()

    def run_jobs(self) -> int:
        """One pass over the jobs that are due, background tasks included. Returns how many it ran."""
        return self._workers.run_jobs() + self._workers.run_tasks()

    def start_workers(self) -> None:
        """Fire reminders and run jobs in the background until `close`."""
        self._workers.start()

    def _outside(self) -> Outside:
        settings, embedder = self.settings, choose_embedder(self.settings)
        return Outside(
            settings,
            Senders(settings.private_destinations),
            Frankfurter(settings.rates_url),
            self._desk,
            self.models,
            meaning=embedder and Meaning(embedder, settings.embedding_threshold),
            agent=SubAgent(lambda: self._executor),
        )

    def _caller(self, user: User, trace_id: str | None = None) -> Caller:
        return Caller(_context(user), self.clock(), trace_id or f"call-{uuid4().hex}")


def _context(user: User) -> Context:
    return user if isinstance(user, Context) else Context(user_id=user)
