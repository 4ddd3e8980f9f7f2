"""The one executor. Every change to a user's data passes through it, whoever asks.

A call is admitted, validated and run inside a transaction (`Trial`). A verdict then lets that transaction commit, or
rolls it back: to hold the call until the rest of its turn is known, or to propose it. A tool that waits is
admitted in one transaction and recorded in another, and runs between the two.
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

from ..domain.accounts import Accounts
from ..domain.calls.outcomes import keep_outcome, kept_outcome, replace_outcome
from ..domain.calls.proposals import LIFETIME, close_proposal, find_proposal, keep_proposal
from ..domain.calls.switches import Switch, read_switches
from ..domain.models.choice import model_settings
from ..domain.refusals import Refusal
from ..domain.tasks.tasks import Tasks
from ..domain.unit import Unit
from ..storage.database import Database
from ..storage.errors import DatabaseUnavailable, StorageError
from .call import Caller, Outside
from .deadline import finished
from .declaration import HandOver, Risk, Tool, TryAgain
from .errand import Errand
from .failures import failure
from .outcome import Order, Outcome, as_json
from .recording import record
from .registry import Registry
from .trial import MustWait, Trial
from .verdicts import RolledBack, Verdict, as_previewed, hold, propose

BACKOFF = (0.1, 0.4)
"""Seconds before each retry of a read."""


@dataclass(frozen=True)
class Executor:
    database: Database
    accounts: Accounts
    registry: Registry
    outside: Outside

    def attempt(self, caller: Caller, order: Order, *, behind: bool = False) -> Outcome:
        """Run one call of a turn. Reads and additions take effect; anything else is held for `settle`.

        `behind` a held call an addition is held too, or "delete the last one, then add this" would delete this.
        """
        return self._execute(caller, [order], partial(hold, behind=behind))[0].truncated()

    def settle(self, caller: Caller, orders: Sequence[Order]) -> list[Outcome]:
        """Apply all of these calls, or none: then the one outcome is a proposal, a question or a failure."""
        return self._execute(caller, orders, propose)

    def confirm(self, caller: Caller, proposal_id: str) -> list[Outcome]:
        """Apply a proposal as it was previewed, unless one of its rows has changed since."""
        with self.unit(caller) as unit:
            proposal = find_proposal(unit.connection, unit.user.id, proposal_id)
            if proposal is None or proposal.status == "rejected" or caller.now - proposal.made_at > LIFETIME:
                return [failure(Order(tool="confirm"), None, Refusal("proposal.gone"), unit.voice)]

        orders = [Order.model_validate(o | {"key": f"{proposal.id}/yes/{n}"}) for n, o in enumerate(proposal.orders)]
        # "Today" and "in ten minutes" must mean what they meant in the preview.
        caller = replace(caller, now=proposal.made_at)
        outcomes = self._execute(caller, orders, partial(as_previewed, proposal))
        return [self._take_effect(caller, each.order) if each.status == "held" else each for each in outcomes]

    def carry_out(self, caller: Caller, order: Order, verdict: Verdict) -> Outcome:
        """Run a background task's call. Any yes that it needed was given before the task was started."""
        return self._execute(caller, [order], verdict, confirmed=True)[0]

    def reject(self, caller: Caller, proposal_id: str) -> bool:
        """False if there is no such proposal, or it was applied."""
        with self.unit(caller, lock=True) as unit:
            return close_proposal(unit.connection, unit.user.id, proposal_id, "rejected")

    def available(self, unit: Unit, caller: Caller) -> list[Tool]:
        """The tools that this user may call in this run."""
        switches, user = read_switches(unit.connection), unit.user
        settings = model_settings(unit.connection, self.outside.settings)
        tools = [t for t in self.registry.assemble(caller.context).values() if t.is_set_up(settings)]
        return [t for t in tools if t.allows(user.role) and switches.get(t.name, Switch(t.name)).is_on_for(user.id)]

    @contextmanager
    def unit(self, caller: Caller, *, lock: bool = False) -> Iterator[Unit]:
        with self.database.transaction() as connection:
            yield self.unit_on(connection, caller, lock=lock)

    def unit_on(self, connection: Connection, caller: Caller, *, lock: bool = False) -> Unit:
        context = caller.context
        user = self.accounts.user(connection, context.user_id, caller.now, lock=lock, existing=context.existing)
        unit = caller.unit(connection, user)
        if caller.task:
            Tasks(unit).check_kept(caller.task)
        return unit

    def _take_effect(self, caller: Caller, order: Order) -> Outcome:
        """Run a `confirm` tool, after the proposal's rows are committed. Its key is taken first: at most once."""
        assert order.key
        with self.unit(caller, lock=True) as unit:
            if kept := kept_outcome(unit.connection, unit.user.id, order.key):
                return Outcome(**kept)
            unknown = failure(order, None, Refusal("call.uncertain", tool=order.tool), unit.voice)
            marker = unknown.model_dump(mode="json")
            keep_outcome(unit.connection, unit.user.id, order.key, caller.turn_id, marker, unit.moment)
        [outcome] = self._execute(caller, [order.model_copy(update={"key": None})], lambda _: None, confirmed=True)
        if outcome.code in ("call.timed_out", "call.crashed"):
            return unknown
        with self.unit(caller) as unit:
            replace_outcome(unit.connection, unit.user.id, order.key, outcome.model_dump(mode="json"))
        return outcome

    def _wait_once(self, caller: Caller, call: MustWait) -> Any:
        """What a keyed write has waited for is kept by itself, so that a retry does not pay for it again."""
        order = call.order
        if not (call.tool.then and order.key):
            return self._wait(caller, call)
        key = f"{order.key}/brought/{sha256(as_json([order.tool, order.arguments]).encode()).hexdigest()[:16]}"
        with self.database.transaction() as connection:
            kept = kept_outcome(connection, call.user.id, key)
        if kept is None:
            kept = {"brought": to_jsonable_python(self._wait(caller, call))}
            with self.database.transaction() as connection:
                keep_outcome(connection, call.user.id, key, None, kept, caller.now)
        return kept["brought"]

    def _wait(self, caller: Caller, call: MustWait) -> Any:
        errand = Errand(call.user, caller, self.outside, partial(self.unit, caller), doubted=bool(call.order.doubt))
        return finished(call.tool.timeout, partial(call.tool.function, errand, **call.arguments)).result()

    def _execute(
        self, caller: Caller, orders: Sequence[Order], verdict: Verdict, *, confirmed: bool = False
    ) -> list[Outcome]:
        tools, started = self.registry.assemble(caller.context), time.perf_counter()
        writes = any(each.tool in tools and tools[each.tool].risk != Risk.READ for each in orders)
        locks = writes and not all(each.tool in tools and tools[each.tool].fetches for each in orders)
        order, waited = orders[0], {}

        def commit() -> list[Outcome]:
            while True:
                try:
                    return transact()
                except MustWait as call:
                    waited[call.position] = self._wait_once(caller, call)

        def transact() -> list[Outcome]:
            nonlocal order
            with self.unit(caller, lock=locks) as unit:
                trial = Trial(unit, caller, self.outside, tools, confirmed, waited)
                for order in orders:
                    trial.perform(order)
                verdict(trial)
                for outcome in trial.outcomes:
                    replayed = any(each.key == outcome.order.key for each in trial.replayed)
                    record(unit, caller, tools.get(outcome.order.tool), outcome, started, replayed=replayed)
                return trial.outcomes

        try:
            return commit() if writes else _retrying(commit)
        except StorageError:
            raise
        except HandOver as other:
            instead = order.model_copy(update={"tool": other.tool, "arguments": other.arguments})
            return self._execute(caller, [instead if each is order else each for each in orders], verdict)
        except Exception as error:  # noqa: BLE001 - the boundary: `failure` logs what nobody expected
            return [self._not_done(caller, tools, order, error, started)]

    def _not_done(
        self, caller: Caller, tools: Mapping[str, Tool], order: Order, error: Exception, started: float
    ) -> Outcome:
        """Record, in a transaction of its own, why the calls' own was rolled back."""
        with self.unit(caller) as unit:
            if isinstance(error, RolledBack):
                outcome = error.outcome
                if error.proposal:
                    keep_proposal(unit.connection, unit.user.id, error.proposal)
            else:
                outcome = failure(order, tools.get(order.tool), error, unit.voice)
            record(unit, caller, tools.get(outcome.order.tool), outcome, started)
        return outcome


def _retrying(read: Callable[[], list[Outcome]]) -> list[Outcome]:
    for pause in BACKOFF:
        try:
            return read()
        except (TryAgain, DatabaseUnavailable):
            time.sleep(pause)
    return read()
