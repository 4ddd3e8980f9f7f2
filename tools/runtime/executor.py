"""The one executor. Every change to a user's data passes through it, whoever asks.

A call is admitted, validated and run inside a `ToolTransaction`. A commit rule then lets that commit, or rolls it
back: to hold the call until the rest of its turn is known, or to propose it. A tool that waits is admitted in one
transaction and recorded in another, and runs between the two.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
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
from ...storage.errors import DatabaseUnavailable, StorageError
from ...tool_call import ToolCall
from ..errand import Errand
from .call import Caller, Dependencies
from .commit_rules import CommitRule, RolledBack, as_previewed, hold, propose
from .deadline import finished
from .declaration import HandOver, Risk, Tool, TryAgain
from .failures import failure
from .outcome import Outcome, as_json
from .recording import record
from .registry import Registry
from .transaction import MustWait, ToolTransaction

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

    def carry_out(self, caller: Caller, tool_call: ToolCall, commit_rule: CommitRule) -> Outcome:
        """Run a background task's call. Any yes that it needed was given before the task was started."""
        return self._execute(caller, [tool_call], commit_rule, confirmed=True)[0]

    def reject(self, caller: Caller, proposal_id: str) -> bool:
        """False if there is no such proposal, or it was applied."""
        with self.unit(caller, lock=True) as unit:
            return close_proposal(unit.connection, unit.user.id, proposal_id, "rejected")

    def available(self, unit: UnitOfWork, caller: Caller) -> list[Tool]:
        """The tools that this user may call in this run."""
        switches, user = read_switches(unit.connection), unit.user
        settings = model_settings(unit.connection, self.dependencies.settings)
        tools = [t for t in self.registry.assemble(caller.context).values() if t.is_set_up(settings)]
        return [t for t in tools if t.allows(user.role) and switches.get(t.name, Switch(t.name)).is_on_for(user.id)]

    @contextmanager
    def unit(self, caller: Caller, *, lock: bool = False) -> Iterator[UnitOfWork]:
        with self.database.transaction() as connection:
            yield self.unit_on(connection, caller, lock=lock)

    def unit_on(self, connection: Connection, caller: Caller, *, lock: bool = False) -> UnitOfWork:
        context = caller.context
        user = self.users.user(connection, context.user_id, caller.now, lock=lock, existing=context.existing)
        unit = caller.unit(connection, user)
        if caller.task:
            BackgroundTasks(unit).check_kept(caller.task)
        return unit

    def _take_effect(self, caller: Caller, tool_call: ToolCall) -> Outcome:
        """Run a `confirm` tool, after the proposal's rows are committed. Its key is taken first: at most once."""
        assert tool_call.key
        with self.unit(caller, lock=True) as unit:
            if kept := kept_outcome(unit.connection, unit.user.id, tool_call.key):
                return Outcome(**kept)
            unknown = failure(tool_call, None, Refusal("call.uncertain", tool=tool_call.tool), unit.voice)
            marker = unknown.model_dump(mode="json")
            keep_outcome(unit.connection, unit.user.id, tool_call.key, caller.turn_id, marker, unit.moment)
        [outcome] = self._execute(caller, [tool_call.model_copy(update={"key": None})], lambda _: None, confirmed=True)
        if outcome.code in ("call.timed_out", "call.crashed"):
            return unknown
        with self.unit(caller) as unit:
            replace_outcome(unit.connection, unit.user.id, tool_call.key, outcome.model_dump(mode="json"))
        return outcome

    def _wait_once(self, caller: Caller, call: MustWait) -> Any:
        """What a keyed write has waited for is kept by itself, so that a retry does not pay for it again."""
        tool_call = call.tool_call
        if not (call.tool.then and tool_call.key):
            return self._wait(caller, call)
        digest = sha256(as_json([tool_call.tool, tool_call.arguments]).encode()).hexdigest()[:16]
        key = f"{tool_call.key}/brought/{digest}"
        with self.database.transaction() as connection:
            kept = kept_outcome(connection, call.user.id, key)
        if kept is None:
            kept = {"brought": to_jsonable_python(self._wait(caller, call))}
            with self.database.transaction() as connection:
                keep_outcome(connection, call.user.id, key, None, kept, caller.now)
        return kept["brought"]

    def _wait(self, caller: Caller, call: MustWait) -> Any:
        errand = Errand(
            call.user, caller, self.dependencies, partial(self.unit, caller), doubted=bool(call.tool_call.doubt)
        )
        return finished(call.tool.timeout, partial(call.tool.function, errand, **call.arguments)).result()

    def _execute(
        self, caller: Caller, tool_calls: Sequence[ToolCall], commit_rule: CommitRule, *, confirmed: bool = False
    ) -> list[Outcome]:
        tools, started = self.registry.assemble(caller.context), time.perf_counter()
        writes = any(each.tool in tools and tools[each.tool].risk != Risk.READ for each in tool_calls)
        locks = writes and not all(each.tool in tools and tools[each.tool].fetches for each in tool_calls)
        tool_call, waited = tool_calls[0], {}

        def commit() -> list[Outcome]:
            while True:
                try:
                    return transact()
                except MustWait as call:
                    waited[call.position] = self._wait_once(caller, call)

        def transact() -> list[Outcome]:
            nonlocal tool_call
            with self.unit(caller, lock=locks) as unit:
                transaction = ToolTransaction(unit, caller, self.dependencies, tools, confirmed, waited)
                for tool_call in tool_calls:
                    transaction.perform(tool_call)
                commit_rule(transaction)
                for outcome in transaction.outcomes:
                    replayed = any(each.key == outcome.tool_call.key for each in transaction.replayed)
                    record(unit, caller, tools.get(outcome.tool_call.tool), outcome, started, replayed=replayed)
                return transaction.outcomes

        try:
            return commit() if writes else _retrying(commit)
        except StorageError:
            raise
        except HandOver as other:
            instead = tool_call.model_copy(update={"tool": other.tool, "arguments": other.arguments})
            return self._execute(caller, [instead if each is tool_call else each for each in tool_calls], commit_rule)
        except Exception as error:  # noqa: BLE001 - the boundary: `failure` logs what nobody expected
            return [self._not_done(caller, tools, tool_call, error, started)]

    def _not_done(
        self, caller: Caller, tools: Mapping[str, Tool], tool_call: ToolCall, error: Exception, started: float
    ) -> Outcome:
        """Record, in a transaction of its own, why the calls' own was rolled back."""
        with self.unit(caller) as unit:
            if isinstance(error, RolledBack):
                outcome = error.outcome
                if error.proposal:
                    keep_proposal(unit.connection, unit.user.id, error.proposal)
            else:
                outcome = failure(tool_call, tools.get(tool_call.tool), error, unit.voice)
            record(unit, caller, tools.get(outcome.tool_call.tool), outcome, started)
        return outcome


def _retrying(read: Callable[[], list[Outcome]]) -> list[Outcome]:
    for pause in BACKOFF:
        try:
            return read()
        except (TryAgain, DatabaseUnavailable):
            time.sleep(pause)
    return read()


def repeated_proposal(executor: Executor, caller: Caller, tool_call: ToolCall) -> Outcome | None:
    """What became of the proposal. None if there is none or it is still open: the call is then tried again."""
    with executor.unit(caller) as unit:
        proposal = find_proposal(unit.connection, unit.user.id, caller.trace_id)
        if proposal and proposal.tool_calls[0].get("digest") != tool_call.digest:
            return failure(tool_call, None, Refusal("call.key_reused"), unit.voice)
    return executor.confirm(caller, proposal.id)[-1] if proposal and proposal.status != "open" else None
