"""Starting a `background` tool as a task. `app/task_jobs.py` runs it."""

from typing import Any

from ..domain.channels.origins import note_origin
from ..domain.delivery.presence import any_is_running
from ..domain.tasks.task import BackgroundTask
from ..domain.tasks.tasks import Tasks
from ..domain.text import shortened
from ..domain.unit import Unit
from .call import Caller
from .declaration import Tool
from .outcome import Order
from .parameters import Source
from .views import View

_SUBJECT = 60


def start_task(unit: Unit, caller: Caller, tool: Tool, order: Order) -> View:
    voice, context = unit.voice, caller.context.model_dump(mode="json")
    title = " · ".join(filter(None, [voice.title(tool.name, tool.title), subject_of(tool, order)]))
    task = Tasks(unit).start(tool.name, title, order.model_dump(mode="json")["arguments"], context, order.key)
    note_origin(unit, caller.context.options, [task.uid])
    keys = ["task.started"] if any_is_running(unit.connection) else ["task.queued", "task.no_worker"]
    text = voice.say("format.space").join(voice.say(key, id=task.id, title=title) for key in keys)
    return View(task.model_dump(include={"id", "tool", "title", "status"}), text, card=card_of(task))


def card_of(*tasks: BackgroundTask) -> dict[str, Any]:
    """It follows the tasks from then on."""
    return {"kind": "tasks", "tasks": [task.model_dump(include={"id", "title", "status"}) for task in tasks]}


def subject_of(tool: Tool, order: Order) -> str:
    """What a call is about, in a few words: its first text that is no secret."""
    given = (
        order.arguments.get(name) for name in tool.parameters.model_fields if tool.sources.get(name) != Source.SECRET
    )
    first = next((each for each in given if isinstance(each, str) and each), "")
    return shortened(" ".join(first.split()), _SUBJECT)
