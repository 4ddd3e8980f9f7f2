"""A pasted train or flight booking, which is offered as an event for each of its legs."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from itertools import pairwise

from ...tool_call import ToolCall
from ..lexicon import LANGUAGES, load
from .clause import Clause
from .marking import read_clause
from .parts import tool_call
from .reading import Doubt, Part, Situation

LONGEST = 3000
"""In characters."""
MOST_LEGS = 6
_BREAK = re.compile(r"[\n。;；]|\. ")


def read_booking(clause: Clause, situation: Situation) -> Part | None:
    """It is only ever a guess, since nobody asked for it. One that comes with an order is read as that order."""
    if not clause.has("events.booked") or len(clause.source) > LONGEST:
        return None
    if clause.has("schedule.firm_trigger", "ledger.record", "memory.firm_opener"):
        return None
    legs = [call for name, text in _legs(clause.source) if (call := _event(name, text, situation))]
    guess = Part("schedule", clause.source.strip(), guess=tuple(legs), doubts=(Doubt("role"),), rule="read_booking")
    return guess if legs else None


@cache
def _patterns(name: str) -> list[re.Pattern[str]]:
    tables = (load(language, "events").get("booking", {}) for language in LANGUAGES)
    return [re.compile(table[name]) for table in tables if name in table]


def _legs(text: str) -> Iterator[tuple[str, str]]:
    """Each flight or train with its part of the text, which begins with the line or sentence that first names it."""
    hits = next((found for pattern in _patterns("service") if (found := list(pattern.finditer(text)))), [])
    services = sorted({hit[0]: hit for hit in reversed(hits)}.values(), key=lambda hit: hit.start())[:MOST_LEGS]
    cuts = [
        max((each.end() for each in _BREAK.finditer(text, before.end(), hit.start())), default=hit.start())
        for before, hit in pairwise(services)
    ]
    for hit, (start, end) in zip(services, pairwise([0, *cuts, len(text)]), strict=False):
        yield " ".join(re.sub("[:：#]", " ", hit[0]).split()), text[start:end]


def _event(service: str, text: str, situation: Situation) -> ToolCall | None:
    leg = read_clause(text, situation.now, situation.region)
    times = [each for each in leg.marked("time") if not each.value.is_period]
    clocks = [each for each in times if each.value.has_clock and not _is_past(each, situation.now)]
    told = [each for each in clocks if leg.before(each)[-6:].has("events.departs")]
    if not (leaves := next(iter(told or clocks), None)):
        return None
    days = [each for each in times if each.value.has_day and not _is_past(each, situation.now)]
    earlier = [each for each in days if each.tokens[0].index <= leaves.tokens[0].index]
    if not (day := earlier[-1] if earlier else next(iter(days), None)):
        return None
    start = datetime.combine(day.value.start.date(), _clock(leaves).time())
    route = next((found for pattern in _patterns("route") if (found := pattern.search(text))), None)
    name = f"{service} {route[0]}" if route else service
    return tool_call("schedule_insert", text=name, when=f"{start:%Y-%m-%dT%H:%M}", place=route and route["origin"])


def _is_past(time: Clause, now: datetime) -> bool:
    """Such as the day on which it was booked."""
    return time.value.has_day and time.value.end <= now


def _clock(time: Clause) -> datetime:
    """A ticket is written by the 24-hour clock, so its 10:30 is in the morning."""
    start = time.value.start
    return start - timedelta(hours=12) if time.value.half_day_guessed and start.hour > 12 else start
