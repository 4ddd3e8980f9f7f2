"""A subgraph's second node: runs the planned calls through the executor."""

from collections.abc import Mapping
from dataclasses import dataclass

from langgraph.config import get_stream_writer
from langgraph.types import Command

from ..domain.conversation.conversations import Conversations
from ..tool_call import ToolCall
from ..tools.runtime.declaration import Risk, Tool
from ..tools.runtime.outcome import Outcome
from .checks.grounding import Grounds
from .checks.results import REPEATED, concluded, is_write, needs_no_more
from .checks.rows import with_doubt_of_rows
from .checks.untrusted import has_read
from .domain import BoundToolset
from .models.prompting import CHAT_HISTORY_TURNS
from .models.tool_choice import MORE_TOOLS
from .services import Services, caller_of
from .state import Result, TaskState, done


@dataclass(frozen=True)
class Act:
    services: Services
    toolset: BoundToolset

    def __call__(self, state: TaskState) -> Command:
        task, (*before, step) = state["task"], state["steps"]
        tools = self.services.executor.registry.assemble(caller_of(state["turn"]).context)
        grounds = None if task.calls else self._grounds(state, tools)
        outcomes: list[Outcome] = []
        for position, call in enumerate(step.calls):
            key = f"turn-{state['turn'].id}/{task.number:03}/{len(before)}/{position:04}"
            outcomes.append(self._run(state, call, key, tools.get(call.tool), grounds, outcomes))

        steps = [*before, step.model_copy(update={"outcomes": outcomes})]
        if grounds is None:
            checked = [with_doubt_of_rows(each, state["turn"].dialogue.focus) for each in outcomes]
            return done(state, Result(outcomes=checked, guessed=task.is_offered))
        # Some models make one call at a time, so a task that names more than was written gets another step.
        wrote = any(map(is_write, outcomes)) and not any(each.status == "question" for each in outcomes)
        written = [each.tool_call for step in steps for each in step.outcomes if is_write(each)]
        more = wrote and grounds.leaves_more(task.text, written)
        if needs_no_more(task, outcomes) and not more:
            return done(state, concluded(task, steps))
        return Command(update={"steps": steps}, goto="plan")

    def _run(
        self,
        state: TaskState,
        call: ToolCall,
        key: str,
        tool: Tool | None,
        grounds: Grounds | None,
        outcomes: list[Outcome],
    ) -> Outcome:
        task, own = state["task"], [outcome for step in state["steps"] for outcome in step.outcomes]
        tool_call = self.toolset.confined(call, key)
        if call.tool == MORE_TOOLS:
            return Outcome(tool_call=tool_call, status="done", data="They are in your list of tools now.")
        if call.malformed:
            return _refused(tool_call, "call.bad_arguments", "The arguments were not valid JSON.", "Call it again.")

        prior = [*(outcome for result in state["earlier"] for outcome in result.outcomes), *own, *outcomes]
        if grounds and tool and tool.risk != Risk.READ:
            doubt = grounds.doubt(tool_call, task, [each.tool_call for each in prior if is_write(each)])
            if doubt == "repeated" and any(
                is_write(each) and each.tool_call.arguments == call.arguments for each in own
            ):
                return _refused(tool_call, REPEATED, "You already made this call, and it worked.", "Do not repeat it.")
            tool_call = tool_call.model_copy(update={"doubt": doubt})
        elif grounds and tool and tool.background and grounds.exposed:
            tool_call = tool_call.model_copy(update={"doubt": "outside"})  # Nobody will be there to ask once it runs.
        elif grounds and grounds.doubts_address(tool_call):
            tool_call = tool_call.model_copy(update={"doubt": "address"})
        elif grounds and grounds.doubts_links(tool_call):
            tool_call = tool_call.model_copy(update={"doubt": "outside"})
        get_stream_writer()({"tool": call.tool, "title": tool.title if tool else call.tool})
        behind = any(each.status == "held" for each in prior)
        return self.services.executor.attempt(caller_of(state["turn"]), tool_call, behind=behind)

    def _grounds(self, state: TaskState, tools: Mapping[str, Tool]) -> Grounds:
        turn = state["turn"]
        found = [outcome for result in state["earlier"] for outcome in (*result.lookups, *result.outcomes)]
        found += [outcome for step in state["steps"] for outcome in step.outcomes]
        follows = turn.routing.answers or turn.routing.verdict
        exposed = has_read(state["task"], turn.dialogue, found)
        with self.services.executor.unit(caller_of(turn)) as unit:
            conversations = Conversations(unit)
            history = conversations.transcript(
                conversations.claim(turn.thread_id), CHAT_HISTORY_TURNS if exposed else 1
            )
            return Grounds(
                unit.voice,
                unit.user.profile.currency,
                tools,
                said=[turn.text, turn.dialogue.request] if follows else [turn.text],
                found=[each for each in found if each.ok and not each.wrote],
                last_reply=history[-1].reply if history else "",
                written_before=turn.dialogue.written if follows else [],
                exposed=exposed,
                said_earlier=[each.text for each in history],
                links=[*turn.dialogue.links, *(link for each in found for link in each.links)],
            )


def _refused(tool_call: ToolCall, code: str, text: str, advice: str) -> Outcome:
    return Outcome(tool_call=tool_call, status="failed", code=code, text=text, advice=advice)
