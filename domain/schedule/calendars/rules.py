"""Judging an RRULE before it is expanded. dateutil walks from a rule's start, and to the year 9999 if nothing fits."""

from calendar import isleap
from datetime import UTC, date, datetime, time
from math import prod

from dateutil.rrule import rrulestr

MOST_STEPS = 100_000
"""From a rule's start to its end, or for one that never ends to ten years from now."""
MOST_PER_DAY = 24
"""For a rule that never ends."""
MOST_STEPS_IN_FILE = 1_000_000
MOST_POSITIONS = 12
_DAYS_AHEAD = 3650

_PER_DAY = {"SECONDLY": 86_400, "MINUTELY": 1440, "HOURLY": 24, "DAILY": 1, "WEEKLY": 1, "MONTHLY": 1, "YEARLY": 1}
_DAYS_IN = {"WEEKLY": 7, "MONTHLY": 28, "YEARLY": 365}
_WITHIN_DAY = ("BYHOUR", "BYMINUTE", "BYSECOND")


class Unbounded(Exception):
    """The rule has too many occurrences to expand."""


class Budget:
    """The steps that all the rules of one file may take between them."""

    def __init__(self) -> None:
        self._left = MOST_STEPS_IN_FILE

    def spend(self, steps: float) -> None:
        self._left -= steps
        if self._left < 0:
            raise Unbounded


class Rule:
    """Raises ValueError for one that is malformed."""

    def __init__(self, text: str, start: date, budget: Budget) -> None:
        self._budget = budget
        pairs = (part.split("=", 1) for part in text.split(";") if part and not part.startswith("X-"))
        self._parts = {name: value for name, value in pairs if value}
        self._start = start.replace(tzinfo=None) if isinstance(start, datetime) else datetime.combine(start, time())
        if int(self._parts.get("COUNT", 1)) < 1:  # Some writers mean "no end" by it.
            del self._parts["COUNT"]
        if self._parts.get("FREQ") not in _PER_DAY or int(self._parts.get("INTERVAL", 1)) < 1:
            raise ValueError(f"{text} is not a repetition")
        if self._until and isinstance(start, datetime) and not self._parts["UNTIL"].endswith("Z"):
            self._parts["UNTIL"] = _in_full(self._parts["UNTIL"], start)
        if not isinstance(start, datetime) and (start.month, start.day) == (2, 29) and self._is_anniversary():
            self._parts |= {"BYMONTH": "2", "BYMONTHDAY": "-1"}  # Or a birthday would come only in leap years.

    def _is_anniversary(self) -> bool:
        narrowing = {pair for pair in self._parts.items() if pair[0].startswith("BY")}
        yearly = self._parts["FREQ"] == "YEARLY" and "COUNT" not in self._parts
        return yearly and narrowing <= {("BYMONTH", "2"), ("BYMONTHDAY", "29")}

    def __str__(self) -> str:
        return self._without()

    def check_size(self, today: date) -> None:
        parts, frequency = self._parts, self._parts["FREQ"]
        narrowed = any(name.startswith("BY") for name in parts)
        if _PER_DAY[frequency] > 1 and ("BYSETPOS" in parts or (narrowed and frequency != "HOURLY")):
            raise Unbounded
        if self._positions > MOST_POSITIONS:
            raise Unbounded
        sparse = 1 if narrowed else _DAYS_IN.get(frequency, 1)
        times = prod(parts[name].count(",") + 1 for name in _WITHIN_DAY if name in parts)
        per_day = _PER_DAY[frequency] * times / int(parts.get("INTERVAL", 1)) / sparse
        if "COUNT" in parts:
            steps = int(parts["COUNT"])
        elif per_day > MOST_PER_DAY and "UNTIL" not in parts:
            raise Unbounded
        else:
            ahead = max(today, self._start.date()).toordinal() + _DAYS_AHEAD
            last = min(self._until.toordinal(), ahead) if self._until else ahead
            steps = per_day * (last - self._start.toordinal() + 1)
        # A yearly rule from 1604 is how Apple writes a birthday with no year.
        if steps > MOST_STEPS and not (frequency == "YEARLY" and times == 1 and "COUNT" not in parts):
            raise Unbounded
        if "COUNT" not in parts and (self._until or today) >= today:  # Finding its next time walks from its start.
            self._budget.spend(self._steps_in((today - self._start.date()).days) * times)

    def ever_fits(self) -> bool:
        """Tried on a year with the same calendar shortly before 9999, so that the search soon ends."""
        year = self._start.year
        shape = (isleap(year), date(year, 1, 1).weekday())
        twin = next(each for each in range(9950, 9900, -1) if (isleap(each), date(each, 1, 1).weekday()) == shape)
        start = self._start.replace(year=twin)
        first = next(iter(rrulestr(self._without("UNTIL", "COUNT"), dtstart=start)), None)
        self._budget.spend(self._steps_in((first or date.max).toordinal() - start.toordinal()))
        return first is not None

    def last(self, today: date) -> date | None:
        """A day that no occurrence is later than, or None if it does not end within ten years."""
        if self._until or "COUNT" not in self._parts:
            return self._until
        horizon, last, steps = max(today, self._start.date()).toordinal() + _DAYS_AHEAD, self._start, 0.0
        for moment in rrulestr(str(self), dtstart=self._start):
            self._budget.spend(taken := max(self._steps_in((moment - last).days), 1))
            if (steps := steps + taken) > MOST_STEPS:
                raise Unbounded
            if (last := moment).toordinal() > horizon:
                return None
        return last.date()

    def _steps_in(self, days: int) -> float:
        """About what dateutil does to cross so many days, whether or not any of them fits."""
        frequency = self._parts["FREQ"]
        periods = max(days, 0) * _PER_DAY[frequency] / _DAYS_IN.get(frequency, 1) / int(self._parts.get("INTERVAL", 1))
        return periods * (1 + self._positions) * (1 + _DAYS_IN.get(frequency, 1) // 100)

    @property
    def _positions(self) -> int:
        return len(self._parts["BYSETPOS"].split(",")) if "BYSETPOS" in self._parts else 0

    @property
    def _until(self) -> date | None:
        return date.fromisoformat(self._parts["UNTIL"][:8]) if "UNTIL" in self._parts else None

    def _without(self, *names: str) -> str:
        return ";".join(f"{name}={value}" for name, value in self._parts.items() if name not in names)


def _in_full(until: str, start: datetime) -> str:
    """An end with no zone is in the event's, and a last day with no time is included. The library would take UTC."""
    end = datetime.fromisoformat(until if "T" in until else f"{until}T235959")
    if start.tzinfo is None or end.year > 9000:
        return f"{end:%Y%m%dT%H%M%S}"
    return f"{end.replace(tzinfo=start.tzinfo).astimezone(UTC):%Y%m%dT%H%M%SZ}"
