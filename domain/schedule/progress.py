"""What becomes of a thing to do: it is put off for a while, overdue, or done."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import func, select

from ...language import Direction, read_duration
from ..core.refusals import Refusal
from ..core.unit_of_work import Selection, UnitOfWork
from .events import TICK
from .finding import Finder
from .inbox import occurrences
from .moved import series_of
from .reminders import ACTIVE, PENDING, TODO, Reminder, overdue_at, reminders
from .schedule import duration
from .skipping import skip

USUAL_SNOOZE = timedelta(minutes=10)

_FIRED = reminders.c.fired_at.is_not(None)
_ARRIVED = (
    select(occurrences.c.created_at)
    .where(occurrences.c.user_id == reminders.c.user_id, occurrences.c.reminder_uid == reminders.c.uid)
    .where(occurrences.c.due == reminders.c.fired_at)
    .correlate(reminders)
    .scalar_subquery()
)


def last_fired(unit: UnitOfWork) -> datetime | None:
    """When the latest reminder that has not been answered reached the inbox, which may be later than it was due."""
    unanswered = (reminders.c.user_id == unit.user.id) & _FIRED & ~reminders.c.paused
    return unit.connection.scalar(select(func.max(_ARRIVED)).select_from(reminders).where(unanswered))


def overdue(unit: UnitOfWork) -> list[Reminder]:
    """The latest first."""
    return unit.find(Reminder, overdue_at(unit.moment), order=[reminders.c.fired_at.desc()], limit=None)


def mark_done(unit: UnitOfWork, selection: Selection) -> list[Reminder]:
    """A repeating reminder is done for the time it last fired or, with none owed, for its next time today."""
    return [_done(unit, reminder) for reminder in _answering(unit, selection)]


def last_done(unit: UnitOfWork, match: str) -> tuple[Reminder, datetime] | None:
    """The reminder or to-do of this name that was marked done last, and when."""
    at = func.coalesce(reminders.c.last_done_at, reminders.c.done_at)
    named = Finder(unit).filters("", match, at.is_not(None))
    found = unit.find(Reminder, *named, order=[at.desc()], limit=1)
    return next(((each, moment) for each in found if (moment := each.last_done_at or each.done_at)), None)


def _done(unit: UnitOfWork, reminder: Reminder) -> Reminder:
    now, event = unit.moment, reminder.next_event
    values = {"again_at": None, "fired_at": None, "snoozed_to": None, "last_done_at": now}
    if not reminder.repeats:
        done = unit.journal.change(reminder, done_at=now, next_at=None, paused=False, **values)
        if (series := series_of(unit, reminder)) and series.repeat and series.repeat.after_done:
            with unit.journal.side_effects():
                _done(unit, series)
        return done
    if reminder.repeat and reminder.repeat.after_done:
        rule = reminder.repeat.model_copy(update={"start": None})
        timing = reminder.model_copy(update={"start": now, "repeat": rule, "skipped": ()})
        next_at = None if reminder.paused else timing.next_fire(now)
        return unit.journal.change(reminder, **timing.columns(), next_at=next_at, **values)
    if reminder.fired_at or reminder.again_at:
        has_alerts_left = event and reminder.alerts and event.start == reminder.fired_for
        return skip(
            unit, reminder, *([(event.start, event.start + TICK)] if event and has_alerts_left else []), **values
        )
    if event and event.start.astimezone(unit.user.zone).date() <= unit.now.date():
        return skip(unit, reminder, (event.start, event.start + TICK), **values)
    raise Refusal("reminder.not_due", line=reminder.line(unit.voice))


def snooze(unit: UnitOfWork, selection: Selection, until: str) -> list[Reminder]:
    """`until` is a time or a length of time. One that has not fired yet is put off from the time when it would."""
    snoozed = []
    for reminder in _answering(unit, selection):
        if reminder.paused or reminder.done_at:
            raise Refusal("reminder.not_active", line=reminder.line(unit.voice))
        event = None if reminder.fired_at or reminder.again_at else reminder.next_event
        again_at = _end_of_snooze(unit, until, max(reminder.next_at or unit.moment, unit.moment) if event else None)
        if event and (reminder.length or reminder.alerts) and not reminder.repeats:
            # Only the alert is put off: an appointment stays where it is.
            snoozed.append(unit.journal.change(reminder, again_at=again_at, next_at=again_at))
        elif event and not (reminder.repeats or reminder.calendar):
            snoozed.append(unit.journal.change(reminder, start=again_at + reminder.notice, next_at=again_at))
        else:
            put_off = [(event.start, event.start + TICK)] if event else []
            values = {"again_at": again_at, "snoozed_to": again_at} | ({"fired_for": None} if event else {})
            snoozed.append(skip(unit, reminder, *put_off, **values))
    return snoozed


def dismiss(unit: UnitOfWork, selection: Selection) -> list[Reminder]:
    """End a nag or a snooze without marking the thing done. A series nags again when it next fires."""
    finder, waiting = Finder(unit), reminders.c.again_at.is_not(None)
    if not (selection.ids or unit.newest(Reminder, *finder.filters("", selection.match, waiting), limit=1)):
        raise Refusal("reminder.not_nagging")
    return [skip(unit, reminder, again_at=None, snoozed_to=None) for reminder in finder.select(selection, waiting)]


def _answering(unit: UnitOfWork, selection: Selection) -> list[Reminder]:
    """With nothing to go by, "done" and "snooze" answer the reminder that fired last."""
    finder = Finder(unit)
    if selection.ids or selection.match or selection.period:
        return finder.select(selection, *((_FIRED, TODO, PENDING) if selection.match else (_FIRED | ACTIVE,)))
    if not (latest := last_fired(unit)):
        raise Refusal("reminder.none_fired")
    return finder.select(
        selection, overdue_at(unit.moment) if selection.scope == "all" else _FIRED & (latest == _ARRIVED)
    )


def _end_of_snooze(unit: UnitOfWork, words: str, since: datetime | None) -> datetime:
    if not words or read_duration(words) is not None:
        end = (since or unit.moment).astimezone(UTC) + (duration(words) if words else USUAL_SNOOZE)
    else:
        when = unit.time(words, Direction.FORWARD)
        hour = when.usual_time or unit.user.profile.default_hour
        end = (when.start if when.has_clock else datetime.combine(when.start, hour, unit.user.zone)).astimezone(UTC)
    if end <= unit.moment:
        raise Refusal("reminder.passed", moment=unit.voice.moment(end))
    return end
