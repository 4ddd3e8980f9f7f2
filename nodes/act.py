"""A subgraph's second node: runs the planned calls through the executor."""

from collections.abc import Mapping
from dataclasses import dataclass

from langgraph.config import get_stream_writer
from langgraph.types import Command

from ..domain.conversations.conversations import Conversations
from ..tools.declaration import Risk, Tool
from ..tools.outcome import Order, Outcome
from .grounding import Grounds
from .offers import MORE_TOOLS
from .outside_text import has_read
from .prompting import CHAT_HISTORY_TURNS
from .results import REPEATED, concluded, is_write, needs_no_more
from .services import Services, caller_of
from .state import PlannedCall, Result, TaskState, done


@dataclass(frozen=True)
class Act:
    services: Services

    def __call__(self, state: TaskState) -> Command:
        task, (*before, step) = state["task"], state["steps"]
        tools = self.services.executor.registry.assemble(caller_of(state["turn"]).context)
        grounds = None if task.intents else self._grounds(state, tools)
        outcomes: list[Outcome] = []
        for position, call in enumerate(step.calls):
            key = f"turn-{state['turn'].id}/{task.number:03}/{len(before)}/{position:04}"
            outcomes.append(self._run(state, call, key, tools.get(call.tool), grounds, outcomes))

        steps = [*before, step.model_copy(update={"outcomes": outcomes})]
        if grounds is None:
            return done(state, Result(outcomes=outcomes))
        # Some models make one call at a time, so a task that names more than was written gets another step.
        wrote = any(map(is_write, outcomes)) and not any(each.status == "question" for each in outcomes)
        written = [each.order for step in steps for each in step.outcomes if is_write(each)]
        more = wrote and grounds.leaves_more(task.text, written)
        if needs_no_more(task, outcomes) and not more:
            return done(state, concluded(task, steps))
        return Command(update={"steps": steps}, goto="plan")

    def _run(
        self,
        state: TaskState,
        call: PlannedCall,
        key: str,
        tool: Tool | None,
        grounds: Grounds | None,
        outcomes: list[Outcome],
    ) -> Outcome:
        task, own = state["task"], [outcome for step in state["steps"] for outcome in step.outcomes]
        order = Order(tool=call.tool, arguments=call.arguments or {}, key=key, toolset=task.domain)
        if call.tool == MORE_TOOLS:
            return Outcome(order=order, status="done", data="They are in your list of tools now.")
        if call.arguments is None:
            return _refused(order, "call.bad_arguments", "The arguments were not valid JSON.", "Call it again.")

        prior = [*(outcome for result in state["earlier"] for outcome in result.outcomes), *own, *outcomes]
        if grounds and tool and tool.risk != Risk.READ:
            doubt = grounds.doubt(order, task, [each.order for each in prior if is_write(each)])
            if doubt == "repeated" and any(is_write(each) and each.order.arguments == call.arguments for each in own):
                return _refused(order, REPEATED, "You already made this call, and it worked.", "Do not repeat it.")
            order = order.model_copy(update={"doubt": doubt})
        elif grounds and tool and tool.background and grounds.exposed:
            order = order.model_copy(update={"doubt": "outside"})  # Nobody will be there to ask once it runs.
        elif grounds and grounds.doubts_address(order):
            order = order.model_copy(update={"doubt": "address"})
        elif grounds and grounds.doubts_links(order):
            order = order.model_copy(update={"doubt": "outside"})
        get_stream_writer()({"tool": call.tool, "title": tool.title if tool else call.tool})
        behind = any(each.status == "held" for each in prior)
        return self.services.executor.attempt(caller_of(state["turn"]), order, behind=behind)

    def _grounds(self, state: TaskState, tools: Mapping[str, Tool]) -> Grounds:
        turn = state["turn"]
        found = [outcome for result in state["earlier"] for outcome in (*result.lookups, *result.outcomes)]
        found += [outcome for step in state["steps"] for outcome in step.outcomes]
        follows = turn.routing.answers or turn.routing.verdict
        exposed = has_read(state["task"], turn.memo, found)
        with self.services.executor.unit(caller_of(turn)) as unit:
            conversations = Conversations(unit)
            history = conversations.transcript(
                conversations.claim(turn.thread_id), CHAT_HISTORY_TURNS if exposed else 1
            )
            return Grounds(
                unit.voice,
                unit.user.profile.currency,
                tools,
                said=[turn.text, turn.memo.request] if follows else [turn.text],
                found=[each for each in found if each.ok and not each.wrote],
                last_reply=history[-1].reply if history else "",
                written_before=[Order(**dict(each)) for each in turn.memo.written] if follows else [],
                exposed=exposed,
                said_earlier=[each.text for each in history],
                links=[*turn.memo.links, *(link for each in found for link in each.links)],
            )


def _refused(order: Order, code: str, text: str, advice: str) -> Outcome:
    return Outcome(order=order, status="failed", code=code, text=text, advice=advice)
