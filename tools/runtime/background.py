"""Starting a `background` tool as a task. `app/jobs/tasks.py` runs it."""

from typing import Any

from ...domain.conversation.background_tasks import BackgroundTask, BackgroundTasks
from ...domain.core.text import shortened
from ...domain.schedule.delivery.presence import any_is_running
from ...tool_call import ToolCall
from .call import Call
from .declaration import Tool
from .parameters import Source
from .views import View

_SUBJECT = 60


def start_task(call: Call, tool: Tool, tool_call: ToolCall) -> View:
    """Queue the call, and word the token that its caller gets at once."""
    unit, voice, context = call.unit, call.voice, call.caller.context.model_dump(mode="json")
    title = " · ".join(filter(None, [voice.title(tool.name, tool.title), subject_of(tool, tool_call)]))
    task = BackgroundTasks(unit).start(
        tool.name, title, tool_call.model_dump(mode="json")["arguments"], context, tool_call.key
    )
    call.outside.follow_ups.after_task_start(unit, call.caller.context, task.uid)
    keys = ["task.started"] if any_is_running(unit.connection) else ["task.queued", "task.no_worker"]
    text = voice.say("format.space").join(voice.say(key, id=task.id, title=title) for key in keys)
    return View(task.model_dump(include={"id", "tool", "title", "status"}), text, card=card_of(task))


def card_of(*tasks: BackgroundTask) -> dict[str, Any]:
    """The web page's card that shows these tasks' progress."""
    return {"kind": "tasks", "tasks": [task.model_dump(include={"id", "title", "status"}) for task in tasks]}


def subject_of(tool: Tool, tool_call: ToolCall) -> str:
    """What a call is about, in a few words: its first text that is no secret."""
    given = (
        tool_call.arguments.get(name)
        for name in tool.parameters.model_fields
        if tool.sources.get(name) != Source.SECRET
    )
    first = next((each for each in given if isinstance(each, str) and each), "")
    return shortened(" ".join(first.split()), _SUBJECT)
