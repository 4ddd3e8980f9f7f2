"""Actions for the rules in `times.toml`, which put the pieces of a time together."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta, tzinfo

from .clock_rules import PARTS, Clock, DayPart, present_clock
from .days import Dated, nest
from .length_rules import Length
from .moments import Moment, wall_time
from .relative_rules import relative_unit, same_day
from .when import Direction, When

Piece = Dated | DayPart | Clock | tzinfo
Reading = Callable[[], When | None]
"""Words in the shape of a time. It gives None if there is no such time, so that no shorter reading stands in."""


def pieces(pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
    return pieces


def day_and_part(offset: int, today: date, name: str | None = None) -> tuple[Piece, ...] | None:
    """Words that hold both, such as "tonight" and 明早."""
    day = relative_unit(offset, today)
    return day and ((day, PARTS[name]) if name else (day,))


def same_time(offset: int, unit: str, now: datetime) -> tuple[Piece, ...] | None:
    day = same_day(offset, unit, now.date())
    return day and (day, present_clock(now))


def moment(groups: tuple[tuple[Piece, ...], ...] = (), clock: Clock | None = None) -> Moment | None:
    found = [piece for group in groups for piece in group] + ([clock] if clock else [])
    dates = [piece for piece in found if isinstance(piece, Dated)]
    parts = [piece for piece in found if isinstance(piece, DayPart)]
    clocks = [piece for piece in found if isinstance(piece, Clock)]
    zones = [piece for piece in found if isinstance(piece, tzinfo)]
    dated = nest(dates) if dates else None
    if (dates and not dated) or len(clocks) > 1 or len(zones) > len(clocks) or not _agree(parts):
        return None
    if parts[1:] == [PARTS["small_hours"]]:
        parts = [PARTS["late_night"]]
    return Moment(dated, next(iter(parts), None), next(iter(clocks), None), next(iter(zones), None))


def _agree(parts: list[DayPart]) -> bool:
    """A part of the day may be said twice (今晚晚上), or narrowed to the small hours (今晚凌晨)."""
    if len(parts) != 2:
        return len(parts) < 2
    first, second = parts
    return abs(first.usual.hour - second.usual.hour) <= 3 or (first.last_hour > 24 and second is PARTS["small_hours"])


def at_moment(moment: Moment, now: datetime, direction: Direction) -> Reading:
    return lambda: moment.resolve(now, direction)


def from_now(now: datetime, shift: Length | None = None) -> Reading | None:
    if shift and not shift.is_elapsed:
        return None
    instant = shift.from_instant(now) if shift else now
    return lambda: When(instant, instant, has_clock=True)


def around_now(sign: int, length: Length, now: datetime) -> Reading | None:
    """The past or the coming few hours."""
    start, end = (now, length.from_instant(now)) if sign > 0 else ((-length).from_instant(now), now)
    return (lambda: When(start, end, has_clock=True)) if length.is_elapsed else None


def off_moment(length: Length, sign: int, moment: Moment, now: datetime, direction: Direction) -> Reading | None:
    """Ten minutes before 3pm."""

    def read() -> When | None:
        when = moment.resolve(now, direction)
        if when is None:
            return None
        instant = (length if sign > 0 else -length).from_instant(when.start)
        return replace(when, start=instant, end=instant)

    return read if moment.clock and length.is_elapsed else None


def lasting(moment: Moment, length: Length, now: datetime, direction: Direction) -> Reading | None:
    """From a time, for a length."""

    def read() -> When | None:
        when = moment.resolve(now, direction)
        return when and replace(when, end=length.from_instant(when.start))

    return read if moment.clock or not length.is_elapsed else None


def stretch(first: Moment, last: Moment, now: datetime, direction: Direction) -> Reading | None:
    """From one time to another. A last day is included, and each end fills in what the other leaves open."""
    if bool(first.clock) != bool(last.clock) or not (first.clock or (first.dated and last.dated)):
        return None
    first, last = replace(first, zone=first.zone or last.zone), replace(last, zone=last.zone or first.zone)

    def read() -> When | None:
        under_way = None if first.clock else towards(Direction.BACKWARD)
        return under_way if under_way and under_way.start <= now < under_way.end else towards(direction)

    def towards(direction: Direction) -> When | None:
        if _settles_more(last, first):
            end = last.resolve(now, direction)
            start = end and first.resolve(end.start, Direction.BACKWARD)
        else:
            start = first.resolve(now, direction)
            end = start and last.resolve(start.start if _is_open(last) else now, Direction.FORWARD)
        if not (start and end) or end.end.timestamp() <= start.start.timestamp():
            return None
        return When(start.start, end.end, start.has_day or end.has_day, start.has_clock)

    return read


def now_until(moment: Moment, now: datetime) -> Reading:
    def read() -> When | None:
        end = moment.resolve(now, Direction.FORWARD)
        if end is None or end.end <= now:
            return None
        start = now if end.has_clock else wall_time(now.date(), timedelta(), now.tzinfo)
        return When(start, end.end, has_clock=end.has_clock)

    return read


def until_now(moment: Moment, now: datetime) -> Reading | None:
    def read() -> When | None:
        start = moment.resolve(now, Direction.BACKWARD)
        return When(start.start, now, has_clock=True) if start and start.start <= now else None

    return read if moment.clock else None


def _is_open(moment: Moment) -> bool:
    return moment.dated is None or moment.dated.cycle is not None


def _settles_more(one: Moment, other: Moment) -> bool:
    ranks = {"week": 1, "month": 2, "year": 3}

    def rank(moment: Moment) -> int:
        return ranks.get(moment.dated.cycle or "", 4) if moment.dated else 0

    return rank(one) > rank(other)
