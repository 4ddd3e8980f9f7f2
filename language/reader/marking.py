"""Turn a message into a clause whose amounts, times and things are marked."""

from datetime import datetime
from typing import Any

from ..categories import find_things
from ..money import Money
from ..normalise import fold
from ..spans import scan
from .clause import Clause
from .tokens import Mark, tokenise


def read_clause(text: str, now: datetime, region: str | None = None) -> Clause:
    folded = fold(text)
    things = [Mark("hint" if thing.hint else "thing", thing.start, thing.end) for thing in find_things(text)]
    compounds = Clause(text, tokenise(folded, [])).find_all("cues.compound")
    words = [Mark("word", word.tokens[0].start, word.tokens[-1].end) for word in compounds]
    spans = _spans(folded, things, now, region)
    return Clause(text, tokenise(folded, _apart(things, spans) + _apart(words, spans + things) + spans))


def _spans(folded: str, things: list[Mark], now: datetime, region: str | None) -> list[Mark]:
    """Numbers and times, but none that is only a piece of a thing's name, as in "five guys" and "7-11"."""
    names = {
        at: thing for thing in things if thing.kind == "thing" or folded[thing.start].isdigit() for at in _at(thing)
    }
    spans = [Mark(span.kind, span.start, span.end, _plain(span.value)) for span in scan(folded, now, region)]
    return [span for span in spans if span.start not in names or names[span.start].end < span.end]


def _plain(value: Any) -> Any:
    """Rules compare amounts as numbers; the tool reads the currency from the words."""
    return value.amount if isinstance(value, Money) else value


def _apart(marks: list[Mark], stronger: list[Mark]) -> list[Mark]:
    """The marks that do not straddle the edge of a stronger one."""
    edges = {edge for mark in stronger if mark.kind != "hint" for edge in (mark.start, mark.end)}
    inner = {at for mark in stronger if mark.kind != "hint" for at in _at(mark)[1:]}
    return [
        mark for mark in marks if edges.isdisjoint(_at(mark)[1:]) or (mark.start not in inner and mark.end not in inner)
    ]


def _at(mark: Mark) -> range:
    return range(mark.start, mark.end)
