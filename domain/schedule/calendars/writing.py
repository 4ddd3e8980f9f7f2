"""The schedule as an .ics file."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import islice, takewhile
from typing import Any
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from ....language import Repeat
from ...core.unit_of_work import UnitOfWork
from ..events import TICK
from ..reminders import Reminder, reminders
from .importing import OWN_SUFFIX
from .series import Series, main_event, parse, summary

MOST_DATES = 400
"""Listed for a repetition that no RRULE can state, such as a lunar one."""

_COMPARED = 60
_FREQUENCY = {"minute": "MINUTELY", "hour": "HOURLY", "day": "DAILY", "week": "WEEKLY", "month": "MONTHLY"}
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_LONGEST_SKIP = timedelta(days=800)


def write_calendar(unit: UnitOfWork) -> str:
    """Everything but what is paused or done. A repeating reminder starts at its next time."""
    from icalendar import Calendar

    calendar, zones = Calendar(), {}
    calendar.add("prodid", "-//Daykeeper//Daykeeper//EN")
    calendar.add("version", "2.0")
    live = ~reminders.c.paused & reminders.c.done_at.is_(None)
    for reminder in unit.find(Reminder, live, order=[reminders.c.id], limit=None):
        if reminder.calendar:
            zones |= {str(each["TZID"]): each for each in parse(reminder.calendar).walk("VTIMEZONE")}
        for component in _imported(reminder) if reminder.calendar else _own(reminder, unit.moment):
            component.add("dtstamp", unit.moment.astimezone(UTC))
            component.setdefault("UID", f"{reminder.uid}{OWN_SUFFIX}")
            for alarm in component.walk("VALARM"):
                alarm["ACTION"] = "NONE" if alarm.get("ACTION") == "NONE" else "DISPLAY"
                alarm.add("description", reminder.text)
            calendar.add_component(component)
    items, calendar.subcomponents = calendar.subcomponents, [*zones.values(), *calendar.subcomponents]
    calendar.add_missing_timezones(last_date=unit.now.date() + timedelta(days=366 * 20))
    calendar.subcomponents = [*calendar.walk("VTIMEZONE"), *items]
    return calendar.to_ical().decode()


def _imported(reminder: Reminder) -> list[Any]:
    from x_wr_timezone import to_standard

    assert reminder.calendar
    calendar = to_standard(parse.__wrapped__(reminder.calendar))  # Not the cached one, since it is changed here.
    main, series = main_event(calendar), Series(reminder.calendar, ZoneInfo(reminder.zone))
    for start, end in (*reminder.skipped, *reminder.breaks):
        for _, occurrence in series.occurrences(start, min(end, start + _LONGEST_SKIP)):
            main.add("exdate", occurrence["RECURRENCE-ID"].dt)
    if summary(main) != reminder.text:
        main.pop("SUMMARY", None)
        main.add("summary", reminder.text)
    if reminder.place:
        main.pop("LOCATION", None)
        main.add("location", reminder.place)
    return calendar.walk("VEVENT")


def _own(reminder: Reminder, now: datetime) -> Iterator[Any]:
    from icalendar import Alarm, Event, Todo

    item = Event() if reminder.start else Todo()
    item.add("summary", reminder.text)
    if reminder.start is None:
        if due := reminder.due or reminder.next_at:
            item.add("due", due.astimezone(UTC) if isinstance(due, datetime) else due)
        yield item
        return
    event = next(reminder.events_after(now if reminder.repeat else reminder.start - TICK), None)
    if event is None:
        return
    if not reminder.repeat:
        item.add("dtstart", event.start.astimezone(ZoneInfo(reminder.zone)).date() if event.all_day else event.start)
    elif not _add_repetition(item, reminder, reminder.repeat, now):
        return
    if reminder.length:
        item.add("duration", reminder.length)
    if reminder.place:
        item.add("location", reminder.place)
    for at in event.alarms:
        alarm = Alarm()
        alarm.add("trigger", at - event.start)
        item.add_component(alarm)
    yield item


def _add_repetition(event: Any, reminder: Reminder, repeat: Repeat, now: datetime) -> bool:
    """As a rule where one gives the same times, and otherwise as a list. False if it has no time left."""
    from icalendar import vRecur

    zone = ZoneInfo("UTC" if repeat.within_day and not repeat.between else reminder.zone)
    whole = reminder.model_copy(update={"skipped": (), "breaks": ()})
    starts = [each.start for each in islice(whole.events_after(now), repeat.count or _COMPARED)]
    if not starts:
        return False
    first, rule = starts[0].astimezone(zone), _rule(repeat, len(starts), ZoneInfo(reminder.zone))
    if rule and [each.astimezone(UTC) for each in islice(rrulestr(rule, dtstart=first), len(starts))] == starts:
        event.add("dtstart", first)
        event.add("rrule", vRecur.from_ical(rule))
        for start, end in (*reminder.skipped, *reminder.breaks):
            found = takewhile(lambda each, end=end: each.start < end, whole.events_after(max(start - TICK, now)))
            for each in islice(found, MOST_DATES):
                event.add("exdate", each.start.astimezone(zone))
        return True
    listed = [each.start for each in islice(reminder.events_after(now), MOST_DATES)]
    if listed:
        event.add("dtstart", listed[0])
    for start in listed[1:]:
        event.add("rdate", start)
    return bool(listed)


def _rule(repeat: Repeat, count: int, zone: ZoneInfo) -> str:
    if repeat.lunar or repeat.official or repeat.between or repeat.unit == "second":
        return ""
    if repeat.dates or repeat.except_dates or repeat.except_months:
        return ""
    month_days, positions = repeat.month_days, repeat.positions
    if len(month_days) == 1 and month_days[0] > 28 and not repeat.weekdays:  # Or a shorter month's last day.
        month_days, positions = ((-1,), ()) if month_days[0] == 31 else (range(28, month_days[0] + 1), (-1,))
    several = repeat.times if len(repeat.times) > 1 else ()
    until = repeat.until and datetime.combine(repeat.until, time(23, 59, 59), zone).astimezone(UTC)
    parts = {
        "FREQ": [_FREQUENCY.get(repeat.unit, "YEARLY")],
        "INTERVAL": [repeat.every] if repeat.every > 1 else [],
        "BYDAY": [_WEEKDAYS[day] for day in repeat.weekdays],
        "BYMONTHDAY": month_days,
        "BYMONTH": repeat.months,
        "BYSETPOS": positions,
        "BYHOUR": sorted({clock.hour for clock in several}),
        "BYMINUTE": sorted({clock.minute for clock in several}),
        "COUNT": [count] if repeat.count else [],
        "UNTIL": [f"{until:%Y%m%dT%H%M%SZ}"] if until and not repeat.count else [],
    }
    return ";".join(f"{name}={','.join(map(str, values))}" for name, values in parts.items() if values)
