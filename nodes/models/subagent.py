"""The sub-agent behind `delegate`: a model that may only read, for a set number of steps.

Each answer of the model and each call is a step of its task, so after a restart the loop replays them and goes on.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from ...domain.core.refusals import Refusal
from ...language.claims import claims_change
from ...tool_call import ToolCall
from ...tools.conversation.tasks import TAG as TASKS
from ...tools.errand import Errand
from ...tools.runtime.background import subject_of
from ...tools.runtime.declaration import HOST, UNLISTED, Risk, Tool
from ...tools.runtime.executor import Executor
from ...tools.runtime.failures import model_errors_as_refusals
from ...tools.runtime.outcome import Outcome
from ...tools.runtime.parameters import Source
from ...tools.runtime.schema import described
from ..checks.untrusted import is_given
from ..plan import step_from
from ..state import Step
from .prompting import prompt, replayed

MAX_STEPS = 12
MAX_CALLS = 8
"""In one step."""

_BARRED = {TASKS, HOST, UNLISTED, "question", "conversation"}
"""Tags. Earlier conversations hold receipts, and so what the other toolsets keep."""
_LAST_STEP = "You have no steps left. Answer now with what you have found."


@dataclass(frozen=True)
class SubAgent:
    executor: Callable[[], Executor]
    """Asked for late, because the executor is made from what holds this."""

    def run(self, errand: Errand, brief: str, toolset: str) -> str:
        with errand.reading() as unit:
            available = self.executor().available(unit, errand.caller)
            context = f"now {unit.now:%Y-%m-%d %H:%M %a} {unit.user.profile.timezone}; {unit.user.profile.currency}"
        tools = {each.name: each for each in available if each.is_in(toolset) and _may_use(each)}
        opening = [SystemMessage(prompt("subagent")), HumanMessage(f"<context>{context}</context>\n{brief}")]
        steps: list[Step] = []
        for left in reversed(range(MAX_STEPS)):
            messages = [*opening, *replayed(steps), *([] if left else [HumanMessage(_LAST_STEP)])]
            think = partial(_think, errand, messages, list(tools.values()) if left else [])
            step = Step(**errand.step(errand.voice.say("task.thinking"), think))
            if step.text and not step.calls:
                return _with_claims_denied(step.text, errand)
            if not step.calls:
                raise Refusal("model.garbled")
            earlier = [outcome for each in steps for outcome in each.outcomes]
            calls = step.calls[:MAX_CALLS] if left else []
            outcomes = [self._call(errand, each, tools, toolset, brief, earlier) for each in calls]
            steps.append(step.model_copy(update={"calls": calls, "outcomes": outcomes}))
        raise Refusal("task.out_of_steps", count=MAX_STEPS)

    def _call(
        self,
        errand: Errand,
        call: ToolCall,
        tools: Mapping[str, Tool],
        toolset: str,
        brief: str,
        earlier: Sequence[Outcome],
    ) -> Outcome:
        tool_call, tool = (
            ToolCall(tool=call.tool, arguments=call.arguments, toolset=toolset),
            tools.get(call.tool),
        )

        def attempt() -> Outcome:
            if tool is None:
                return _refused(tool_call, "That is not one of your tools.", "Use those that you were given.")
            if call.malformed:
                return _refused(tool_call, "The arguments were not valid JSON.", "Call it again.")
            if not _has_given_addresses(tool, tool_call, brief, earlier):
                return _refused(
                    tool_call, "That address is not in the brief or a result.", "Use one that is, unchanged."
                )
            return self.executor().attempt(replace(errand.caller, task=None), tool_call)

        words = [errand.voice.title(tool.name, tool.title), subject_of(tool, tool_call)] if tool else [call.tool]
        return Outcome(**errand.step(" · ".join(filter(None, words)), attempt))


def _may_use(tool: Tool) -> bool:
    return tool.risk == Risk.READ and not tool.background and _BARRED.isdisjoint(tool.tags)


def _think(errand: Errand, messages: Sequence[BaseMessage], tools: Sequence[Tool]) -> Any:
    with model_errors_as_refusals():
        return step_from(errand.outside.models.ask(errand.caller, "delegate", messages, list(map(described, tools))))


def _with_claims_denied(answer: str, errand: Errand) -> str:
    """Deny any change that an answer claims. The denial comes first, since a notice shows only the start."""
    return f"{errand.voice.say('model.nothing_changed')}\n{answer}" if claims_change(answer, tersely=False) else answer


def _has_given_addresses(tool: Tool, tool_call: ToolCall, brief: str, earlier: Sequence[Outcome]) -> bool:
    """Whether each address came from the brief or a result. A turn would ask about others; here nobody can be."""
    if not any(each.untrusted for each in earlier):
        return True
    links = [link for each in earlier for link in each.links]
    addresses = (
        value for name, value in tool_call.arguments.items() if value and tool.sources.get(name) == Source.ADDRESS
    )
    return all(is_given(str(each), [brief], links) for each in addresses)


def _refused(tool_call: ToolCall, text: str, advice: str) -> Outcome:
    return Outcome(tool_call=tool_call, status="failed", text=text, advice=advice)
