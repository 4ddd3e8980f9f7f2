"""The router: splits a message into tasks, and hands them to the subgraphs a wave at a time."""

from dataclasses import dataclass
from typing import Literal
from uuid import uuid4

from langgraph.config import get_config
from langgraph.runtime import get_runtime
from langgraph.types import Overwrite, Send

from ..adapters.chat import ModelError
from ..tools.call import Context
from .asking import Asking, Update, notice_of
from .attachments import attached_to, heard_in, with_files
from .extensions import Extensions
from .gate import ROUTE, Asker
from .intake import agreed_routing, keep_routing, take_in
from .local_routing import read_locally
from .model_routing import routing_from, routing_prompt
from .services import Services, caller_of
from .state import NOTHING_CHANGED, Result, Routing, State, Task, TaskInput, Turn

VERDICT = -1
"""Where the result of a yes stands among the tasks' results."""


@dataclass(frozen=True)
class Router:
    services: Services

    def __call__(self, state: State) -> Asking[Update]:
        if state.get("unfinished") and (turn := state["turn"]):
            return {"wave": next_wave(turn.routing.tasks, state["results"])}

        messages, context = state["messages"], get_runtime(Context).context
        message = messages[-1] if messages and messages[-1].type == "human" else None
        message_id, text = (message.id, message.text) if message else (None, "")
        files, extras = attached_to(message), message.additional_kwargs if message else {}
        thread_id = str(get_config().get("configurable", {})["thread_id"])
        with self.services.unit(context) as unit:
            intake = take_in(unit, thread_id, message_id or str(uuid4()), text, [file.name for file in files], extras)
            turn, routing, sure = intake.turn, intake.routing, True
            if routing is None:
                said = turn.model_copy(update={"text": text}) if files else turn
                routing, sure = read_locally(unit, said, self.services, context) if text.strip() else (Routing(), True)
                if files:
                    routing, sure = with_files(routing, files, text), True
                if sure := sure or not self.services.models.is_set(unit):
                    keep_routing(unit, turn, routing)
        if not sure:
            turn, routing = yield from self._ask_model(turn, routing)

        turn = turn.model_copy(update={"routing": routing, "heard": heard_in(message)})
        update = {"turn": turn, "wave": next_wave(routing.tasks, {}), "results": Overwrite(self._take_verdict(turn))}
        return update | ({"messages": Overwrite(messages[-1:])} if intake.afresh else {})

    def _ask_model(self, turn: Turn, guess: Routing) -> Asking[tuple[Turn, Routing]]:
        executor, caller = self.services.executor, caller_of(turn)
        with executor.unit(caller) as unit:
            extensions = Extensions.of(unit, caller.context, executor.outside.settings).for_router(turn.text)
            prompt = routing_prompt(Asker(self.services.models, caller, ROUTE), unit, turn, extensions)
        try:
            routing = routing_from((yield prompt), turn, guess)
        except ModelError as error:
            # Over quota the guess stands, as it does with no model, and each task says if it needed one.
            failed = {"tasks": [], "notices": [notice_of(error), NOTHING_CHANGED]}
            routing = guess if error.is_withheld else guess.model_copy(update=failed)
        with executor.unit(caller) as unit:
            return agreed_routing(unit, turn, routing)

    def _take_verdict(self, turn: Turn) -> dict[int, Result]:
        proposal, executor = turn.memo.proposal, self.services.executor
        if proposal and turn.routing.verdict == "yes":
            outcomes = executor.confirm(caller_of(turn), proposal.id)
            return {VERDICT: Result(outcomes=[outcome.truncated() for outcome in outcomes])}
        if proposal and turn.routing.verdict == "no":
            executor.reject(caller_of(turn), proposal.id)
        return {}


def next_wave(tasks: list[Task], results: dict[int, Result]) -> list[Task]:
    """The tasks that can run side by side: up to the first that must keep its place behind one of them."""
    waiting = [task for task in tasks if task.number not in results]
    if any(outcome.status == "held" for result in results.values() for outcome in result.outcomes):
        # A list or a total would not show the held change yet, so those come last.
        waiting = [task for task in waiting if task.goal != "show"] or waiting
    wave: list[Task] = []
    for task in waiting:
        if any(task.waits or each.domain == task.domain or _bears_on_all(each) or _bears_on_all(task) for each in wave):
            break
        wave.append(task)
    return wave


def _bears_on_all(task: Task) -> bool:
    """It may undo, or change the time zone or the currency."""
    return task.domain in ("memory", "conversation") and task.goal not in ("show", "talk")


def hand_off(state: State) -> list[Send] | Literal["reply"]:
    turn, earlier = state["turn"], [result for _, result in sorted(state["results"].items())]
    assert turn
    return [Send(task.domain, TaskInput(turn=turn, task=task, earlier=earlier)) for task in state["wave"]] or "reply"
