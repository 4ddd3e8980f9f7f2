"""A moved occurrence is a row of its own, which follows its series through a rename, a pause or a deletion."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from ..core.unit_of_work import UnitOfWork
from .reminders import Reminder, reminders
from .timing import stored


def moved_out_of(unit: UnitOfWork, series: Reminder) -> list[Reminder]:
    if not series.repeats:
        return []
    return unit.find(Reminder, reminders.c.series_uid == series.uid, order=[reminders.c.start], limit=None)


def moved_into(unit: UnitOfWork, series: Reminder, start: datetime, end: datetime) -> list[Reminder]:
    """Those of them that are still to come, from `start` up to `end`."""
    return [each for each in moved_out_of(unit, series) if each.next_at and each.start and start <= each.start < end]


def series_of(unit: UnitOfWork, reminder: Reminder) -> Reminder | None:
    found = reminder.series_uid and unit.newest(Reminder, reminders.c.uid == reminder.series_uid, limit=1)
    return found[0] if found else None


def change(unit: UnitOfWork, reminder: Reminder, **values: Any) -> Reminder:
    """Change a reminder, and its moved occurrences with it."""
    changed = unit.journal.change(reminder, **values)
    with unit.journal.side_effects():
        for each in moved_out_of(unit, changed):
            if following := _following(each, reminder, changed, unit.moment):
                unit.journal.change(each, **following)
    return changed


def remove(unit: UnitOfWork, found: Sequence[Reminder]) -> None:
    """Remove reminders, and their moved occurrences with them."""
    named = {each.id for each in found}
    theirs = reminders.c.series_uid.in_([each.uid for each in found if each.repeats])
    others = [each for each in unit.newest(Reminder, theirs, limit=None) if each.id not in named]
    if found:
        unit.journal.remove(found)
    if others:
        with unit.journal.side_effects():
            unit.journal.remove(others)


def _following(moved: Reminder, old: Reminder, new: Reminder, now: datetime) -> dict[str, Any]:
    """What the occurrence was given of its own, such as another name, it keeps."""
    values = {
        name: getattr(new, name)
        for name in ("text", "place")
        if getattr(moved, name) == getattr(old, name) != getattr(new, name)
    }
    is_held = moved.next_at or moved.paused or moved.breaks
    if (old.paused, old.breaks) != (new.paused, new.breaks) and is_held and not moved.done_at:
        breaks = new.breaks if moved.start and moved.start > now else ()
        next_at = None if new.paused else moved.model_copy(update={"breaks": breaks}).next_fire(now)
        values |= {"paused": new.paused, "breaks": stored(breaks), "next_at": next_at}
        values |= {"again_at": None, "snoozed_to": None}
    return values
