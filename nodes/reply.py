"""The reply node: settles the turn's held calls, then words the reply from what was committed."""

from dataclasses import dataclass
from functools import cache, partial
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage
from langgraph.graph import END
from langgraph.types import Command, Overwrite

from ..domain.conversation import turns
from ..domain.conversation.pending import keep_pending
from ..domain.conversation.secrets import HIDDEN
from ..domain.core.calls.outcomes import outcomes_of_turn
from ..domain.core.calls.proposals import reject_in_thread
from ..domain.people.users import note_language
from ..tools.runtime.call import Context
from ..tools.runtime.outcome import Outcome
from .models.streaming import speak
from .replies.cards import Card
from .replies.composing import answer_to
from .replies.pending import lessons_of
from .routing.handing import taking_back
from .routing.intake import ID_REUSED, Message, take_in
from .routing.passwords import awaited_import, may_be_password
from .services import Services, caller_of
from .state import Answer, DialogueState, Notice, Result, Routing, State, Turn


@dataclass(frozen=True)
class Reply:
    services: Services

    def __call__(self, state: State) -> Command:
        turn, results = state["turn"], state["results"]
        assert turn
        turn = taking_back(turn, results)
        waiting = [task for task in turn.routing.tasks if task.number not in results]
        # How many rows a turn changes is known only once no waiting task could change another.
        if all(task.goal in ("show", "talk") for task in waiting):
            results = self._settled(turn, results)
        if waiting:
            return Command(update={"turn": turn, "results": results, "unfinished": True}, goto="router")

        executor, caller = self.services.executor, caller_of(turn)
        for lesson in lessons_of(turn, results):
            executor.settle(caller, [lesson])
        with executor.database.autocommit() as connection:
            answer = answer_to(cache(partial(executor.unit_on, connection, caller)), turn, results)
            if pending := answer.dialogue.focus.pending:
                keep_pending(connection, caller.context.user_id, pending)
            finished = turns.finish(connection, turn.id, answer.text, answer.model_dump(mode="json"))
            proposes = finished.answer["awaiting"] == "confirmation"
            if proposes and not turns.is_latest(connection, turn.thread_id, turn.id):
                # The user may now have two previews before them, and a yes must not be taken for the wrong one.
                reject_in_thread(connection, caller.context.user_id, turn.thread_id)
        streamed = "".join(result.streamed for _, result in sorted(results.items()))
        if rest := finished.reply.removeprefix(streamed):
            speak(turn.reply_id, rest)
        return Command(update=output_of(turn, finished) | {"turn": None, "results": Overwrite({})}, goto=END)

    def _settled(self, turn: Turn, results: dict[int, Result]) -> dict[int, Result]:
        outcomes = [outcome for _, result in sorted(results.items()) for outcome in result.outcomes]
        if not any(each.status == "held" for each in outcomes):
            return results
        # A turn has one proposal, so calls that an earlier wave proposed go in again.
        tool_calls = [each.tool_call for each in outcomes if each.status in ("held", "proposed")]
        settled = {
            each.tool_call.key: each.truncated() for each in self.services.executor.settle(caller_of(turn), tool_calls)
        }
        proposed = any(each.status == "proposed" for each in settled.values())

        def updated(result: Result) -> Result:
            kept, notices = [], result.notices
            for each in result.outcomes:
                if each.tool_call.key in settled:
                    kept.append(settled[each.tool_call.key])
                    if len(settled) < len(tool_calls) and not proposed:
                        notices = [*notices, Notice(key="call.none_applied")]
                elif each.tool_call not in tool_calls:
                    kept.append(each)
                elif proposed:
                    kept.append(Outcome(tool_call=each.tool_call, status="proposed"))
            return result.model_copy(update={"outcomes": kept, "notices": notices})

        return {number: updated(result) for number, result in results.items()}


def stop_turn(services: Services, context: Context, thread_id: str, message_id: str, text: str) -> dict[str, Any]:
    """Close a turn, and answer it with what it had done. Under the user's lock, so that no write can slip in after."""
    with services.unit(context, lock=True) as unit:
        text = HIDDEN if may_be_password(text) and awaited_import(unit, thread_id) else text
        unit, intake = take_in(services, context, unit.connection, Message(thread_id, message_id, text))
        if intake.language:
            note_language(unit.connection, unit.user.id, intake.language)
        turn, _ = intake.begin(unit, to_stop=True)
        kept = (Outcome(**each) for each in outcomes_of_turn(unit.connection, unit.user.id, turn.id))
        done = [outcome for outcome in kept if outcome.wrote]
        stopped = Routing(notices=[Notice(key="turn.stopped_after" if done else "turn.stopped")])
        answer = answer_to(lambda: unit, turn.model_copy(update={"routing": stopped}), {0: Result(outcomes=done)})
        return output_of(turn, turns.finish(unit.connection, turn.id, answer.text, answer.model_dump(mode="json")))


def refuse_reused_id(reply: str) -> dict[str, Any]:
    """The graph's output for a message that gets no turn."""
    reply_id, card = f"refusal-{uuid4()}", Card(text=reply, status="failed", code=ID_REUSED)
    speak(reply_id, reply)
    facts = Answer(routes=["conversation"], cards=[card], dialogue=DialogueState())
    usage = {"model_calls": 0, "input_tokens": 0, "output_tokens": 0}
    output = facts.model_dump(mode="json", exclude={"dialogue", "lookups"})
    return output | {"messages": [AIMessage(reply, id=reply_id)], "usage": usage}


def is_reused_id(state: dict[str, Any]) -> bool:
    return any(card["code"] == ID_REUSED for card in state["cards"])


def output_of(turn: Turn, finished: turns.Finished) -> dict[str, Any]:
    """The graph's output, from the stored turn: a retry gets exactly what the first try did."""
    facts = {name: value for name, value in finished.answer.items() if name not in ("memo", "lookups")}
    return facts | {"messages": [AIMessage(finished.reply, id=turn.reply_id)], "usage": finished.usage}
