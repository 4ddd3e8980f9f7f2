"""The to-do list and named lists. An item is ticked with `schedule_done`."""

from typing import Annotated

from pydantic import Field

from ...domain.core.unit_of_work import Scope, Selection
from ...domain.schedule import lists, progress
from ...domain.schedule.lists import Rank
from ...domain.schedule.reminders import Reminder
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import FutureTime, Ids, Phrase
from ..runtime.receipts import MAX_LINES
from ..runtime.views import View, listing, rows_of
from .reminders import Text

MOST_SHOWN = 100

ListName = Annotated[str, Field(max_length=60)]


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Add a to-do", tags=("todo",))
def todo_insert(
    call: Call,
    text: Annotated[Text, Field(min_length=1)],
    list_name: ListName = "",
    due: FutureTime = "",
    priority: Rank | None = None,
) -> View:
    """Add one to-do, or one item to a list such as shopping, only if the user asks."""
    todo, is_new = lists.add_todo(call.unit, text, list_name, due, priority)
    return View(todo, _said("added" if is_new else "known", todo, call.voice))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Change a to-do", tags=("todo",), rare=True)
def todo_update(
    call: Call,
    ids: Ids = (),
    match: Phrase = "",
    text: Text = "",
    list_name: ListName = "",
    due: FutureTime = "",
    priority: Rank | None = None,
    reopen: bool = False,
) -> View:
    """Change a to-do's words, list, priority or deadline ("none" for none), or reopen one that was ticked."""
    selection = Selection(ids, match)
    found = lists.change_todos(call.unit, selection, text=text, on=list_name, due=due, priority=priority, reopen=reopen)
    return _receipt("changed", found, call.voice)


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Remove a to-do", tags=("todo",), rare=True)
def todo_delete(call: Call, ids: Ids = (), match: Phrase = "", scope: Scope = "one", list_name: ListName = "") -> View:
    """Take to-dos off a list without doing them. Scope all clears it."""
    return _receipt("removed", lists.remove_todos(call.unit, Selection(ids, match, scope=scope), list_name), call.voice)


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="List to-dos", tags=("todo",))
def todo_list(call: Call, list_name: ListName = "", every: bool = False) -> View:
    """To-dos, then overdue reminders; or a named list, or every list."""
    unit, voice = call.unit, call.voice
    if name := lists.find_list(unit, list_name):
        return _shown({name: lists.todos(unit, name)}, voice, empty=voice.say("todo.named.none", name=name))
    found = lists.every_list(unit)
    if every:
        return _shown(found, voice, empty=voice.say("todo.no_lists"))
    own = {each.id: each for each in (*found.pop(None), *progress.overdue(unit))}
    others = voice.listing([f"{name} ({len(items)})" for name, items in found.items()])
    view = listing(voice, [*own.values()], title=voice.say("todo.list"), empty=voice.say("todo.none"))
    return view.with_notes([voice.say("todo.others", lists=others)] if others else [])


def _shown(found: dict[str | None, list[Reminder]], voice: Localizer, *, empty: str) -> View:
    lines, every = [], []
    for name, items in ((name, items) for name, items in found.items() if items):
        lines.append(voice.say("todo.named.title", name=name) if name else voice.say("todo.list"))
        lines += [f"#{each.id}  {_words(each, voice)}" for each in items[:MOST_SHOWN]]
        lines += [voice.say("list.more", count=len(items) - MOST_SHOWN)] if len(items) > MOST_SHOWN else []
        every += items
    return View(every, "\n".join(lines) or empty, shown=rows_of(every))


def _receipt(what: str, found: list[Reminder], voice: Localizer) -> View:
    return View(found, "\n".join(_said(what, each, voice) for each in found) if len(found) <= MAX_LINES else "")


def _said(what: str, todo: Reminder, voice: Localizer) -> str:
    key = f"todo.named.{what}" if todo.list_name else f"todo.{what}"
    return voice.say(key, id=todo.id, text=_words(todo, voice), name=todo.list_name)


def _words(todo: Reminder, voice: Localizer) -> str:
    return " · ".join([todo.text, *todo.urgency(voice)])
