"""Leaving occurrences out: the next one, those of a period, or all of them until further notice."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from ...language import Direction, read_duration
from ..core.refusals import Refusal
from ..core.unit_of_work import Selection, UnitOfWork
from . import moved
from .events import TICK
from .finding import Finder
from .reminders import ACTIVE, Reminder, reminders
from .timing import Stretch, stored

_REPEATING = reminders.c.repeat.is_not(None) | reminders.c.calendar.contains("\nRRULE")
_MOVED = reminders.c.series_uid.is_not(None)
_KEPT = timedelta(days=400)
_EVER = timedelta(days=36_600)
_QUIET = {"again_at": None, "snoozed_to": None}

MOST_LISTED = 20


def skip(unit: UnitOfWork, reminder: Reminder, *stretches: Stretch, **values: Any) -> Reminder:
    """Leave out the occurrences in these stretches, change any other columns, and work out when it fires next."""
    return _rearranged(unit, reminder, (*reminder.skipped, *stretches), reminder.breaks, **values)


def skip_within(unit: UnitOfWork, reminder: Reminder, start: datetime, end: datetime) -> Reminder:
    """Leave out all of a series from `start` up to `end`, with the occurrences that were moved there."""
    changed = skip(unit, reminder, (start, end)) if reminder.events(start, end) else reminder
    with unit.journal.side_effects():
        moved.remove(unit, moved.moved_into(unit, reminder, start, end))
    return changed


def skip_next(unit: UnitOfWork, selection: Selection) -> list[Reminder]:
    """With a period, every occurrence in it."""
    finder, now, skipped = Finder(unit), unit.moment, []
    for reminder in finder.select(selection, ACTIVE & (_REPEATING | _MOVED), ACTIVE, as_series=True):
        if reminder.series_uid:
            unit.journal.remove([reminder])
            skipped.append(reminder)
        elif not reminder.repeats:
            raise Refusal("reminder.only_once", line=reminder.line(unit.voice))
        elif selection.period:
            start, end = finder.stretch(selection.period)
            if not (reminder.events(max(start, now), end) or moved.moved_into(unit, reminder, start, end)):
                raise Refusal("reminder.nothing_to_skip", line=reminder.line(unit.voice))
            skipped.append(skip_within(unit, reminder, max(start, now), end))
        elif not (event := reminder.soonest_event(now)):
            raise Refusal("reminder.nothing_to_skip", line=reminder.line(unit.voice))
        elif sooner := moved.moved_into(unit, reminder, now, event.start):
            unit.journal.remove(sooner[:1])
            skipped.append(sooner[0])
        else:
            skipped.append(skip(unit, reminder, (event.start, event.start + TICK)))
    return skipped


def unskip(unit: UnitOfWork, selection: Selection) -> list[Reminder]:
    """Bring back the skipped times that are to come, or those in the period. One that was moved stays moved."""
    finder, skipping = Finder(unit), reminders.c.skipped != []
    within = finder.stretch(selection.period) if selection.period else (unit.moment, unit.moment + _EVER)
    found = finder.select(replace(selection, period=""), skipping, ACTIVE, as_series=True)
    return [_unskipped(unit, each, *within) for each in found]


def restorable(unit: UnitOfWork, reminder: Reminder, start: datetime, end: datetime) -> list[datetime]:
    """The first few skipped occurrences in this stretch that can be brought back."""
    plain = reminder.model_copy(update={"skipped": _taken(unit, reminder)})
    overlaps = ((max(first, start, unit.moment), min(last, end)) for first, last in reminder.skipped)
    found = (plain.events(first, min(last, first + _KEPT))[:MOST_LISTED] for first, last in overlaps if first < last)
    return sorted({event.start for events in found for event in events})[:MOST_LISTED]


def pause(unit: UnitOfWork, selection: Selection, until: str) -> list[Reminder]:
    """`until` is a time at which it starts again by itself, or a length of time."""
    found = Finder(unit).select(selection, ACTIVE, as_series=True)
    if idle := next((each for each in found if not each.next_at), None):
        raise Refusal("reminder.not_active", line=idle.line(unit.voice))
    if not until:
        return [_paused(unit, each, selection.period) for each in found]
    end = _end_of_pause(unit, until)
    # A one-off is left as it is where several are paused, since to skip its time would be to lose it.
    repeating = [each for each in found if each.repeats]
    if not repeating:
        raise Refusal("reminder.only_once", line=found[0].line(unit.voice))
    return [_rearranged(unit, each, each.skipped, (*each.breaks, (unit.moment, end)), **_QUIET) for each in repeating]


def resume(unit: UnitOfWork, selection: Selection) -> list[Reminder]:
    """A series goes on from now and keeps its skips. A one-off whose time has passed fires late.

    Of a series that only skips, those times are brought back, since nothing else can be meant.
    """
    now = unit.moment
    leaving_out = unit.newest(Reminder, (reminders.c.skipped != []) | (reminders.c.breaks != []), limit=None)
    on_break = reminders.c.id.in_([each.id for each in leaving_out if _reach_past(each.breaks, now)])
    skipping = reminders.c.id.in_([each.id for each in leaving_out if _reach_past(each.skipped, now)])
    found = Finder(unit).select(selection, reminders.c.paused | on_break, skipping, ACTIVE, as_series=True)
    return [_resumed(unit, moved.series_of(unit, each) or each, each) for each in found]


def _resumed(unit: UnitOfWork, series: Reminder, reminder: Reminder) -> Reminder:
    """A moved occurrence that was paused with its series is resumed with it."""
    now = unit.moment
    reminder = series if series.paused or _reach_past(series.breaks, now) else reminder
    if not (reminder.paused or _reach_past(reminder.breaks, now)):
        if not restorable(unit, reminder, now, now + _EVER):
            raise Refusal("reminder.not_paused", line=reminder.line(unit.voice))
        return _unskipped(unit, reminder, now, now + _EVER)
    past = tuple((start, min(end, now)) for start, end in reminder.breaks if start < now)
    next_at = reminder.model_copy(update={"breaks": past}).next_fire(now, reminder.again_at)
    if reminder.paused and reminder.nag and reminder.fired_at and not next_at:
        next_at = now + reminder.nag
    elif reminder.paused and reminder.start and not (next_at or reminder.repeats or reminder.calendar):
        next_at = None if reminder.fired_at else reminder.start - reminder.notice
    return moved.change(unit, reminder, paused=False, breaks=stored(past), next_at=next_at)


def _reach_past(stretches: Iterable[Stretch], moment: datetime) -> bool:
    return any(end > moment for _, end in stretches)


def _taken(unit: UnitOfWork, reminder: Reminder) -> tuple[Stretch, ...]:
    """Where the occurrences that were moved would have been."""
    starts = (each.moved_from for each in moved.moved_out_of(unit, reminder) if each.moved_from)
    return tuple(reminder.whole_days((start, start + TICK)) for start in starts)


def _unskipped(unit: UnitOfWork, reminder: Reminder, start: datetime, end: datetime) -> Reminder:
    if not restorable(unit, reminder, start, end):
        raise Refusal("reminder.nothing_skipped", line=reminder.line(unit.voice))
    start, end = reminder.whole_days((start, end)) if end - start == TICK else (start, end)
    start = max(start, unit.moment)
    sides = (each for first, last in reminder.skipped for each in ((first, min(last, start)), (max(first, end), last)))
    left = [(first, last) for first, last in sides if first < last]
    return _rearranged(unit, reminder, dict.fromkeys((*left, *_taken(unit, reminder))), reminder.breaks)


def _rearranged(
    unit: UnitOfWork, reminder: Reminder, skipped: Iterable[Stretch], breaks: Iterable[Stretch], **values: Any
) -> Reminder:
    skipped, breaks = ([each for each in some if each[1] > unit.moment - _KEPT] for some in (skipped, breaks))
    timing = reminder.model_copy(update={"skipped": tuple(skipped), "breaks": tuple(breaks)})
    # From its next time if that is overdue, so that an occurrence which no worker has fired yet is not lost.
    since = min(reminder.next_at - TICK, unit.moment) if reminder.next_at else unit.moment
    next_at = None if reminder.paused else timing.next_fire(since, values.get("again_at", reminder.again_at))
    return moved.change(unit, reminder, skipped=stored(skipped), breaks=stored(breaks), next_at=next_at, **values)


def _paused(unit: UnitOfWork, reminder: Reminder, period: str) -> Reminder:
    """Where the period singles out occurrences, as "next week" does, it is paused for those only."""
    finder = Finder(unit)
    if finder.occurrences(reminder, period):
        start, end = finder.stretch(period)
        return _rearranged(unit, reminder, reminder.skipped, (*reminder.breaks, (max(start, unit.moment), end)))
    return moved.change(unit, reminder, paused=True, next_at=None, **_QUIET)


def _end_of_pause(unit: UnitOfWork, words: str) -> datetime:
    length = read_duration(words)
    if length and not timedelta(0) < length < _EVER:
        raise Refusal("time.not_a_duration", words=words)
    end = (unit.now + length if length else unit.time(words, Direction.FORWARD).start).astimezone(UTC)
    if end <= unit.moment:
        raise Refusal("reminder.passed", moment=unit.voice.moment(end))
    return end
