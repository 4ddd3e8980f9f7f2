"""A subgraph's first node: turns its task into tool calls, by the local reader's rules or by the model."""

from collections.abc import Sequence
from dataclasses import dataclass

from langchain_core.messages import AIMessage
from langgraph.types import Command

from ..adapters.chat import ModelError
from ..domain.conversation import turns
from ..domain.memory.learning.backlog import Backlog
from ..tool_call import ToolCall
from .checks.results import STUCK, concluded, cut_short, is_evasion
from .domain import BoundToolset, Domain
from .models.asking import Asking, Prompt, notice_of
from .models.gateway import BoundModel
from .models.prompting import task_messages
from .models.streaming import TextStream
from .models.tool_choice import likely_tools, offer
from .routing.by_model import route_tool
from .routing.conditions import unmet
from .routing.documents import with_sources
from .routing.extensions import Extensions, with_draws
from .routing.handing import with_handed
from .services import Services, caller_of
from .state import Notice, Result, Step, Task, TaskState, done

MAX_STEPS = 6
MAX_CALLS = 20
_NO_TOKENS = ("model.over_quota", "model.no_quota")


@dataclass(frozen=True)
class Plan:
    services: Services
    toolset: BoundToolset
    domain: Domain
    domains: Sequence[Domain]
    """All of them, to any of which the model may hand a task."""

    def __call__(self, state: TaskState) -> Asking[Command]:
        task, steps = state["task"], state.get("steps", [])
        if task.only_if and (instead := unmet(task.only_if, state["earlier"])):
            return done(state, instead)
        if task.calls:
            return Command(update={"steps": [Step(calls=task.calls)]}, goto="tools")
        if task.reply:
            return done(state, Result(notices=[Notice(key=f"set.{task.reply}")]))
        asked = (each.text for result in state["earlier"] for each in result.outcomes if each.status == "question")
        if task.waits and not task.guess and (question := next(asked, None)):
            return done(state, Result(deferred_by=question))
        with self.services.executor.unit(caller_of(state["turn"])) as unit:
            if state["turn"].routing.model_failed or not (steps or self.services.models.is_set(unit)):
                return _offer(task) if task.guess else done(state, Result(needs_model=True))
        return (yield from self._ask(state, steps))

    def _ask(self, state: TaskState, steps: list[Step]) -> Asking[Command]:
        """Ask the model until it has calls to run, or the task is over."""
        task = state["task"]
        while len(steps) < MAX_STEPS:
            step, failure = yield from self._step(state, steps)
            steps = [*steps, step]
            if failure and step.failure:
                return done(state, Result(handed=task.parts, notices=[failure], model_failed=True))
            if failure and len(steps) == 1 and task.guess and not step.streamed:
                return _offer(task)
            if failure and len(steps) == 1 and len(state["turn"].routing.tasks) > 1 and failure.key in _NO_TOKENS:
                # "Nothing was changed" would be untrue beside another task's receipt.
                left = Notice(key="model.left", values={"text": task.text})
                return done(state, Result(notices=[failure, left], model_failed=True))
            if failure:
                return done(state, with_handed(cut_short(steps, failure), task, steps))
            if step.calls:
                return Command(update={"steps": steps}, goto="tools")
            if not is_evasion(task, steps):
                result = with_sources(with_draws(concluded(task, steps)), caller_of(state["turn"]).context)
                return done(state, with_handed(result, task, steps))
        return done(state, with_handed(cut_short(steps, STUCK), task, steps))

    def _step(self, state: TaskState, steps: list[Step]) -> Asking[tuple[Step, Notice | None]]:
        """The model's next step, stored before it runs; or the one that an earlier try of this request stored."""
        turn, task, executor = state["turn"], state["task"], self.services.executor
        place, caller = (turn.id, task.number, len(steps)), caller_of(turn)
        spoken = any(each.streamed for each in (*state["earlier"], *steps))
        stream = TextStream(turn.reply_id, lead="\n" if spoken else "")
        on_text = stream.hear if self.domain.chats and task.goal != "change" else None

        with executor.unit(caller) as unit:
            kept = turns.kept_step(unit.connection, *place)
            if not steps:
                Backlog(unit).add(turn.id)
            dependencies = executor.dependencies
            extensions = Extensions.of(unit, caller.context, dependencies.settings)
            listed = extensions.for_task(task.text) if self.domain.chats else [extensions.for_router(task.text)]
            tools = (extensions if self.domain.chats else Extensions()).among(
                self.toolset.available(unit, caller), steps
            )
            likely = likely_tools(tools, turn, task, unit.voice)
            route = [] if task.handed else [route_tool(self.domains)]
            first = [*route, *offer(tools, task, [], likely)]
            messages = task_messages(
                self.domain, unit, turn, task, state["earlier"], steps, dependencies.meaning, listed, first
            )
            model = BoundModel(self.services.models, caller, "plan")
            prompt = Prompt(model, messages, [*route, *offer(tools, task, steps, likely)], on_text)
        if kept:
            step = Step(**kept)
            if on_text:
                on_text(step.text)
        else:
            try:
                step = step_from((yield prompt))
            except ModelError as error:
                if steps or stream.said or not task.parts:
                    return Step(streamed=stream.said), notice_of(error)
                # The reader's tasks will run instead, so a retry must not get the model's calls as well.
                step = Step(failure=notice_of(error))
            with executor.unit(caller) as unit:
                step = Step(**turns.keep_step(unit.connection, *place, step.model_dump(mode="json")))
        stream.finish()
        if len(step.calls) > MAX_CALLS:
            return Step(streamed=stream.said), Notice(key="input.too_many", values={"limit": MAX_CALLS})
        return step.model_copy(update={"streamed": stream.said}), step.failure


def _offer(task: Task) -> Command:
    """With no model to read it, the reader's guess is tried."""
    offered = task.offered()
    return Command(update={"task": offered, "steps": [Step(calls=offered.calls)]}, goto="tools")


def step_from(answer: AIMessage) -> Step:
    calls = [ToolCall(id=each["id"] or "", tool=each["name"], arguments=each["args"]) for each in answer.tool_calls]
    calls += [
        ToolCall(id=each["id"] or "", tool=each["name"] or "unnamed", malformed=True)
        for each in answer.invalid_tool_calls
    ]
    return Step(calls=calls, text=answer.text.strip(), extras=answer.additional_kwargs)
