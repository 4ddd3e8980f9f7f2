"""A subgraph's second node: runs the planned calls through the executor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from langgraph.config import get_stream_writer
from langgraph.types import Command

from ..domain.conversation.conversations import Conversations
from ..tool_call import ToolCall
from ..tools.runtime.declaration import Risk, Tool
from ..tools.runtime.outcome import Outcome
from .checks.grounding import Grounds, without_quotes
from .checks.results import REPEATED, concluded, is_lookup, is_write, leaves_more, needs_no_more
from .checks.rows import with_doubt_of_rows
from .checks.untrusted import has_read
from .domain import BoundToolset, Domain
from .models.prompting import CHAT_HISTORY_TURNS, HISTORY_TURNS, has_missed, remembered
from .models.tool_choice import MORE_TOOLS, TO_USER
from .routing.by_model import ROUTE_TOOL, routed
from .routing.handing import with_handed
from .services import Services, caller_of
from .state import Result, Task, TaskState, done


@dataclass(frozen=True)
class Act:
    services: Services
    toolset: BoundToolset
    domains: Sequence[Domain]

    def __call__(self, state: TaskState) -> Command:
        task, (*before, step) = state["task"], state["steps"]
        tools = self.services.executor.registry.assemble(caller_of(state["turn"]).context)
        grounds = None if task.calls else self._grounds(state, tools)
        outcomes: list[Outcome] = []
        for position, call in enumerate(step.calls):
            key = f"turn-{state['turn'].id}/{task.number:03}/{len(before)}/{position:04}"
            outcomes.append(self._run(state, call, key, tools.get(call.tool), grounds, outcomes))

        steps = [*before, step.model_copy(update={"outcomes": outcomes})]
        if self._goes_on_after_miss(state, outcomes):
            # The reader's calls become its guess, which stands if the model fails.
            anew = {"task": task.model_copy(update={"calls": [], "guess": task.calls}), "steps": []}
            return Command(update=anew if task.calls else {"steps": steps}, goto="plan")
        if grounds is None:
            checked = [with_doubt_of_rows(each, state["turn"].dialogue.focus) for each in outcomes]
            return done(state, Result(outcomes=checked, guessed=task.is_offered))
        if needs_no_more(task, steps[-1]) and not leaves_more(task, steps, grounds.voice):
            return done(state, with_handed(concluded(task, steps), task, steps))
        return Command(update={"steps": steps}, goto="plan")

    def _goes_on_after_miss(self, state: TaskState, outcomes: list[Outcome]) -> bool:
        """A search that finds nothing is handed to the model, once."""
        if not all(each.missed for each in outcomes) or state["task"].is_offered:
            return False
        if not state["task"].calls:
            return not has_missed(state["task"], state["steps"])
        with self.services.executor.unit(caller_of(state["turn"])) as unit:
            return self.services.models.is_set(unit) and not state["turn"].routing.model_failed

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
        arguments = {name: value for name, value in call.arguments.items() if name != TO_USER}
        tool_call = self.toolset.confined(call.model_copy(update={"arguments": arguments}), key)
        if call.tool == MORE_TOOLS:
            return Outcome(tool_call=tool_call, status="done", data="They are in your list of tools now.")
        if call.malformed:
            return _refused(tool_call, "call.bad_arguments", "The arguments were not valid JSON.", "Call it again.")
        if call.tool == ROUTE_TOOL and not task.handed:
            return self._hand_back(task, tool_call)
        quotes: dict[str, str] = {}
        if grounds and tool:
            tool_call, quotes = without_quotes(tool_call, tool)

        prior = [*(outcome for result in state["earlier"] for outcome in result.outcomes), *own, *outcomes]
        if grounds and tool and tool.risk != Risk.READ:
            tool_call = grounds.checked(tool_call, quotes, task, [each.tool_call for each in prior if is_write(each)])
            if tool_call.doubt == "repeated" and any(
                is_write(each) and each.tool_call.arguments == tool_call.arguments for each in own
            ):
                return _refused(tool_call, REPEATED, "You already made this call, and it worked.", "Do not repeat it.")
        elif grounds and tool and tool.background and grounds.exposed:
            tool_call = tool_call.model_copy(update={"doubt": "outside"})  # Nobody will be there to ask once it runs.
        elif grounds and grounds.doubts_address(tool_call):
            tool_call = tool_call.model_copy(update={"doubt": "address"})
        elif grounds and grounds.doubts_links(tool_call):
            tool_call = tool_call.model_copy(update={"doubt": "outside"})
        get_stream_writer()({"tool": call.tool, "title": tool.title if tool else call.tool})
        behind = any(each.status == "held" for each in prior)
        return self.services.executor.attempt(caller_of(state["turn"]), tool_call, behind=behind)

    def _hand_back(self, task: Task, tool_call: ToolCall) -> Outcome:
        if tasks := routed(self.domains, tool_call.arguments, task):
            data = [each.model_dump(mode="json", exclude={"likely"}, exclude_defaults=True) for each in tasks]
            return Outcome(tool_call=tool_call, status="done", data=data)
        names = ", ".join(each.name for each in self.domains)
        advice = f"Send tasks: a list in which each has a domain ({names}) and a goal (change, show, talk)."
        return _refused(tool_call, "call.bad_arguments", "Nothing was handed on.", advice)

    def _grounds(self, state: TaskState, tools: Mapping[str, Tool]) -> Grounds:
        turn, task = state["turn"], state["task"]
        found = [outcome for result in state["earlier"] for outcome in (*result.lookups, *result.outcomes)]
        found += [outcome for step in state["steps"] for outcome in step.outcomes]
        question = turn.dialogue.focus.question
        follows = turn.routing.answers or turn.routing.verdict or (question and question.domain == task.domain)
        writes = any(each.tool in tools and tools[each.tool].risk != Risk.READ for each in state["steps"][-1].calls)
        exposed = has_read(task, turn.dialogue, found)
        with self.services.executor.unit(caller_of(turn)) as unit:
            conversations = Conversations(unit)
            history = conversations.transcript(
                conversations.claim(turn.thread_id), CHAT_HISTORY_TURNS if exposed else HISTORY_TURNS
            )
            memories = remembered(unit, task, self.services.executor.dependencies.meaning) if writes else []
            return Grounds(
                unit.voice,
                unit.user.profile.currency,
                unit.user.profile.default_hour,
                tools,
                said=[turn.text, turn.dialogue.request] if follows else [turn.text],
                found=[each for each in found if is_lookup(each)],
                earlier=[words for each in history[-HISTORY_TURNS:] for words in (each.text, each.reply)],
                remembered=[each.content for each in memories],
                others=[
                    *(each.text for each in turn.routing.tasks if each.number != task.number),
                    *(
                        each.text
                        for call in state["steps"][-1].calls
                        for each in routed(self.domains, call.arguments, task)
                    ),
                ],
                written_before=turn.dialogue.written if follows else [],
                exposed=exposed,
                said_earlier=[each.text for each in history],
                links=[*turn.dialogue.links, *(link for each in found for link in each.links)],
            )


def _refused(tool_call: ToolCall, code: str, text: str, advice: str) -> Outcome:
    return Outcome(tool_call=tool_call, status="failed", code=code, text=text, advice=advice)
