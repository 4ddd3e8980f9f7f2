"""The router: splits a message into tasks, and hands them to the subgraphs a wave at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal
from uuid import uuid4

from langgraph.config import get_config
from langgraph.runtime import get_runtime
from langgraph.types import Command, Overwrite, Send

from ..adapters.chat import ModelError
from ..domain.conversation.pending import settle_pending
from ..domain.core.unit_of_work import UnitOfWork
from ..domain.people.users import note_language
from ..tools.runtime.call import Context
from .domain import Domain
from .models.asking import Asking, Prompt, notice_of
from .models.gateway import ROUTE, BoundModel
from .models.prompting import router_messages
from .reply import refuse_reused_id
from .routing.attachments import attached_to, heard_in, with_files
from .routing.by_model import route_tool, routing_from
from .routing.by_reader import LocalRouter
from .routing.extensions import Extensions
from .routing.handing import with_deferred
from .routing.intake import IdReused, Message, take_in
from .routing.likeliest import for_model
from .routing.pending import GONE
from .services import Services, caller_of
from .state import OpenProposal, Result, Routing, State, Task, TaskInput, Turn

VERDICT = -1
"""Where the result of a yes stands among the tasks' results."""


@dataclass(frozen=True)
class Router:
    services: Services
    domains: Sequence[Domain]

    def __call__(self, state: State) -> Asking[Command]:
        if state.get("unfinished") and (turn := state["turn"]):
            return Command(goto=self._hand_off(turn, state["results"]))
        try:
            return (yield from self._begin(state))
        except IdReused as refusal:
            return Command(update=refuse_reused_id(str(refusal)))

    def _begin(self, state: State) -> Asking[Command]:
        messages, context = state["messages"], get_runtime(Context).context
        last = messages[-1] if messages and messages[-1].type == "human" else None
        message_id, text, extras = (last.id, last.text, last.additional_kwargs) if last else (None, "", {})
        thread_id, files = str(get_config().get("configurable", {})["thread_id"]), attached_to(last)
        message = Message(thread_id, message_id or str(uuid4()), text, [file.name for file in files], extras)
        database = self.services.executor.database
        # One read and one write need no transaction. A search by meaning does, for its savepoint.
        with (
            database.transaction()
            if self.services.executor.dependencies.meaning
            else database.autocommit() as connection
        ):
            unit, intake = take_in(self.services, context, connection, message)
            guess, sure = intake.refusal, True
            if guess is None:
                guess, sure = LocalRouter(self.services, self.domains, context).read(unit, text, intake)
                if files:
                    guess, sure = with_files(guess, files, text), True
            likeliest = guess
            if (not sure or any(task.needs_model for task in guess.tasks)) and self.services.models.is_set(unit):
                likeliest = for_model(guess, guess.settles.text if guess.settles else text, sure=sure)
            splits = not sure and self._needs_splitting(unit, likeliest)
            turn, routing = intake.begin(unit, None if splits else with_deferred(likeliest, intake.dialogue))
            is_noted = not intake.language or note_language(connection, context.user_id, intake.language)
        if intake.language and not is_noted:  # A long write of the user's is waited for with no connection held.
            with self.services.unit(context, lock=True) as unit:
                note_language(unit.connection, context.user_id, intake.language)
        if routing is None:
            routing = yield from self._ask_model(_as_of(turn, guess), likeliest, guess)
            with self.services.executor.unit(caller_of(turn)) as unit:
                turn, routing = intake.begin(unit, with_deferred(routing, intake.dialogue))
        assert routing

        turn = self._settling(turn.model_copy(update={"routing": routing, "heard": heard_in(last)}))
        results = self._take_verdict(turn)
        update: dict[str, object] = {"turn": turn, "results": Overwrite(results)}
        if intake.found.deleted:
            update["messages"] = Overwrite(messages[-1:])
        return Command(update=update, goto=self._hand_off(turn, results))

    def _needs_splitting(self, unit: UnitOfWork, likeliest: Routing) -> bool:
        """Of two domains the first can hand the other its part, which saves a call unless a cheaper model routes."""
        spread = max((len(task.likely.domains) for task in likeliest.tasks), default=0)
        if spread < 2 or not self.services.models.is_set(unit):
            return False
        return spread > 2 or bool(self.services.models.settings(unit.connection).router_model)

    def _ask_model(self, turn: Turn, likeliest: Routing, guess: Routing) -> Asking[Routing]:
        executor, caller = self.services.executor, caller_of(turn)
        with executor.unit(caller) as unit:
            extensions = Extensions.of(unit, caller.context, executor.dependencies.settings).for_router(turn.text)
            messages = router_messages(unit, turn, extensions)
        try:
            answer = yield Prompt(BoundModel(self.services.models, caller, ROUTE), messages, [route_tool(self.domains)])
            return routing_from(self.domains, answer, likeliest)
        except ModelError as error:
            if error.is_withheld:  # Over quota the guess stands, and each task says if it needed a model.
                return guess
            # The model is not waited for a second time: what is sure is done, and the rest offered or kept.
            return guess.model_copy(update={"notices": [notice_of(error)], "model_failed": True})

    def _settling(self, turn: Turn) -> Turn:
        """Takes the pending message that the turn settles, if any, for this turn alone."""
        if not (pending := turn.routing.settles):
            return turn
        with self.services.executor.unit(caller_of(turn)) as unit:
            if not settle_pending(unit.connection, unit.user.id, pending.id, turn.id):
                return turn.model_copy(update={"routing": GONE})
        domains = [each.toolset or "" for each in pending.offered]
        is_answered = turn.routing.verdict and pending.proposal_id
        proposal = (
            OpenProposal(id=pending.proposal_id or "", domains=domains, request=pending.text) if is_answered else None
        )
        dialogue = turn.dialogue.model_copy(update={"proposal": proposal})
        return _as_of(turn.model_copy(update={"dialogue": dialogue}), turn.routing)

    def _take_verdict(self, turn: Turn) -> dict[int, Result]:
        proposal, executor = turn.dialogue.proposal, self.services.executor
        if proposal and turn.routing.verdict == "yes":
            outcomes = executor.confirm(caller_of(turn), proposal.id)
            return {VERDICT: Result(outcomes=[outcome.truncated() for outcome in outcomes])}
        if proposal and turn.routing.verdict == "no":
            executor.reject(caller_of(turn), proposal.id)
        return {}

    def _hand_off(self, turn: Turn, results: dict[int, Result]) -> list[Send] | Literal["reply"]:
        wave = next_wave(turn.routing.tasks, results, {each.name for each in self.domains if each.writes_alone})
        earlier = [result for _, result in sorted(results.items())]
        return [Send(task.domain, TaskInput(turn=turn, task=task, earlier=earlier)) for task in wave] or "reply"


def _as_of(turn: Turn, routing: Routing) -> Turn:
    """A turn that settles a pending message has that message's words and time."""
    pending = routing.settles
    return turn.model_copy(update={"text": pending.text, "received_at": pending.said_at}) if pending else turn


def next_wave(tasks: list[Task], results: dict[int, Result], write_alone: Collection[str]) -> list[Task]:
    """The tasks that can run side by side: up to the first that must keep its place behind one of them."""
    waiting = [task for task in tasks if task.number not in results]
    if any(outcome.status == "held" for result in results.values() for outcome in result.outcomes):
        # A list or a total would not show the held change yet, so those come last.
        waiting = [task for task in waiting if task.goal != "show"] or waiting
    alone = [task for task in waiting if task.domain in write_alone and task.goal not in ("show", "talk")]
    wave: list[Task] = []
    for task in waiting:
        if any(task.waits or each.domain == task.domain or each in alone or task in alone for each in wave):
            break
        wave.append(task)
    return wave
