"""A subgraph's second node: runs the planned calls through the executor."""

from dataclasses import dataclass

from langgraph.config import get_stream_writer

from ..tools.declaration import Risk, Tool
from ..tools.outcome import Order, Outcome
from .asking import Update
from .grounding import Evidence
from .offers import MORE_TOOLS
from .results import REPEATED, concluded, is_write, needs_no_more
from .services import Services, caller_of
from .state import PlannedCall, Result, TaskState


@dataclass(frozen=True)
class Act:
    services: Services

    def __call__(self, state: TaskState) -> Update:
        task, (*before, step) = state["task"], state["steps"]
        tools = self.services.executor.registry.assemble(caller_of(state["turn"]).context)
        evidence = None if task.intents else self._evidence(state, tools)
        done: list[Outcome] = []
        for position, call in enumerate(step.calls):
            key = f"turn-{state['turn'].id}/{task.number:03}/{len(before)}/{position:04}"
            done.append(self._run(state, call, key, tools.get(call.tool), evidence, done))

        steps = [*before, step.model_copy(update={"outcomes": done})]
        if evidence is None:
            return {"steps": steps, "results": {task.number: Result(outcomes=done)}}
        # Some models make one call at a time, so a task that names more than was written gets another step.
        asked = any(each.status == "question" for each in done)
        more = (
            not asked
            and any(map(is_write, done))
            and evidence.leaves_more(task.text, [o for s in steps for o in s.outcomes])
        )
        if needs_no_more(task, done) and not more:
            return {"steps": steps, "results": {task.number: concluded(task, steps)}}
        return {"steps": steps}

    def _run(
        self,
        state: TaskState,
        call: PlannedCall,
        key: str,
        tool: Tool | None,
        evidence: Evidence | None,
        done: list[Outcome],
    ) -> Outcome:
        task, own = state["task"], [outcome for step in state["steps"] for outcome in step.outcomes]
        order = Order(tool=call.tool, arguments=call.arguments or {}, key=key, toolset=task.domain)
        if call.tool == MORE_TOOLS:
            return Outcome(order=order, status="done", data="They are in your list of tools now.")
        if call.arguments is None:
            return _refused(order, "call.bad_arguments", "The arguments were not valid JSON.", "Call it again.")
        if any(
            is_write(each) and (each.order.tool, each.order.arguments) == (call.tool, call.arguments) for each in own
        ):
            return _refused(order, REPEATED, "You already made this call, and it worked.", "Do not repeat it.")

        prior = [*(outcome for result in state["earlier"] for outcome in result.outcomes), *own, *done]
        if evidence and tool and tool.risk != Risk.READ:
            order = order.model_copy(
                update={"doubt": evidence.doubt(order, task, [o.order for o in prior if is_write(o)])}
            )
        get_stream_writer()({"tool": call.tool, "title": tool.title if tool else call.tool})
        behind = any(each.status == "held" for each in prior)
        return self.services.executor.attempt(caller_of(state["turn"]), order, behind=behind)

    def _evidence(self, state: TaskState, tools: dict[str, Tool]) -> Evidence:
        turn = state["turn"]
        found = [outcome for result in state["earlier"] for outcome in (*result.lookups, *result.outcomes)]
        found += [outcome for step in state["steps"] for outcome in step.outcomes]
        follows = turn.routing.answers or turn.routing.verdict
        said = [turn.text, turn.memo.request] if follows else [turn.text]
        with self.services.executor.unit(caller_of(turn)) as unit:
            return Evidence(
                unit.voice, unit.user.profile.currency, tools, said, [o for o in found if o.ok and not o.wrote]
            )


def _refused(order: Order, code: str, text: str, advice: str) -> Outcome:
    return Outcome(order=order, status="failed", code=code, text=text, advice=advice)
