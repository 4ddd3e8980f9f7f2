"""Following background tasks, and handing one to a sub-agent."""

import time
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from ...domain.conversation.background_tasks import BackgroundTask, BackgroundTasks
from ...domain.schedule.delivery.presence import any_is_running
from ...storage.jobs import Status
from ..errand import Errand
from ..runtime.background import card_of
from ..runtime.call import Call
from ..runtime.declaration import Risk, Tool, Toolset, tool
from ..runtime.parameters import Id
from ..runtime.views import MAX_SHOWN, View

TAG = "tasks"
LONGEST_WAIT = 60
_LOOK_EVERY = 0.25
_LATEST_STEPS = 10


def delegate_to(toolsets: Sequence[str]) -> Tool:
    """The tool `delegate`, whose schema lists the toolsets that a sub-agent can be given."""

    @tool(
        Toolset.CONVERSATION, risk=Risk.READ, title="Delegate", tags=(TAG,), rare=True, background=True, untrusted=True
    )
    def delegate(
        errand: Errand,
        brief: Annotated[str, Field(min_length=1, max_length=4000)],
        toolset: Literal[tuple(toolsets)] = "conversation",  # pyright: ignore[reportInvalidTypeForm]
    ) -> View:
        """Hand a long look-up to a sub-agent, in the background. It sees only `brief`, and reads with one toolset:
        conversation has the web, documents and notes."""
        assert errand.outside.run_sub_agent
        answer = errand.outside.run_sub_agent(errand, brief, toolset)
        return View({"answer": answer}, answer)

    return delegate


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="List background tasks", tags=(TAG,), rare=True)
def task_list(call: Call) -> View:
    """The user's background tasks."""
    voice, tasks = call.voice, BackgroundTasks(call.unit).listed(limit=MAX_SHOWN)
    lines = [voice.say("task.list" if tasks else "task.none"), *(each.line(voice) for each in tasks)]
    if any(each.status == Status.WAITING for each in tasks) and not any_is_running(call.unit.connection):
        lines.append(voice.say("task.no_worker"))
    return View([_briefly(each) for each in tasks], "\n".join(lines), card=card_of(*tasks) if tasks else None)


@tool(
    Toolset.CONVERSATION,
    risk=Risk.READ,
    title="Wait for a background task",
    tags=(TAG,),
    rare=True,
    waits=True,
    timeout=LONGEST_WAIT + 10,
    untrusted=True,
    room=8000,
)
def task_await(
    errand: Errand, task: Id | None = None, seconds: Annotated[float, Field(ge=0, le=LONGEST_WAIT)] = 20
) -> View:
    """Wait for a background task, by default the latest, and get its result or its steps so far."""
    deadline, voice = time.monotonic() + seconds, errand.voice
    while True:
        with errand.reading() as unit:
            found = BackgroundTasks(unit).numbered(task)
            stranded = found.status == Status.WAITING and not any_is_running(unit.connection)
        if found.finished_at or stranded or time.monotonic() >= deadline:
            break
        task = found.id
        time.sleep(_LOOK_EVERY)
    steps = [] if found.finished_at else [f"{'✓' if s.done else '…'} {s.label}" for s in found.steps[-_LATEST_STEPS:]]
    lines = [found.line(voice), *steps, found.text, voice.say("task.no_worker") if stranded else ""]
    return View(found, "\n".join(filter(None, lines)), card=card_of(found))


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Cancel a background task", tags=(TAG,), rare=True)
def task_cancel(call: Call, task: Id | None = None) -> View:
    """Cancel a background task. Its number may be left out if only one is under way."""
    tasks = BackgroundTasks(call.unit)
    cancelled = tasks.cancel(tasks.only_unfinished() if task is None else tasks.numbered(task))
    words = call.voice.say("task.cancelled", id=cancelled.id, title=cancelled.title)
    return View(_briefly(cancelled), words, card=card_of(cancelled), preview=f"#{cancelled.id}  {cancelled.title}")


def _briefly(task: BackgroundTask) -> dict[str, Any]:
    """Without what it has read, which may be a stranger's text."""
    return task.model_dump(exclude={"text", "result", "steps"})
