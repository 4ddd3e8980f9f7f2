"""One occurrence of something on the schedule."""

from dataclasses import dataclass
from datetime import datetime, timedelta

TICK = timedelta(microseconds=1)
MAX_TEXT = 500
MAX_PLACE = 200
MOST_ALERTS = 10


@dataclass(frozen=True)
class Event:
    """Its instants are in UTC, because Python adds and compares within one zone by the wall clock."""

    start: datetime
    """For an all-day event, the midnight at which it begins."""
    alarms: tuple[datetime, ...]
    """When it fires."""
    length: timedelta = timedelta(0)
    all_day: bool = False
    text: str = ""
    """Where this occurrence has a name of its own."""
    place: str = ""
    """Of an imported one."""
