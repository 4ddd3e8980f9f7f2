"""The words that ask to be reminded until a thing is done: "nag me every 5 minutes until I say done"."""

from dataclasses import dataclass

from ..times.repeat import SECONDS_IN
from .clause import Clause

_TRIGGERS = ("schedule.firm_trigger", "schedule.loose_trigger")


@dataclass(frozen=True)
class Nagging:
    words: Clause
    every: str = ""
    """As the tool takes it. Empty if no nagging is asked for."""
    first: str = ""
    """When it starts, if nothing else says."""
    readable: bool = True


def find_nagging(clause: Clause) -> Nagging:
    until = clause.find("progress.until_done")
    if not until:
        return Nagging(until)
    # Only a later order is part of it; the first asks for the reminder itself.
    words = until + clause.join(hit for hit in clause.find_all("progress.keep_nagging") if _is_added(clause, hit))
    interval = next((mark for mark in clause.marked("repeat") if mark.value.within_day), None)
    if interval is None:
        return Nagging(words, "yes")
    repeat = interval.value
    seconds = SECONDS_IN[repeat.unit] * repeat.every
    first = f"{repeat.start or ''} {repeat.times[0]:%H:%M}".strip() if repeat.times else f"in {seconds} seconds"
    limited = repeat.weekdays or repeat.official or repeat.between or repeat.until or repeat.count
    readable = not limited and bool(repeat.times or not repeat.start)
    return Nagging(words + interval, f"{seconds} seconds", first, readable)


def without_nagging(clause: Clause) -> Clause:
    nagging = find_nagging(clause)
    return (clause - nagging.words).without("progress.keep_nagging") if nagging.every else clause


def _is_added(clause: Clause, order: Clause) -> bool:
    return clause.before(order).has(*_TRIGGERS) or not order.has(*_TRIGGERS)
