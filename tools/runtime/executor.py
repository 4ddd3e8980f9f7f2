"""The one executor. Every change to a user's data passes through it, whoever asks.

Calls are checked and run inside a `ToolTransaction`. A commit rule then lets that commit, or has it rolled back: to
hold a call until the rest of its turn is known, or to propose it. A tool that waits on the network runs between two
transactions: the first checks its call, and the second records its result. `Executor._run` is the loop over all this.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Connection

from ...domain.conversation.background_tasks import BackgroundTasks
from ...domain.core.calls.outcomes import keep_outcome, kept_outcome, replace_outcome
from ...domain.core.calls.proposals import LIFETIME, close_proposal, find_proposal, keep_proposal
from ...domain.core.calls.switches import Switch, read_switches
from ...domain.core.refusals import Refusal
from ...domain.core.unit_of_work import UnitOfWork
from ...domain.people.models.choice import model_settings
from ...domain.people.users import Users
from ...storage.database import Database
from ...storage.errors import DatabaseUnavailable, DiskFull, StorageError
from ...storage.queues import give_up_place
from ...tool_call import ToolCall
from .call import Caller, Dependencies, Errand
from .commit_rules import CommitRule, Rollback, always, as_previewed, hold, propose
from .deadline import finished
from .declaration import HandOver, Tool, TryAgain
from .failures import failure
from .outcome import Outcome, as_json
from .recording import record, traced
from .registry import Registry
from .transaction import Batch, ToolTransaction, Wait

BACKOFF = (0.1, 0.4)
"""Seconds before each retry of a read."""


@dataclass(frozen=True)
class Executor:
    database: Database
    users: Users
    registry: Registry
    dependencies: Dependencies

    def attempt(self, caller: Caller, tool_call: ToolCall, *, behind: bool = False) -> Outcome:
        """Run one call of a turn. Reads and additions take effect; anything else is held for `settle`.

        `behind` a held call an addition is held too, or "delete the last one, then add this" would delete this.
        """
        return self._execute(caller, [tool_call], partial(hold, behind=behind))[0].truncated()

    def settle(self, caller: Caller, tool_calls: Sequence[ToolCall]) -> list[Outcome]:
        """Apply all of these calls, or none: then the one outcome is a proposal, a question or a failure."""
        return self._execute(caller, tool_calls, propose)

    def confirm(self, caller: Caller, proposal_id: str) -> list[Outcome]:
        """Apply a proposal as it was previewed, unless one of its rows has changed since."""
        with self.unit(caller) as unit:
            proposal = find_proposal(unit.connection, unit.user.id, proposal_id)
            if proposal is None or proposal.status == "rejected" or caller.now - proposal.made_at > LIFETIME:
                return [failure(ToolCall(tool="confirm"), None, Refusal("proposal.gone"), unit.voice)]

        tool_calls = [
            ToolCall.model_validate(o | {"key": f"{proposal.id}/yes/{n}"}) for n, o in enumerate(proposal.tool_calls)
        ]
        # "Today" and "in ten minutes" must mean what they meant in the preview.
        caller = replace(caller, now=proposal.made_at)
        outcomes = self._execute(caller, tool_calls, partial(as_previewed, proposal))
        return [self._take_effect(caller, each.tool_call) if each.status == "held" else each for each in outcomes]

    def reject(self, caller: Caller, proposal_id: str) -> bool:
        """Close a proposal unapplied. False if there is no such proposal, or it was applied."""
        with self.unit(caller, lock=True) as unit:
            return close_proposal(unit.connection, unit.user.id, proposal_id, "rejected")

    def answered_proposal(self, caller: Caller, tool_call: ToolCall) -> Outcome | None:
        """For a repeated request: what became of the proposal that it made. None if it made none, or that is open."""
        with self.unit(caller) as unit:
            proposal = find_proposal(unit.connection, unit.user.id, caller.trace_id)
            if proposal and proposal.tool_calls[0].get("digest") != tool_call.digest:
                return failure(tool_call, None, Refusal("call.key_reused"), unit.voice)
        return self.confirm(caller, proposal.id)[-1] if proposal and proposal.status != "open" else None

    def carry_out(self, caller: Caller, tool_call: ToolCall, commit_rule: CommitRule) -> Outcome:
        """Run a background task's call. Any yes that it needed was given before the task was started."""
        return self._execute(caller, [tool_call], commit_rule, confirmed=True)[0]

    def available(self, unit: UnitOfWork, caller: Caller) -> list[Tool]:
        """The tools that this user may call in this run."""
        switches, user = read_switches(unit.connection), unit.user
        settings = model_settings(unit.connection, self.dependencies.settings)
        tools = [t for t in self.registry.assemble(caller.context).values() if t.is_set_up(settings)]
        return [t for t in tools if t.allows(user.role) and switches.get(t.name, Switch(t.name)).is_on_for(user.id)]

    @contextmanager
    def unit(self, caller: Caller, *, lock: bool = False) -> Iterator[UnitOfWork]:
        """A transaction on the caller's data. With `lock`, the user's other writes wait until it ends.

        Within a process they wait before they take a connection, or one user's long write could leave the pool empty.
        """
        waiting = self.database.queues.first_in(caller.context.user_id) if lock else nullcontext()
        with waiting, self.database.transaction() as connection:
            yield self.unit_on(connection, caller, lock=lock)

    def unit_on(self, connection: Connection, caller: Caller, *, lock: bool = False) -> UnitOfWork:
        """`unit`, on a connection that is already open."""
        context = caller.context
        user = self.users.user(connection, context.user_id, caller.now, lock=lock, existing=context.existing)
        unit = caller.unit(connection, user)
        if caller.task:
            BackgroundTasks(unit).check_kept(caller.task)
        return unit

    def _execute(
        self, caller: Caller, tool_calls: Sequence[ToolCall], commit_rule: CommitRule, *, confirmed: bool = False
    ) -> list[Outcome]:
        """Run the calls as one batch, each as a tool run for LangChain's callbacks."""
        batch = Batch(caller, self.registry.assemble(caller.context), list(tool_calls), confirmed)
        return traced(batch, partial(self._run, batch, commit_rule))

    def _run(self, batch: Batch, commit_rule: CommitRule) -> list[Outcome]:
        """Try the batch in a transaction, and again after each wait for a tool and each passing failure of a read."""
        pauses = list(BACKOFF)
        while True:
            try:
                result = self._transact(batch, commit_rule)
                if isinstance(result, Wait):
                    self._wait_for(batch, result)
                    continue
            except Exception as error:  # A tool may raise anything; `failure` logs what nobody expected.
                if pauses and not batch.writes and isinstance(error, TryAgain | DatabaseUnavailable):
                    time.sleep(pauses.pop(0))
                    continue
                if isinstance(error, StorageError):
                    raise
                return [self._record_failure(batch, error)]
            return [self._record_rollback(batch, result)] if isinstance(result, Rollback) else result

    def _transact(self, batch: Batch, commit_rule: CommitRule) -> list[Outcome] | Wait | Rollback:
        """Run every call and commit them with their records; or roll back, and return why."""
        if batch.writes:
            self.database.disk.check_room()
        with self.unit(batch.caller, lock=batch.locks) as unit:
            transaction = ToolTransaction(unit, batch, self.dependencies)
            if reason := transaction.run() or commit_rule(transaction):
                unit.connection.rollback()
                return reason
            for outcome in transaction.outcomes:
                record(unit, batch, outcome, replayed=outcome.tool_call.key in transaction.replayed)
            return transaction.outcomes

    def _record_rollback(self, batch: Batch, rollback: Rollback) -> Outcome:
        """Store, in a transaction of its own, that the batch was held or proposed."""
        with self.unit(batch.caller) as unit:
            if rollback.proposal:
                keep_proposal(unit.connection, unit.user.id, rollback.proposal)
            record(unit, batch, rollback.outcome)
        return rollback.outcome

    def _record_failure(self, batch: Batch, error: Exception) -> Outcome:
        """Word and store, in a transaction of its own, the refusal, question or crash that ended the batch."""
        with self.unit(batch.caller) as unit:
            outcome = failure(batch.current, batch.tools.get(batch.current.tool), error, unit.voice)
            record(unit, batch, outcome)
        return outcome

    def _wait_for(self, batch: Batch, wait: Wait) -> None:
        """Run a tool that waits, with no transaction open, and leave its result in the batch."""
        give_up_place()
        is_keyed_write = wait.tool.then and wait.tool_call.key
        result = self._kept_result(batch.caller, wait) if is_keyed_write else self._result(batch.caller, wait)
        if isinstance(result, HandOver):
            batch.hand_over(result)
        else:
            batch.waited[batch.position] = result

    def _kept_result(self, caller: Caller, wait: Wait) -> Any:
        """`_result`, stored as soon as it is there, so that a retry of the request does not pay for it again."""
        digest = sha256(as_json([wait.tool_call.tool, wait.tool_call.arguments]).encode()).hexdigest()[:16]
        key = f"{wait.tool_call.key}/brought/{digest}"
        with self.database.transaction() as connection:
            kept = kept_outcome(connection, wait.user.id, key)
        if kept is None:
            kept = {"brought": to_jsonable_python(self._result(caller, wait))}
            with self.database.transaction() as connection:
                keep_outcome(connection, wait.user.id, key, None, kept, caller.now)
        return kept["brought"]

    def _result(self, caller: Caller, wait: Wait) -> Any:
        """What the waiting tool's function returns within its time."""
        errand = Errand(wait.user, caller, self.dependencies, partial(self.unit, caller), bool(wait.tool_call.doubt))
        return finished(wait.tool.timeout, partial(wait.tool.function, errand, **wait.arguments)).result()

    def _take_effect(self, caller: Caller, tool_call: ToolCall) -> Outcome:
        """Run a `confirm` tool, after the proposal's rows are committed. Its key is taken first: at most once."""
        assert tool_call.key
        with self.unit(caller, lock=True) as unit:
            if kept := kept_outcome(unit.connection, unit.user.id, tool_call.key):
                return Outcome(**kept)
            tool = self.registry.assemble(caller.context).get(tool_call.tool)
            title = unit.voice.title(tool.name, tool.title) if tool else tool_call.tool
            unknown = failure(tool_call, None, Refusal("call.uncertain", title=title), unit.voice)
            marker = unknown.model_dump(mode="json")
            keep_outcome(unit.connection, unit.user.id, tool_call.key, caller.turn_id, marker, unit.moment)
        try:
            [outcome] = self._execute(caller, [tool_call.model_copy(update={"key": None})], always, confirmed=True)
        except DiskFull:  # It would say that nothing was done.
            return unknown
        if outcome.code in ("call.timed_out", "call.crashed"):
            return unknown
        with suppress(DiskFull), self.unit(caller) as unit:
            replace_outcome(unit.connection, unit.user.id, tool_call.key, outcome.model_dump(mode="json"))
        return outcome
