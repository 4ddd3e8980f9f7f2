"""The stretches of a day in which nothing is on."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from ...language.times.days import DAY
from ..core.unit_of_work import UnitOfWork
from .agenda import Item, agenda
from .timing import Stretch

WAKING_HOURS = (time(8), time(22))
USUAL_LENGTH = timedelta(hours=1)
"""Of an appointment that has no end."""
SHORTEST = timedelta(minutes=15)


@dataclass(frozen=True)
class FreeDay:
    day: date
    free: list[Stretch]
    """In the user's zone."""
    taken_by: list[Item]
    """With what lasts all day, which is named but takes up no hours."""


def free_time(unit: UnitOfWork, first: date, end: date, hours: tuple[time, time] = WAKING_HOURS) -> Iterator[FreeDay]:
    """A routine with no end, such as a daily pill, takes no time. Hours that end before they start run to midnight."""
    zone, now = unit.user.zone, unit.moment.replace(second=0, microsecond=0)
    items = [
        item
        for item in agenda(unit, first - DAY, end)
        if item.state != "done" and (item.event.length or item.event.all_day or not item.reminder.is_routine)
    ]
    for day in (first + DAY * n for n in range((end - first).days)):
        opens = max(datetime.combine(day, hours[0], zone), now).astimezone(UTC)
        closes = datetime.combine(*((day, hours[1]) if hours[0] < hours[1] else (day + DAY, time())), zone)
        whole = [item for item in items if item.event.all_day and item.start.date() <= day <= item.last_day]
        timed = [item for item in items if not item.event.all_day and item.start < closes and _end(item) > opens]
        free = []
        for start, stop in (*((item.event.start, _end(item)) for item in timed), (closes, closes)):
            if start - opens >= SHORTEST:
                free.append((opens.astimezone(zone), start.astimezone(zone)))
            opens = max(opens, stop)
        yield FreeDay(day, free, whole + timed)


def _end(item: Item) -> datetime:
    return item.event.start + (item.event.length or USUAL_LENGTH)
