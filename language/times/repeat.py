"""A repetition, in the form in which it is stored."""

from datetime import date, time, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, field_validator, model_validator

UnitOfWork = Literal["second", "minute", "hour", "day", "week", "month", "year"]
SECONDS_IN = {"second": 1, "minute": 60, "hour": 3600}
MOST_TIMES = 10_000

Month = Annotated[int, Field(ge=1, le=12)]
DayOfYear = tuple[Month, Annotated[int, Field(ge=1, le=31)]]


class Repeat(BaseModel, frozen=True, extra="forbid"):
    """When something recurs, on the wall clock of whichever time zone it is expanded in.

    Rows keep this as JSON for good: add a field with a default, and never change what one means.
    What the rule leaves open (the weekday of "every week") comes from `start`, or else the day it was created.
    """

    unit: UnitOfWork
    every: int = Field(default=1, ge=1, le=100_000)
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = ()
    """Monday is 0."""
    official: Literal["workdays", "days_off"] | None = None
    """Only these days of mainland China's official calendar, with its swapped days (调休)."""
    month_days: tuple[Annotated[int, Field(ge=-31, le=31)], ...] = ()
    """-1 is the last day. A day that a month lacks is its last day."""
    positions: tuple[Annotated[int, Field(ge=-31, le=31)], ...] = ()
    """Which of a month's matching days: 1 with Monday is the first Monday, -1 with workdays the last workday."""
    months: tuple[Month, ...] = ()
    lunar: bool = False
    """Months and their days are lunar. A leap month counts for a monthly rule but not for a yearly one."""
    times: tuple[time, ...] = ()
    """Empty means the user's default hour. For a unit shorter than a day, the one time at which it starts."""
    between: tuple[time, time] | None = None
    """For a unit shorter than a day: each day it starts at the first time and stops at the second, included."""
    start: date | None = None
    until: date | None = None
    """Included."""
    count: int | None = Field(default=None, ge=1, le=MOST_TIMES)
    dates: tuple[DayOfYear, ...] = ()
    """For a yearly rule whose months have different days: each month with its day."""
    except_months: tuple[Month, ...] = ()
    except_dates: tuple[DayOfYear, ...] = ()
    after_done: bool = False
    """Each time that it is marked done, it is counted anew from that day."""
    lasting: timedelta = Field(default=timedelta(0), exclude=True)
    """The length that its words gave, as in "Mondays 6 to 7pm". A reminder stores that beside the rule."""

    @property
    def within_day(self) -> bool:
        """Whether it steps by seconds, minutes or hours."""
        return self.unit in SECONDS_IN

    @field_validator("weekdays", "month_days", "positions", "months", "times", "dates", "except_months", "except_dates")
    @classmethod
    def _in_order(cls, values: tuple[Any, ...]) -> tuple[Any, ...]:
        _on_wall_clock(values)
        return tuple(sorted(set(values), key=lambda value: (isinstance(value, int) and value < 0, value)))

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        _on_wall_clock(self.between or ())
        by_month = self.unit in ("month", "year")
        by_kind_of_day = bool(self.weekdays or self.official)
        faults = {
            "days and positions count from 1 or -1": 0 in self.month_days + self.positions,
            "only a monthly or yearly rule has days of the month": not by_month
            and (self.month_days or self.positions or self.months or self.lunar),
            "a position needs weekdays or workdays to count": self.positions and not by_kind_of_day,
            "a lunar rule goes by dates": self.lunar and by_kind_of_day,
            "only a rule in hours, minutes or seconds has a daily window": self.between and not self.within_day,
            "a rule in hours, minutes or seconds starts once": self.within_day
            and len(self.times) + bool(self.between) > 1,
            "dates are those of a yearly rule that names no other days": self.dates
            and (self.unit != "year" or self.months or self.month_days or self.lunar or by_kind_of_day),
            "what counts from being done is a plain interval of days or more": self.after_done
            and (self.within_day or by_kind_of_day or self.month_days or self.months or self.dates or self.count),
            "it ends before it starts": self.start and self.until and self.until < self.start,
        }
        for fault, found in faults.items():
            if found:
                raise ValueError(fault)
        return self


def _on_wall_clock(values: tuple[Any, ...]) -> None:
    if any(isinstance(value, time) and value.tzinfo for value in values):
        raise ValueError("times are on the wall clock and take no zone")
