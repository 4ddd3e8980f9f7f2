"""Leaving occurrences out: the next one, those of a period, or all of them until further notice."""

from datetime import UTC, datetime, timedelta
from typing import Any

from ...language import Direction, read_duration
from ..core.refusals import Refusal
from ..core.unit_of_work import Selection, UnitOfWork
from .events import TICK
from .finding import Finder
from .reminders import ACTIVE, Reminder, reminders
from .timing import Stretch

_REPEATING = reminders.c.repeat.is_not(None) | reminders.c.calendar.contains("\nRRULE")
_KEPT = timedelta(days=400)


def skip(unit: UnitOfWork, reminder: Reminder, *stretches: Stretch, **values: Any) -> Reminder:
    """Leave out the occurrences in these stretches, change any other columns, and work out when it fires next."""
    kept = [stretch for stretch in reminder.skipped if stretch[1] > unit.moment - _KEPT]
    timing = reminder.model_copy(update={"skipped": (*kept, *stretches)})
    # From its next time if that is overdue, so that an occurrence which no worker has fired yet is not lost.
    since = min(reminder.next_at - TICK, unit.moment) if reminder.next_at else unit.moment
    again_at = values.get("again_at", reminder.again_at)
    next_at = None if reminder.paused else timing.next_fire(since, again_at)
    return unit.journal.change(reminder, skipped=timing.columns()["skipped"], next_at=next_at, **values)


def skip_next(unit: UnitOfWork, selection: Selection) -> list[Reminder]:
    """With a period, every occurrence in it."""
    finder, skipped = Finder(unit), []
    for reminder in finder.select(selection, ACTIVE & _REPEATING, ACTIVE):
        if not reminder.repeats:
            raise Refusal("reminder.only_once", line=reminder.line(unit.voice))
        if selection.period:
            start, end = finder.stretch(selection.period)
            events = reminder.events(max(start, unit.moment), end)
            stretch = (max(start, unit.moment), end) if events else None
        else:
            event = next((event for _, event in reminder.firings(unit.moment)), None)
            stretch = event and (event.start, event.start + TICK)
        if not stretch:
            raise Refusal("reminder.nothing_to_skip", line=reminder.line(unit.voice))
        skipped.append(skip(unit, reminder, stretch))
    return skipped


def pause(unit: UnitOfWork, selection: Selection, until: str) -> list[Reminder]:
    """`until` is a time at which it starts again by itself, or a length of time."""
    found = Finder(unit).select(selection, ACTIVE)
    if idle := next((each for each in found if not each.next_at), None):
        raise Refusal("reminder.not_active", line=idle.line(unit.voice))
    if not until:
        return [_paused(unit, each, selection.period) for each in found]
    end = _end_of_pause(unit, until)
    # A one-off is left as it is where several are paused, since to skip its time would be to lose it.
    repeating = [each for each in found if each.repeats]
    if not repeating:
        raise Refusal("reminder.only_once", line=found[0].line(unit.voice))
    return [skip(unit, each, (unit.moment, end), again_at=None) for each in repeating]


def resume(unit: UnitOfWork, selection: Selection) -> list[Reminder]:
    """A repeating reminder goes on from now, with no more skips. A one-off whose time has passed fires late."""
    now, resumed = unit.moment, []
    skipping = unit.newest(Reminder, ACTIVE, reminders.c.skipped != [], limit=None)
    held = reminders.c.id.in_([each.id for each in skipping if any(end > now for _, end in each.skipped)])
    for reminder in Finder(unit).select(selection, reminders.c.paused | held, ACTIVE):
        if not (reminder.paused or any(end > now for _, end in reminder.skipped)):
            raise Refusal("reminder.not_paused", line=reminder.line(unit.voice))
        past = tuple((start, min(end, now)) for start, end in reminder.skipped if start < now)
        timing = reminder.model_copy(update={"skipped": past})
        next_at = timing.next_fire(now, reminder.again_at)
        if reminder.paused and reminder.nag and reminder.fired_at and not next_at:
            next_at = now + reminder.nag
        elif reminder.paused and reminder.start and not (next_at or reminder.repeats or reminder.calendar):
            next_at = None if reminder.fired_at else reminder.start - reminder.notice
        values = {"paused": False, "skipped": timing.columns()["skipped"], "next_at": next_at}
        resumed.append(unit.journal.change(reminder, **values))
    return resumed


def _paused(unit: UnitOfWork, reminder: Reminder, period: str) -> Reminder:
    """Where the period singles out occurrences, as "next week" does, it is paused for those only."""
    if named := Finder(unit).occurrences(reminder, period):
        return skip(unit, reminder, (named[0].start, named[-1].start + TICK))
    return unit.journal.change(reminder, paused=True, next_at=None, again_at=None)


def _end_of_pause(unit: UnitOfWork, words: str) -> datetime:
    length = read_duration(words)
    if length and not timedelta(0) < length < timedelta(days=36_600):
        raise Refusal("time.not_a_duration", words=words)
    end = (unit.now + length if length else unit.time(words, Direction.FORWARD).start).astimezone(UTC)
    if end <= unit.moment:
        raise Refusal("reminder.passed", moment=unit.voice.moment(end))
    return end
