"""What becomes of a thing to do: it is listed, put off for a while, overdue, or done."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import func

from ...language import Direction, read_duration
from ..refusals import Refusal
from ..unit import Selection, Unit
from .events import TICK
from .finding import Finder
from .reminders import ACTIVE, PENDING, TODO, Reminder, overdue_at, reminders
from .schedule import duration
from .skipping import skip
from .timing import Timing

USUAL_SNOOZE = timedelta(minutes=10)

_FIRED = reminders.c.fired_at.is_not(None)


def add_todo(unit: Unit, text: str) -> tuple[Reminder, bool]:
    """The to-do, and whether it is new."""
    if same := unit.newest(Reminder, TODO, func.lower(reminders.c.text) == text.lower(), limit=1):
        return same[0], False
    return unit.journal.add(Reminder, [Timing(zone=unit.user.profile.timezone).columns() | {"text": text}])[0], True


def todos(unit: Unit) -> list[Reminder]:
    return unit.find(Reminder, TODO, order=[reminders.c.id], limit=None)


def overdue(unit: Unit) -> list[Reminder]:
    """The latest first."""
    return unit.find(Reminder, overdue_at(unit.moment), order=[reminders.c.fired_at.desc()], limit=None)


def mark_done(unit: Unit, selection: Selection) -> list[Reminder]:
    """A repeating reminder is done for the time it last fired or, with none owed, for its next time today."""
    done = []
    for reminder in _answering(unit, selection):
        if not reminder.repeats:
            values = {"next_at": None, "again_at": None, "fired_at": None, "paused": False}
            done.append(unit.journal.change(reminder, done_at=unit.moment, **values))
        elif reminder.fired_at or reminder.again_at:
            done.append(skip(unit, reminder, fired_at=None, again_at=None))
        elif (event := reminder.next_event) and event.start.astimezone(unit.user.zone).date() <= unit.now.date():
            done.append(skip(unit, reminder, (event.start, event.start + TICK)))
        else:
            raise Refusal("reminder.not_due", line=reminder.line(unit.voice))
    return done


def snooze(unit: Unit, selection: Selection, until: str) -> list[Reminder]:
    """`until` is a time or a length of time. One that has not fired yet is put off from the time when it would."""
    snoozed = []
    for reminder in _answering(unit, selection):
        if reminder.paused or reminder.done_at:
            raise Refusal("reminder.not_active", line=reminder.line(unit.voice))
        event = None if reminder.fired_at or reminder.again_at else reminder.next_event
        again_at = _end_of_snooze(unit, until, max(reminder.next_at or unit.moment, unit.moment) if event else None)
        if event and not (reminder.repeats or reminder.calendar):
            snoozed.append(unit.journal.change(reminder, start=again_at + reminder.notice, next_at=again_at))
        else:
            put_off = [(event.start, event.start + TICK)] if event else []
            snoozed.append(skip(unit, reminder, *put_off, again_at=again_at))
    return snoozed


def _answering(unit: Unit, selection: Selection) -> list[Reminder]:
    """With nothing to go by, "done" and "snooze" answer the reminder that fired last."""
    finder = Finder(unit)
    if selection.ids or selection.match or selection.period:
        return finder.select(selection, *((_FIRED, TODO, PENDING) if selection.match else (_FIRED | ACTIVE,)))
    order = [reminders.c.fired_at.desc(), reminders.c.id.desc()]
    fired = unit.find(Reminder, _FIRED, ~reminders.c.paused, order=order, limit=None)
    if not fired:
        raise Refusal("reminder.none_fired")
    if selection.scope == "all":
        return [each for each in fired if not each.calendar] or fired
    return finder.select(selection, _FIRED & (reminders.c.fired_at == fired[0].fired_at))


def _end_of_snooze(unit: Unit, words: str, since: datetime | None) -> datetime:
    if not words or read_duration(words) is not None:
        end = (since or unit.moment).astimezone(UTC) + (duration(words) if words else USUAL_SNOOZE)
    else:
        when = unit.time(words, Direction.FORWARD)
        hour = when.usual_time or unit.user.profile.default_hour
        end = (when.start if when.has_clock else datetime.combine(when.start, hour, unit.user.zone)).astimezone(UTC)
    if end <= unit.moment:
        raise Refusal("reminder.passed", moment=unit.voice.moment(end))
    return end
