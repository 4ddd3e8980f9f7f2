"""Bringing a calendar's events and to-dos into the schedule. An item that is already there is updated."""

from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import NAMESPACE_URL, UUID, uuid5

from pydantic import BaseModel

from ...core.unit_of_work import UnitOfWork
from .. import moved
from ..reminders import Reminder
from ..timing import Timing
from .reading import CalendarFile, Imported, Todo, merged
from .series import main_event, parse, summary

OWN_SUFFIX = "@daykeeper"
"""After a reminder's uid, in a calendar that Daykeeper wrote."""


class Tally(BaseModel):
    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0


def import_calendar(unit: UnitOfWork, file: CalendarFile, source: UUID) -> Tally:
    """`source` is the calendar that new items belong to."""
    known = {each.uid: each for each in unit.every(Reminder)}
    tally, new = Tally(), []
    for uid, item in {uid_of(each.key): each for each in (*file.events, *file.tasks)}.items():
        old = known.get(uid)
        if old and item.key.endswith(OWN_SUFFIX) and not old.calendar:
            tally.unchanged += 1  # The reminder itself says more than a calendar can.
        elif item.cancelled if isinstance(item, Imported) else item.closed:
            tally.removed += _close(unit, old, item)
        elif (values := _event(unit, old, item) if isinstance(item, Imported) else _task(unit, old, item)) is None:
            tally.unchanged += 1
        elif old:
            moved.change(unit, old, **values)
            tally.updated += 1
        else:
            new.append(values | {"uid": uid, "source_uid": source})
    tally.added = len(unit.journal.add(Reminder, new))
    return tally


def uid_of(key: str) -> UUID:
    try:
        return UUID(key.removesuffix(OWN_SUFFIX)) if key.endswith(OWN_SUFFIX) else uuid5(NAMESPACE_URL, key)
    except ValueError:
        return uuid5(NAMESPACE_URL, key)


def _close(unit: UnitOfWork, old: Reminder | None, item: Imported | Todo) -> bool:
    if old is None or (isinstance(item, Todo) and old.done_at):
        return False
    moved.remove(unit, [old])
    return True


def _event(unit: UnitOfWork, old: Reminder | None, event: Imported) -> dict[str, Any] | None:
    if old and old.start and not old.calendar:
        return None  # The user has given it a time of their own.
    if old and old.calendar and event.partial:
        event = merged(old.calendar, event, unit.now.date())
    if old and old.calendar == event.calendar:
        return None
    profile, now = unit.user.profile, unit.moment
    timing = Timing(
        zone=old.zone if old else profile.timezone,
        start=event.first,
        last=event.last,
        calendar=event.calendar,
        hour=profile.default_hour,
        skipped=tuple(map(old.whole_days, old.skipped)) if old and old.repeats else (),
        breaks=old.breaks if old else (),
    )
    again_at = None
    if event.last is None or event.last > now:
        # An event that is still to come fires at its start if all its alarms have passed.
        soon = timing.events(now, now + timedelta(days=2)) if event.first < now + timedelta(days=2) else []
        missed = (each.start for each in soon if each.alarms[-1] <= now and not each.all_day)
        again_at = None if old and old.fired_at else next(missed, None)
    if old and old.snoozed_to and old.again_at:
        again_at = old.again_at
    is_renamed = old and old.calendar and old.text != summary(main_event(parse(old.calendar)))
    text = old.text if old and is_renamed else event.text
    next_at = None if old and old.paused else timing.next_fire(now, again_at)
    return timing.columns() | {"text": text, "again_at": again_at, "next_at": next_at, "done_at": None}


def _task(unit: UnitOfWork, old: Reminder | None, task: Todo) -> dict[str, Any] | None:
    """A to-do, which fires when it is due."""
    due, zone = task.due, unit.user.zone
    if due and not isinstance(due, datetime):
        due = datetime.combine(due, unit.user.profile.default_hour)
    due = due and (due if due.tzinfo else due.replace(tzinfo=zone))
    at = due.astimezone(UTC) if due and due > unit.moment and due.year < 9000 else None
    if old and not old.calendar and (old.start or old.snoozed_to):
        return None  # The user has given it a time of their own.
    if old and (old.done_at or (old.text == task.text and at in (None, old.again_at))):
        return None
    timing = Timing(zone=unit.user.profile.timezone)
    return timing.columns() | {"text": task.text, "again_at": at, "next_at": at, "done_at": None}
