"""Turn a message into a clause whose amounts, times and things are marked."""

import re
from datetime import datetime
from decimal import Decimal

from ..categories import find_things
from ..money import Money
from ..normalise import fold
from ..spans import scan
from ..tokens import Mark
from .clause import Clause, plain_words
from .phrasing import phrased

_ABSURD = re.compile(r"(?<![0-9a-z.,])[1-9][0-9]{12,40}(?![0-9a-z.,])")


def read_clause(text: str, now: datetime, region: str | None = None) -> Clause:
    folded = fold(text)
    things = [
        Mark("hint" if thing.hint else "thing", thing.start, thing.end, whole=not (thing.hint or thing.parted))
        for thing in find_things(text)
    ]
    compounds = plain_words(text).find_all("cues.compound")
    words = [Mark("word", word.tokens[0].start, word.tokens[-1].end) for word in compounds]
    spans = _spans(folded, things, now, region)
    return Clause.of(text, phrased(folded, _apart(things, spans) + _apart(words, spans + things) + spans))


def _spans(folded: str, things: list[Mark], now: datetime, region: str | None) -> list[Mark]:
    """Numbers and times, but none that is only a piece of a thing's name, as in 五花肉."""
    names = {at: thing for thing in things if thing.whole for at in _positions(thing)}
    spans = _scan(folded, now, region)
    # A span may have run into a name: 记一下午饭 holds no afternoon, and 20晚饭 no twenty nights.
    cut = [name for span in spans if (name := names.get(span.end)) and span.start < name.start < span.end]
    if hidden := {at for name in cut for at in _positions(name)}:
        spans = _scan("".join("_" if at in hidden else char for at, char in enumerate(folded)), now, region)
    # Too long for the scanner, and passed on so that the tool refuses it in so many words.
    spans += [Mark("number", *digits.span(), Decimal(digits[0])) for digits in _ABSURD.finditer(folded)]
    return [span for span in spans if span.start not in names or names[span.start].end < span.end]


def _scan(text: str, now: datetime, region: str | None) -> list[Mark]:
    """An amount's value is only its number: the tool reads the currency from the words."""
    return [
        Mark(span.kind, span.start, span.end, span.value.amount if isinstance(span.value, Money) else span.value)
        for span in scan(text, now, region)
    ]


def _apart(marks: list[Mark], stronger: list[Mark]) -> list[Mark]:
    """The marks that do not straddle the edge of a stronger one."""
    edges = {edge for mark in stronger if mark.whole for edge in (mark.start, mark.end)}
    inner = {at for mark in stronger if mark.whole for at in _positions(mark)[1:]}
    return [
        mark for mark in marks if edges.isdisjoint(_positions(mark)[1:]) or inner.isdisjoint((mark.start, mark.end))
    ]


def _positions(mark: Mark) -> range:
    return range(mark.start, mark.end)
