"""What is on, and what kind of day it is."""

from datetime import time
from itertools import pairwise
from typing import Literal

from ...domain.core.refusals import Refusal
from ...domain.schedule.agenda import Item, agenda, folded
from ...domain.schedule.almanac import CHINA, Day, look_up
from ...domain.schedule.events import TICK
from ...domain.schedule.free_time import USUAL_LENGTH, WAKING_HOURS, free_time
from ...language import Direction, When
from ...language.times.days import DAY, YEARS, Days
from ...language.times.official import calendar_published
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Phrase
from ..runtime.views import MAX_SHOWN, View, rows_of, table_of

MOST_DAYS = 3 * 366
MOST_FREE_DAYS = 31
MOST_CLOCKS = 4
MOST_ROWS = 2 * MAX_SHOWN

Wanted = Literal["holidays", "terms", "workdays"]


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="Show the agenda", tags=("time",), timeout=60)
def schedule_agenda(call: Call, start: Phrase = "", end: Phrase = "") -> View:
    """What is on. `start` is a day or a period; `end` is excluded."""
    voice, days = call.voice, _days(call, start, end)
    items = agenda(call.unit, days.start, days.end)
    period = voice.period(days.start, days.end)
    if not items:
        return View([], voice.say("agenda.empty", period=period))
    shown = [(group[0], group) for group in folded(items, routines=True)]
    more = [voice.say("list.more", count=len(shown) - MOST_ROWS)] if len(shown) > MOST_ROWS else []
    rows = [
        {
            "id": str(item.reminder.id),
            "when": _when(group, voice),
            "text": item.name(voice) + (f" ×{len(group)}" if len(group) > 1 else ""),
        }
        for item, group in shown[:MOST_ROWS]
    ]
    years = sorted({item.start.year for item in items if item.reminder.repeat and item.reminder.repeat.official})
    notes = [voice.say("almanac.unpublished", year=year) for year in years if not calendar_published(year)]
    title = voice.say("agenda.title", period=period)
    text = "\n".join([title, *("#{id}  {when}  {text}".format(**row) for row in rows)])
    named = rows_of([item.reminder for item, _ in shown])
    # A program that reads period after period must get each occurrence once. A model must know what takes up a day.
    for_model = call.caller.turn_id is not None or call.caller.task is not None
    data = [item.data() for item in items if for_model or not item.began_earlier]
    return View(data, text, table_of(voice, title, rows), named).with_notes(more + notes)


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="Find free time", tags=("time",), rare=True, timeout=60)
def schedule_free(call: Call, period: Phrase = "") -> View:
    """When nothing is on, in a day, a part of one or a period."""
    voice, days = call.voice, _days(call, period, "")
    if (days.end - days.start).days > MOST_FREE_DAYS:
        raise Refusal("agenda.long_free", days=MOST_FREE_DAYS)
    hours = _hours(call.unit.time(period, Direction.FORWARD)) if period else WAKING_HOURS
    first = min(max(days.start, call.unit.now.date()), days.last)
    found, lines = list(free_time(call.unit, first, days.end, hours)), []
    for each in found:
        day = voice.day(each.day, weekday=True)
        stretches = voice.listing([f"{start:%H:%M}–{end:%H:%M}" for start, end in each.free])
        key = "agenda.free" if each.free else "agenda.not_free"
        lines.append(voice.say(key, day=day, stretches=stretches, first=f"{hours[0]:%H:%M}", last=f"{hours[1]:%H:%M}"))
        taken_by = each.taken_by[:MAX_SHOWN] if len(found) == 1 else []
        lines += [f"#{item.reminder.id}  {item.clock(voice)}  {item.name(voice)}" for item in taken_by]
    is_assumed = any(not (item.event.length or item.event.all_day) for each in found for item in each.taken_by)
    data = [{"start": start.isoformat(), "end": end.isoformat()} for each in found for start, end in each.free]
    return View(data, "\n".join(lines)).with_notes([voice.say("agenda.usual_length")] if is_assumed else [])


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="Look up holidays", tags=("time",), rare=True)
def holiday_calendar(
    call: Call, start: Phrase = "", end: Phrase = "", only: Wanted | None = None, country: Phrase = ""
) -> View:
    """Holidays, working days (with 调休), lunar dates and solar terms. `country` is an ISO code.

    With `only` and no `start`, the next ones.
    """
    voice, today = call.voice, call.unit.now.date()
    country = country.upper() or voice.region or voice.say("almanac.usual_country")
    days = _days(call, start, end) if start or not only else Days(today, today + 366 * DAY)
    if (days.end - days.start).days not in range(1, MOST_DAYS + 1) or days.start.year not in YEARS[1:-4]:
        raise Refusal("almanac.bad_period", years=MOST_DAYS // 366)
    found = [look_up(day, country, voice) for day in days]
    if only == "holidays" and (not start or len(found) == 1):
        return _told(_first_break(found, country, voice) or found[:1], voice)
    if only and not start:
        found = [day for day in found if (day.solar_term if only == "terms" else day.workday)][:1]
    if len(found) <= 1:
        return _told(found, voice)
    shown = [day for day in found if _is_notable(day, only, country)]
    heading = period = voice.period(days.start, days.end)
    if only in (None, "workdays"):
        heading = voice.say("almanac.workdays", period=period, count=sum(day.workday for day in found))
    lines = [heading, *(_described(day, voice, in_full=False) for day in shown[:MOST_ROWS])]
    if len(shown) > MOST_ROWS:
        lines.append(voice.say("list.more", count=len(shown) - MOST_ROWS))
    if not shown and only != "workdays":
        lines.append(voice.say("almanac.nothing"))
    return View(found, "\n".join(lines)).with_notes(_unpublished(found if only != "terms" else [], voice))


def _when(group: list[Item], voice: Localizer) -> str:
    """A routine's days and clock times, or the one of anything else."""
    first, last = group[0].day, group[-1].day
    clocks = sorted({item.clock(voice) for item in group})
    days = voice.day(first, weekday=True) if first == last else voice.period(first, last + DAY)
    return f"{days} {voice.listing(clocks) if len(clocks) <= MOST_CLOCKS else group[0].clock(voice)}"


def _hours(when: When) -> tuple[time, time]:
    """The hours of each day that a time asks about."""
    if when.has_clock and not when.is_period:
        return when.start.time(), (when.end if when.end > when.start else when.start + USUAL_LENGTH).time()
    if when.usual_time is None:
        return WAKING_HOURS
    edges = (WAKING_HOURS[0], time(12), time(18), WAKING_HOURS[1])
    return next((pair for pair in pairwise(edges) if when.usual_time < pair[1]), (edges[-1], time()))


def _told(days: list[Day], voice: Localizer) -> View:
    text = "\n".join(_described(day, voice, in_full=len(days) == 1) for day in days)
    return View(days, text).with_notes(_unpublished(days, voice))


def _unpublished(days: list[Day], voice: Localizer) -> list[str]:
    years = sorted({day.date.year for day in days if not day.published})
    return [voice.say("almanac.unpublished", year=year) for year in years]


def _days(call: Call, start: str, end: str) -> Days:
    if not start:
        first, after = call.unit.now.date(), call.unit.now.date() + DAY
    else:
        when = call.unit.time(start, Direction.FORWARD)
        first, after = when.start.date(), max(when.start, when.end - TICK).date() + DAY
    return Days(first, call.unit.time(end, Direction.FORWARD).start.date() if end else after)


def _first_break(days: list[Day], country: str, voice: Localizer) -> list[Day]:
    """The whole run of days off around the first holiday, out to the days that are worked in exchange for it."""
    holiday = next((day.date for day in days if day.holiday), None)
    if holiday is None:
        return []
    near = [look_up(holiday + n * DAY, country, voice) for n in range(-14, 22)]
    first = max((n + 1 for n in range(14) if near[n].workday), default=0)
    last = min((n - 1 for n in range(15, len(near)) if near[n].workday), default=len(near) - 1)
    return [day for n, day in enumerate(near) if first <= n <= last or (day.swapped and first - 12 <= n <= last + 7)]


def _is_notable(day: Day, only: Wanted | None, country: str) -> bool:
    term = day.solar_term and (only == "terms" or (only is None and country == CHINA))
    return bool(term or (only != "terms" and (day.holiday or day.swapped)))


def _described(day: Day, voice: Localizer, *, in_full: bool) -> str:
    kind = "swapped" if day.swapped else "workday" if day.workday else "day_off"
    facts = [voice.day(day.date, weekday=True), voice.say(f"almanac.{kind}"), day.holiday]
    return " · ".join(filter(None, [*facts, day.lunar(voice) if in_full else "", day.solar_term]))
