"""A subgraph's first node: turns its task into tool calls, by the local reader's rules or by the model."""

from dataclasses import dataclass

from langchain_core.messages import AIMessage
from langgraph.types import Command

from ..adapters.chat import ModelError
from ..domain.conversation import turns
from ..domain.memory.learning.backlog import Backlog
from ..tool_call import ToolCall
from .checks.results import STUCK, concluded, cut_short, is_evasion
from .domain import BoundToolset
from .models.asking import Asking, Prompt, notice_of
from .models.gateway import BoundModel
from .models.prompting import task_messages
from .models.streaming import TextStream
from .models.tool_choice import offer
from .routing.conditions import unmet
from .routing.documents import with_sources
from .routing.extensions import Extensions, with_draws
from .services import Services, caller_of
from .state import Notice, Result, Step, Task, TaskState, done

MAX_STEPS = 6
MAX_CALLS = 20
_NO_TOKENS = ("model.over_quota", "model.no_quota")


@dataclass(frozen=True)
class Plan:
    services: Services
    toolset: BoundToolset
    instructions: str

    def __call__(self, state: TaskState) -> Asking[Command]:
        task, steps = state["task"], state.get("steps", [])
        if task.only_if and (instead := unmet(task.only_if, state["earlier"])):
            return done(state, instead)
        if task.calls:
            return Command(update={"steps": [Step(calls=task.calls)]}, goto="tools")
        if task.reply:
            return done(state, Result(notices=[Notice(key=f"set.{task.reply}")]))
        with self.services.executor.unit(caller_of(state["turn"])) as unit:
            if state["turn"].routing.model_failed or not (steps or self.services.models.is_set(unit)):
                return _offer(task) if task.guess else done(state, Result(needs_model=True))

        while len(steps) < MAX_STEPS:
            step, failure = yield from self._step(state, steps)
            steps = [*steps, step]
            if failure and len(steps) == 1 and task.guess and not step.streamed:
                return _offer(task)
            if failure and len(steps) == 1 and len(state["turn"].routing.tasks) > 1 and failure.key in _NO_TOKENS:
                # "Nothing was changed" would be untrue beside another task's receipt.
                left = Notice(key="model.left", values={"text": task.text})
                return done(state, Result(notices=[failure, left], model_failed=True))
            if failure:
                return done(state, cut_short(steps, failure))
            if step.calls:
                return Command(update={"steps": steps}, goto="tools")
            if not is_evasion(task, steps):
                return done(state, with_sources(with_draws(concluded(task, steps)), caller_of(state["turn"]).context))
        return done(state, cut_short(steps, STUCK))

    def _step(self, state: TaskState, steps: list[Step]) -> Asking[tuple[Step, Notice | None]]:
        """The model's next step, stored before it runs; or the one that an earlier try of this request stored."""
        turn, task, executor = state["turn"], state["task"], self.services.executor
        place, caller = (turn.id, task.number, len(steps)), caller_of(turn)
        spoken = any(each.streamed for each in (*state["earlier"], *steps))
        stream = TextStream(turn.reply_id, lead="\n" if spoken else "")
        on_text = stream.hear if task.domain == "conversation" and task.goal != "change" else None

        with executor.unit(caller) as unit:
            kept = turns.kept_step(unit.connection, *place)
            if not steps:
                Backlog(unit).add(turn.id)
            dependencies, chat = executor.dependencies, task.domain == "conversation"
            extensions = Extensions.of(unit, caller.context, dependencies.settings) if chat else Extensions()
            listed = extensions.for_task(task.text)
            tools = extensions.among(self.toolset.available(unit, caller), steps)
            first = offer(tools, task, [])
            messages = task_messages(
                self.instructions, unit, turn, task, state["earlier"], steps, dependencies.meaning, listed, first
            )
            model = BoundModel(self.services.models, caller, "plan")
            prompt = Prompt(model, messages, offer(tools, task, steps), on_text)
        if kept:
            step = Step(**kept)
            if on_text:
                on_text(step.text)
        else:
            try:
                answer = yield prompt
            except ModelError as error:
                return Step(streamed=stream.said), notice_of(error)
            step = step_from(answer)
            with executor.unit(caller) as unit:
                step = Step(**turns.keep_step(unit.connection, *place, step.model_dump(mode="json")))
        stream.finish()
        if len(step.calls) > MAX_CALLS:
            return Step(streamed=stream.said), Notice(key="input.too_many", values={"limit": MAX_CALLS})
        return step.model_copy(update={"streamed": stream.said}), None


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
