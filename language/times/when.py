"""A time that has been read: an instant, a day or a period."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from enum import Enum


class Direction(Enum):
    """Which "Friday" is meant: the coming one for a reminder, the latest one for an expense."""

    FORWARD = 1
    BACKWARD = -1


@dataclass(frozen=True)
class When:
    start: datetime
    end: datetime
    """Excluded; equal to `start` for an instant."""
    has_day: bool = True
    """The words named a day or a period, or were relative to now."""
    has_clock: bool = False
    """The words named a time of day, or an instant relative to now."""
    usual_time: time | None = None
    """For a part of the day with no clock, such as "tomorrow morning". `start` and `end` are then the whole day."""
    half_day_guessed: bool = False
    """The words said neither am nor pm, so twelve hours earlier or later would fit them too."""

    @property
    def is_period(self) -> bool:
        """Whether it is longer than one day on the wall clock."""
        return self.end.replace(tzinfo=None) - self.start.replace(tzinfo=None) > timedelta(days=1)

    def isoformat(self) -> str:
        """A local date, a date-time, or `start/end` with the end excluded."""
        if self.has_clock:
            start, end = self.start.isoformat(), self.end.isoformat()
            return start if start == end else f"{start}/{end}"
        first = self.start.date().isoformat()
        return f"{first}/{self.end.date().isoformat()}" if self.is_period else first
