"""Reading an .ics file into events and to-dos that are safe to store and to expand."""

import re
from collections import defaultdict
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from ....storage.cancellation import stop_if_abandoned
from ...core.refusals import Refusal
from ...core.text import made_storable
from .blocks import Block, Line, read_blocks
from .rules import Budget, Rule, Unbounded
from .series import LAST_MOMENT, Series, instant, is_cancelled, is_repeating, main_event, parse, summary
from .zones import Zones

MOST_ITEMS = 50_000
MOST_LINES = 2_000_000

_ITEM = re.compile(r"[\r\n]BEGIN:[ \t]*V(?:EVENT|TODO)", re.IGNORECASE)
_NAME = re.compile(r"[\r\n]X-WR-CALNAME[^:\r\n]{0,100}:([^\r\n]*)", re.IGNORECASE)
_LONGEST_NAME = 100

# What icalendar, dateutil and recurring-ical-events raise for a component that they cannot use.
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, OverflowError, IndexError)
_UTC = ZoneInfo("UTC")
_ANY_ZONE = timedelta(days=2)


class Imported(BaseModel, frozen=True):
    """An event with all its exceptions."""

    key: str
    """Its UID, or where it has none its content."""
    text: str
    calendar: str
    first: datetime
    last: datetime | None
    """No occurrence begins or ends outside these two, in any time zone."""
    cancelled: bool
    partial: bool
    """It holds only exceptions, as an update to one meeting of a series does."""


class Todo(BaseModel, frozen=True):
    key: str
    text: str
    due: datetime | date | None
    closed: bool


class CalendarFile(BaseModel):
    name: str = ""
    """The one that it gives itself, or else its file's."""
    events: list[Imported] = []
    tasks: list[Todo] = []
    unreadable: list[str] = []
    """The names of the items that were left out."""
    unknown_zones: list[str] = []


def read_calendar(text: str, name: str, today: date) -> CalendarFile:
    if any(islice(_ITEM.finditer(text), MOST_ITEMS, None)):
        raise Refusal("calendar.too_many", name=name, limit=MOST_ITEMS)
    if max(text.count("\n"), text.count("\r")) > MOST_LINES:
        raise Refusal("calendar.too_long", name=name, limit=MOST_LINES)
    found, budget = CalendarFile(name=_own_name(text) or made_storable(name)[:_LONGEST_NAME]), Budget()
    for calendar in read_blocks(text, name):
        zones = Zones(calendar)
        for key, items in _by_uid(calendar).items():
            stop_if_abandoned()
            try:
                _repeating_tasks_as_events(items)
                own = Block("VCALENDAR", calendar.lines, [*zones.rename(items), *items])
                if items[0].name == "VEVENT":
                    found.events.append(_event(key[1], own, today, budget))
                else:
                    found.tasks.append(_task(key[1], own))
            except Unbounded:
                raise Refusal("calendar.unbounded", name=name, event=items[0].value("SUMMARY")[:80]) from None
            except _MALFORMED:
                found.unreadable.append(items[0].value("SUMMARY")[:80] or items[0].value("UID")[:80] or "?")
        found.unknown_zones += sorted(zones.unknown)
    return found


def merged(stored: str, update: Imported, today: date) -> Imported:
    """A stored series with the exceptions of an update in place of its own for the same occurrences."""
    [old], [new] = read_blocks(stored), read_blocks(update.calendar)
    replaced = {_occurrence(each) for each in parse(update.calendar).walk("VEVENT")}
    events = zip(old.named("VEVENT"), parse(stored).walk("VEVENT"), strict=True)
    zones = {each.value("TZID"): each for each in (*old.named("VTIMEZONE"), *new.named("VTIMEZONE"))}
    kept = [block for block, component in events if _occurrence(component) not in replaced]
    whole = Block("VCALENDAR", old.lines, [*zones.values(), *kept, *new.named("VEVENT")])
    return _event(update.key, whole, today, Budget())


def _own_name(text: str) -> str:
    line = _NAME.search(text)
    return re.sub(r"\\([,;\\])", r"\1", made_storable(line[1])).strip()[:_LONGEST_NAME] if line else ""


def _occurrence(component: Any) -> datetime | None:
    return instant(component["RECURRENCE-ID"].dt, _UTC) if "RECURRENCE-ID" in component else None


def _by_uid(calendar: Block) -> dict[tuple[str, str], list[Block]]:
    groups: dict[tuple[str, str], list[Block]] = defaultdict(list)
    for item in (*calendar.named("VEVENT"), *calendar.named("VTODO")):
        groups[item.name, item.value("UID") or str(item)].append(item)
    # In a fixed order, so that the same series written out again reads as unchanged.
    return {key: sorted(items, key=lambda item: item.value("RECURRENCE-ID")) for key, items in groups.items()}


def _repeating_tasks_as_events(items: list[Block]) -> None:
    """An open to-do with a rule is a series that happens each time it is due."""
    main = items[0]
    is_open = not main.value("COMPLETED") and main.value("STATUS").upper() not in ("COMPLETED", "CANCELLED")
    if not (main.name == "VTODO" and is_open and main.value("RRULE") and (main.value("DUE") or main.value("DTSTART"))):
        return
    for item in items:
        due = next(
            (line for name in ("DUE", "DTSTART", "RECURRENCE-ID") for line in item.lines if line.name == name), None
        )
        is_done = item.value("COMPLETED") or item.value("STATUS").upper() in ("COMPLETED", "CANCELLED")
        kept = [line for line in item.lines if line.name not in ("DUE", "DTSTART", "DURATION", "COMPLETED", "STATUS")]
        item.name, item.lines = "VEVENT", kept + ([Line("DTSTART", due.parameters, due.value)] if due else [])
        item.lines += [Line("STATUS", "", "CANCELLED")] if is_done else []


def _event(key: str, calendar: Block, today: date, budget: Budget) -> Imported:
    for item in calendar.named("VEVENT") if calendar.value("METHOD").upper() == "CANCEL" else ():
        item.lines = [*(line for line in item.lines if line.name != "STATUS"), Line("STATUS", "", "CANCELLED")]
    calendar.lines = [line for line in calendar.lines if line.name != "METHOD"]
    components = parse(str(calendar)).walk("VEVENT")
    days: list[date | None] = []
    for item, component in zip(calendar.named("VEVENT"), components, strict=True):
        days += _checked_days(item, component, today, budget)
    text, moments = str(calendar), [instant(day, _UTC) for day in days if day]
    first = min(moments) - _ANY_ZONE
    endless = None in days or "THISANDFUTURE" in text.upper() or max(moments) > LAST_MOMENT
    main = main_event(parse(text))
    Series(text, _UTC).between(first, first + 2 * _ANY_ZONE)  # A fault shows now, and not in a worker.
    partial = "RECURRENCE-ID" in main
    return Imported(
        key=key,
        text=summary(main),
        calendar=text,
        first=first,
        last=None if endless else max(moments) + _ANY_ZONE,
        cancelled=is_cancelled(main) and not partial and (not is_repeating(text) or all(map(is_cancelled, components))),
        partial=partial,
    )


def _checked_days(item: Block, component: Any, today: date, budget: Budget) -> list[date | None]:
    """The days that bound a component's occurrences, with None for no end. Its rules are tidied in place."""
    start = component["DTSTART"].dt
    ends = [component["DTEND"].dt] if "DTEND" in component else []  # Some writers put it first.
    ends += [start + component["DURATION"].dt] if "DURATION" in component else []
    extra = component.get("RDATE", [])
    listed = [each.dt for dates in (extra if isinstance(extra, list) else [extra]) for each in dates.dts]
    days: list[date | None] = [start, *ends, *(each[0] if isinstance(each, tuple) else each for each in listed)]
    for line in [line for line in item.lines if line.name == "RRULE"]:
        rule = Rule(line.value, start, budget)
        rule.check_size(today)
        if rule.ever_fits():
            line.value = str(rule)
            last = rule.last(today)
            days.append(last + _length(start, ends) if last and last < LAST_MOMENT.date() else None)
        else:
            item.lines.remove(line)
    return days


def _length(start: date, ends: list[date]) -> timedelta:
    return max([timedelta(0), *(instant(end, _UTC) - instant(start, _UTC) for end in ends)])


def _task(key: str, calendar: Block) -> Todo:
    task = parse(str(calendar)).walk("VTODO")[0]
    due = task.get("DUE") or task.get("DTSTART")
    if not summary(task):
        raise ValueError("a to-do needs a name")
    closed = "COMPLETED" in task or str(task.get("STATUS", "")).upper() in ("COMPLETED", "CANCELLED")
    return Todo(key=key, text=summary(task), due=due.dt if due else None, closed=closed)
