"""`Daykeeper`: what a program can ask of the assistant, beside talking to its graph."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any
from uuid import uuid4

from ..domain.core.calls.audit import AuditRow, read_audit
from ..domain.core.calls.switches import Switch, set_switch
from ..domain.core.refusals import Refusal
from ..domain.core.text import checked_id
from ..domain.core.unit_of_work import UnitOfWork
from ..domain.people.archive import export
from ..domain.schedule.inbox import take_unshown
from ..nodes.reply import stop_turn
from ..tool_call import ToolCall
from ..tools.runtime.call import Caller, Context
from ..tools.runtime.declaration import Tool
from ..tools.runtime.failures import failure
from ..tools.runtime.outcome import Outcome
from .assembly import Assembly
from .files.documents import DocumentIndexer, Progress
from .files.file import File
from .people.erasure import delete_user

User = str | Context
"""A user's id, or a whole context where a call needs more."""


class Daykeeper(Assembly):
    """The assistant. Keywords are settings, apart from `clock`, `chat_model` and `tools`.

    `chat_model` is any LangChain chat model, to ask instead of the configured one. `tools` adds tools (Daykeeper's or
    LangChain's), modules of tools or providers to the built-in ones.

    It connects on entering a `with` block or on first use, and starts no scheduler until `start_workers`.
    """

    def stop(self, user: User, thread_id: str, message_id: str, text: str = "") -> dict[str, Any]:
        """End a turn whose run was cancelled. The state returned says what it had done, and it can do no more."""
        return stop_turn(self._services, _context(user), thread_id, message_id, text)

    def call(self, user: User, tool: str, /, *, idempotency_key: str | None = None, **arguments: Any) -> Outcome:
        """Run one tool through the executor. A change to several rows comes back as a proposal, for `confirm`."""
        key = None if idempotency_key is None else f"key/{checked_id(idempotency_key, 'idempotency_key')}"
        return self._executor.settle(self._caller(user, key), [ToolCall(tool=tool, arguments=arguments, key=key)])[0]

    def submit(self, user: User, tool_call: ToolCall) -> Outcome:
        """`call`, for a tool call that carries a request's digest or the revisions that it expects."""
        if tool_call.key is None:
            return self._executor.settle(self._caller(user), [tool_call])[0]
        caller = self._caller(user, f"call-{sha256(tool_call.key.encode()).hexdigest()[:32]}")
        return self._executor.answered_proposal(caller, tool_call) or self._executor.settle(caller, [tool_call])[0]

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
        return self._loader.open(self._caller(user), name, content)

    def suggested_mapping(self, user: User, file: File, options: Mapping[str, Any]) -> dict[str, str]:
        """One more option for a statement, if `options` leave its columns open and a model has a proposal."""
        if any(value for name, value in options.items() if name == "mapping" or name.endswith("_column")):
            return {}
        suggested = self._loader.suggest(self._caller(user), file.name, file.content)
        return {"suggested": suggested} if suggested else {}

    def import_file(self, user: User, path: str | PathLike[str], **options: Any) -> Outcome:
        """Import a file, whole or not at all. It can be undone. `options` are arguments of its format's tool."""
        try:
            file = File.at(Path(path))
            tool, content = self.open_file(user, file.name, file.content)
        except Refusal as refusal:
            with self.unit(user) as unit:
                return failure(ToolCall(tool="import_file"), None, refusal, unit.voice)
        options |= self.suggested_mapping(user, file, options) if tool.name == "import_statement" else {}
        return self.call(user, tool.name, **{**options, next(iter(tool.parameters.model_fields)): content})

    def add_documents(
        self, user: User, name: str, *paths: str | PathLike[str], progress: Progress | None = None
    ) -> Outcome:
        """Add files or folders of this machine to a knowledge base, and watch them for changes. It can be undone."""
        return DocumentIndexer(self._services, _context(user), progress).add(name, list(map(Path, paths)))

    def refresh_documents(self, user: User, progress: Progress | None = None) -> int:
        """Re-index now what has changed, as the workers do every five minutes. Returns how many files that was."""
        return DocumentIndexer(self._services, _context(user), progress).refresh()

    def unit(self, user: User, *, lock: bool = False) -> AbstractContextManager[UnitOfWork]:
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
        return self._workers.deliver_due(send=send)

    def has_other_worker(self) -> bool:
        """Whether reminders would go on firing without this instance."""
        return self._workers.has_other()

    def run_jobs(self) -> int:
        """One pass over the jobs that are due, background tasks included. Returns how many it ran."""
        return self._workers.run_jobs()

    def start_workers(self) -> None:
        """Fire reminders and run jobs in the background until `close`."""
        self._workers.start()

    def _caller(self, user: User, trace_id: str | None = None) -> Caller:
        return Caller(_context(user), self.clock(), trace_id or f"call-{uuid4().hex}")


def _context(user: User) -> Context:
    return user if isinstance(user, Context) else Context(user_id=user)
