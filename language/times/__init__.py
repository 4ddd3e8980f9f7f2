"""Times, durations and repetitions, read from Chinese and English."""

from .read import read_duration, read_repeat, read_time
from .repeat import Repeat
from .when import Direction, When

__all__ = ["Direction", "Repeat", "When", "read_duration", "read_repeat", "read_time"]
