"""To-dos, and the named lists that they may be on. A list is no row of its own: it is the items that bear its name."""

from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, case, func, select

from ...language import Direction
from ...language.reader.list_items import list_name, same_list
from ...language.reader.reading import Listed
from ..core.refusals import Refusal
from ..core.unit_of_work import Selection, UnitOfWork
from .events import TICK
from .finding import Finder
from .reminders import END_OF_DAY, TODO, Reminder, reminders
from .timing import Timing

Rank = Literal["high", "normal", "low"]

NO_DEADLINE = "none"
TICKED_STAY = timedelta(hours=3)
"""For about a shopping trip, a page still shows what was ticked, so that a slip can be taken back."""

_ORDER = [case({"high": 0, "low": 2}, value=reminders.c.priority, else_=1), reminders.c.deadline, reminders.c.id]


def list_names(unit: UnitOfWork) -> list[str]:
    """Also of the lists on which everything has been ticked."""
    named = (reminders.c.user_id == unit.user.id) & reminders.c.list_name.is_not(None)
    return list(unit.connection.scalars(select(reminders.c.list_name).where(named).distinct()))


def listed(unit: UnitOfWork) -> list[Listed]:
    columns = select(reminders.c.id, reminders.c.text, func.coalesce(reminders.c.list_name, ""))
    return [Listed(*row) for row in unit.connection.execute(columns.where(reminders.c.user_id == unit.user.id, TODO))]


def find_list(unit: UnitOfWork, words: str) -> str | None:
    """The name of the list that these words mean, which may be a new one. None for the to-do list."""
    name = words and list_name(words)
    return next((each for each in list_names(unit) if same_list(each, name)), name) if name else None


def todos(unit: UnitOfWork, name: str | None = None) -> list[Reminder]:
    """What is open on one list, by priority and then by deadline."""
    return unit.find(Reminder, TODO, _on(name), order=_ORDER, limit=None)


def every_list(unit: UnitOfWork, *, with_ticked: bool = False) -> dict[str | None, list[Reminder]]:
    """The to-do list, and then by name each other that has anything on it."""
    ticked = reminders.c.start.is_(None) & (reminders.c.done_at > unit.moment - TICKED_STAY)
    lists: dict[str | None, list[Reminder]] = {None: []}
    order = [reminders.c.list_name, *_ORDER]
    for each in unit.find(Reminder, TODO | ticked if with_ticked else TODO, order=order, limit=None):
        lists.setdefault(each.list_name, []).append(each)
    return lists


def add_todo(unit: UnitOfWork, text: str, on: str, due: str, priority: Rank | None) -> tuple[Reminder, bool]:
    """The to-do, and whether it is new. One that is there already takes the deadline and the priority."""
    name, values = find_list(unit, on), _attributes(unit, due, priority)
    if same := unit.newest(Reminder, TODO, _on(name), func.lower(reminders.c.text) == text.lower(), limit=1):
        return unit.journal.change(same[0], **values) if values else same[0], False
    row = Timing(zone=unit.user.profile.timezone).columns() | {"text": text, "list_name": name} | values
    return unit.journal.add(Reminder, [row])[0], True


def change_todos(
    unit: UnitOfWork, selection: Selection, *, text: str, on: str, due: str, priority: Rank | None, reopen: bool
) -> list[Reminder]:
    """What is left empty stays."""
    values: dict[str, Any] = _attributes(unit, due, priority) | ({"text": text} if text else {})
    values |= {"list_name": find_list(unit, on)} if on else {}
    if not (values or reopen):
        raise Refusal("todo.nothing_to_change")
    changed = []
    for todo in _select(unit, selection, reminders.c.start.is_(None) & ~TODO if reopen else TODO):
        if todo.start:
            raise Refusal("todo.is_reminder", line=todo.line(unit.voice))
        state = {"done_at": None} | _alert(unit, todo.deadline) if reopen else {}
        silent = {"again_at": None, "next_at": None} if todo.done_at and not reopen else {}
        changed.append(unit.journal.change(todo, **state | values | silent))
    return changed


def remove_todos(unit: UnitOfWork, selection: Selection, on: str) -> list[Reminder]:
    """With no list named, words are looked for on every list, but only the to-do list is cleared."""
    name = find_list(unit, on)
    found = _select(unit, selection, TODO if selection.match and not name else TODO & _on(name), name)
    unit.journal.remove(found)
    return found


def _select(
    unit: UnitOfWork, selection: Selection, kind: ColumnElement[bool], name: str | None = None
) -> list[Reminder]:
    finder = Finder(unit)
    if not (selection.ids or unit.newest(Reminder, *finder.filters("", selection.match, kind), limit=1)):
        section = "todo.named" if name else "todo"
        raise Refusal(f"{section}.no_match" if selection.match else f"{section}.none", words=selection.match, name=name)
    return finder.select(selection, kind)


def _on(name: str | None) -> ColumnElement[bool]:
    return reminders.c.list_name.is_not_distinct_from(name)


def _attributes(unit: UnitOfWork, due: str, priority: Rank | None) -> dict[str, Any]:
    values: dict[str, Any] = {"priority": None if priority == "normal" else priority} if priority else {}
    if not due:
        return values
    deadline = None if due.lower() == NO_DEADLINE else _deadline(unit, due)
    return (
        values | {"deadline": deadline, "zone": unit.user.profile.timezone, "fired_at": None} | _alert(unit, deadline)
    )


def _deadline(unit: UnitOfWork, words: str) -> datetime:
    """A period, such as next week, gives its last day."""
    when = unit.time(words, Direction.FORWARD)
    last_day = (when.end - TICK if when.is_period else when.start).date()
    return when.start if when.has_clock else datetime.combine(last_day, END_OF_DAY, unit.user.zone)


def _alert(unit: UnitOfWork, deadline: datetime | None) -> dict[str, Any]:
    """A to-do fires at its deadline, or at the default hour of the day on which it is due."""
    at = deadline and deadline.astimezone(unit.user.zone)
    if at and at.time() == END_OF_DAY:
        at = datetime.combine(at.date(), unit.user.profile.default_hour, unit.user.zone)
    at = at if at and at > unit.moment else None
    return {"again_at": at, "next_at": at, "snoozed_to": None}
