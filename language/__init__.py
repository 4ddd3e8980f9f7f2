"""Reading and wording Chinese and English. Nothing here touches a database, a clock or the network."""

from .money import Money, read_currency, read_money
from .spans import Span, scan
from .times import Direction, Repeat, When, read_duration, read_repeat, read_time

__all__ = [
    "Direction",
    "Money",
    "Repeat",
    "Span",
    "When",
    "read_currency",
    "read_duration",
    "read_money",
    "read_repeat",
    "read_time",
    "scan",
]
