"""Expand a repetition into the instants at which it fires."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import count, islice, takewhile
from zoneinfo import ZoneInfo

from ...language.times.days import DAY, MONTHS_IN, YEARS, nth, unit_around
from ...language.times.lunar import month_holding, months_numbered, months_of
from ...language.times.official import is_workday
from ...language.times.repeat import SECONDS_IN, Repeat

_FIRST_DAY, _LAST_DAY = date(YEARS[1], 1, 1), date(YEARS[-1], 12, 31)
# A rule with no day in this many of its steps has none at all. The longest real wait, for a fifth Monday in
# February, is 40 years.
_MOST_EMPTY_STEPS = 500


def fire_times(
    repeat: Repeat, *, created: datetime, zone: ZoneInfo, default_time: time, after: datetime
) -> Iterator[datetime]:
    """The fire times strictly after `after`, ascending and in `zone`, up to the end of the year 2199.

    Nothing fires at or before `created`, which also anchors intervals and counts. A clock time that a change of
    clocks skips fires as much later as they jumped; one that it repeats fires the first time.
    """
    created, after = created.astimezone(UTC), max(after.astimezone(UTC), created.astimezone(UTC))
    if repeat.start and repeat.start > _LAST_DAY:
        return iter(())
    rule = _Rule(repeat, created, zone, default_time)
    # A count has to be counted from the start, at a cost that the count itself bounds.
    found = islice(rule.instants(created), repeat.count) if repeat.count else rule.instants(after)
    return (instant.astimezone(zone) for instant in found if instant > after)


class _Rule:
    """A repetition with its anchor and zone. Instants are in UTC, since in one zone they compare by wall clock."""

    def __init__(self, repeat: Repeat, created: datetime, zone: ZoneInfo, default_time: time) -> None:
        self.repeat = repeat
        self.created = created
        self.zone = zone
        self.default_time = default_time
        self.today = created.astimezone(zone).date()
        self.first_day = max(repeat.start or self.today, _FIRST_DAY)
        self.last_day = max(min(repeat.until or _LAST_DAY, _LAST_DAY), _FIRST_DAY)

    def instants(self, after: datetime) -> Iterator[datetime]:
        if self.repeat.within_day and not self.repeat.between:
            return self._by_elapsed_time(after)
        return _ascending(self._by_wall_clock(after), after)

    def _at(self, day: date, clock: time, later_by: timedelta = timedelta()) -> datetime:
        return (datetime.combine(day, clock, self.zone) + later_by).astimezone(UTC)

    def _day_of(self, instant: datetime) -> date:
        return instant.astimezone(self.zone).date()

    def _allows(self, day: date) -> bool:
        return self._is_of_its_kind(day) and not self._is_excepted(day)

    def _is_of_its_kind(self, day: date) -> bool:
        repeat = self.repeat
        if repeat.weekdays and day.weekday() not in repeat.weekdays:
            return False
        return repeat.official is None or is_workday(day) == (repeat.official == "workdays")

    def _is_excepted(self, day: date) -> bool:
        return day.month in self.repeat.except_months or (day.month, day.day) in self.repeat.except_dates

    @property
    def _step(self) -> timedelta:
        return timedelta(seconds=SECONDS_IN[self.repeat.unit] * self.repeat.every)

    def _by_elapsed_time(self, after: datetime) -> Iterator[datetime]:
        origin, step, empty_steps = self._elapsed_origin(), self._step, 0
        instant = origin + step * max((after - origin) // step + 1, 0)
        while (day := self._day_of(instant)) <= self.last_day and empty_steps < _MOST_EMPTY_STEPS:
            if self._allows(day):
                yield instant
                instant, empty_steps = instant + step, 0
            else:
                instant += step * max(-((instant - self._at(day + DAY, time())) // step), 1)
                empty_steps += 1

    def _elapsed_origin(self) -> datetime:
        if self.repeat.times:
            return self._at(self.first_day, self.repeat.times[0])
        if self.first_day > self.today:
            return self._at(self.first_day, self.default_time)
        return self.created + self._step

    def _by_wall_clock(self, after: datetime) -> Iterator[datetime]:
        # From the day before, because a window can run past midnight.
        since = min(max(self.first_day, self._day_of(after) - DAY), _LAST_DAY)
        for day in takewhile(lambda day: day <= self.last_day, self._days(since)):
            if self.repeat.between:
                yield from self._window(day, *self.repeat.between, after)
            else:
                yield from sorted(self._at(day, clock) for clock in self.repeat.times or (self.default_time,))

    def _window(self, day: date, opens: time, closes: time, after: datetime) -> Iterator[datetime]:
        length = (datetime.combine(day, closes) - datetime.combine(day, opens)) % DAY
        # A change of clocks puts wall time up to two hours ahead of or behind elapsed time.
        steady = self._at(day, opens, length) - self._at(day, opens) == length
        skipped = max((after - self._at(day, opens) - timedelta(hours=0 if steady else 2)) // self._step, 0)
        found = (self._at(day, opens, self._step * n) for n in range(skipped, length // self._step + 1))
        return found if steady else iter(sorted(found))

    def _days(self, since: date) -> Iterator[date]:
        every = 1 if self.repeat.within_day else self.repeat.every
        origin = self._first_period(every)
        first = origin + every * max((self._period_of(since) - origin) // every, 0)
        return (day for _, day in self._days_from(first, every) if day >= since)

    def _first_period(self, every: int) -> int:
        """Where the steps are counted from: the first day that the rule names, or else one interval from now."""
        repeat, own = self.repeat, self._period_of(self.first_day)
        if not (repeat.weekdays or repeat.official or repeat.month_days or repeat.dates):
            daily = repeat.within_day or (repeat.unit == "day" and every == 1 and not repeat.after_done)
            return own if repeat.start or daily else own + every
        if every == 1:
            return own
        latest = max(repeat.times or (self.default_time,))
        days = self._days_from(own, 1)
        return next((n for n, day in days if day >= self.first_day and self._at(day, latest) > self.created), own)

    def _days_from(self, first: int, every: int) -> Iterator[tuple[int, date]]:
        last, empty_steps = self._period_of(self.last_day), 0
        for period in count(first, every):
            if period > last or empty_steps > _MOST_EMPTY_STEPS:
                return
            days = [day for day in self._days_in(period) if not self._is_excepted(day)]
            empty_steps = 0 if days else empty_steps + 1
            yield from ((period, day) for day in days)

    def _period_of(self, day: date) -> int:
        """Days, weeks, months or years, numbered consecutively."""
        unit = self.repeat.unit
        if self.repeat.lunar:
            year, month = month_holding(day)
            return year if unit == "year" else month.serial
        if unit in MONTHS_IN:
            return (day.year * 12 + day.month - 1) // MONTHS_IN[unit]
        return (day.toordinal() - 1) // (7 if unit == "week" else 1)

    def _days_in(self, period: int) -> list[date]:
        repeat = self.repeat
        if repeat.lunar:
            return self._lunar_days_in(period)
        if repeat.dates:
            return sorted({date(period, n, min(day, monthrange(period, n)[1])) for n, day in repeat.dates})
        if repeat.unit == "year":
            months = repeat.months or (self.first_day.month,)
            return [day for month in months for day in self._days_in_month(period, month)]
        if repeat.unit == "month":
            year, month = period // 12, period % 12 + 1
            return self._days_in_month(year, month) if month in (repeat.months or (month,)) else []
        if repeat.unit != "week":
            return list(filter(self._allows, [date.fromordinal(period + 1)]))
        week = unit_around(date.fromordinal(period * 7 + 1), "week")
        if repeat.weekdays or repeat.official:
            return list(filter(self._allows, week))
        return [week.start + DAY * self.first_day.weekday()]

    def _days_in_month(self, year: int, month: int) -> list[date]:
        repeat, days = self.repeat, list(unit_around(date(year, month, 1), "month"))
        numbers = repeat.month_days or (() if repeat.weekdays or repeat.official else (self.first_day.day,))
        if numbers:
            days = sorted({days[min(n, len(days)) - 1 if n > 0 else max(n, -len(days))] for n in numbers})
        days = list(filter(self._is_of_its_kind, days))
        return sorted({day for n in repeat.positions if (day := nth(days, n))}) if repeat.positions else days

    def _lunar_days_in(self, period: int) -> list[date]:
        repeat = self.repeat
        _, own = month_holding(self.first_day)
        own_month, own_day = abs(own.number), (self.first_day - own.first).days + 1
        if repeat.unit == "year":
            months = [month for month in months_of(period) if month.number in (repeat.months or (own_month,))]
        else:
            months = [month for month in months_numbered(period) if month.number in (repeat.months or (month.number,))]
        return sorted({month.day(number) for month in months for number in repeat.month_days or (own_day,)})


def _ascending(instants: Iterator[datetime], after: datetime) -> Iterator[datetime]:
    """Drops what is not new: on the day the clocks go forward, 02:30 and 03:30 are one instant."""
    for instant in instants:
        if instant > after:
            after = instant
            yield instant
