"""A message as the tagger sees it: a row of words, in which each amount, count or time is one word."""

from dataclasses import dataclass, field
from datetime import datetime

from ...lexicon import load_shared
from ..clause import Clause

MARKS = ("money", "number", "count", "ordinal", "time", "repeat", "duration")


@dataclass
class Word:
    clause: Clause
    """Its tokens, with the mark's value if it is one."""
    kind: str
    """Of its mark, if it is one."""
    key: str
    """The word itself, or the sign of its mark."""
    traits: list[str] = field(default_factory=list)
    """The shape of its value, and the cues that it is part of."""

    @property
    def is_amount(self) -> bool:
        return self.kind in ("money", "number")

    @property
    def is_time(self) -> bool:
        return self.kind in ("time", "repeat")


def words_of(clause: Clause, now: datetime) -> list[Word]:
    words: list[Word] = []
    owner: dict[int, Word] = {}
    marks = {each.tokens[0].index: (kind, each) for kind in reversed(MARKS) for each in clause.marked(kind)}
    for at, token in enumerate(clause.tokens):
        if token.index in owner:
            continue
        kind, own = marks.get(token.index) or ("", clause[at : at + 1])
        key = f"<{kind}>" if kind else "<digits>" if token.key[:1].isdigit() else token.key
        words.append(Word(own, kind, key, _shape(kind, own, now) + ["quoted"] * token.quoted))
        owner |= dict.fromkeys((each.index for each in own.tokens), words[-1])
    found = [(kind, hit) for kind in ("thing", "hint") for hit in clause.marked(kind)]
    found += [(name, hit) for name in load_shared("tagger")["cues"] for hit in clause.find_all(name)]
    for name, hit in found:
        for word in (owner[token.index] for token in hit.tokens):
            if name not in word.traits:
                word.traits.append(name)
    return words


def _shape(kind: str, mark: Clause, now: datetime) -> list[str]:
    if not kind:
        return []
    value, keys = mark.value, [token.key for token in mark.tokens]
    edges = [f"{kind}:{key}" for key in dict.fromkeys((keys[0], keys[-1])) if not key[:1].isdigit()]
    if kind in ("money", "number"):
        cents = "cents" if mark.text[-3:-2] == "." else "whole" if value % 1 == 0 else "fraction"
        size = "hour" if value <= 12 and cents == "whole" else len(str(abs(int(value))))
        return [f"{kind}:{cents}", f"{kind}:size {size}", f"{kind}:digits {keys[0][:1].isdigit()}", *edges]
    if kind == "time":
        day = value.start.date()
        tense = "past" if day < now.date() else "today" if day == now.date() else "future"
        span = "period" if value.is_period else ("day" * value.has_day + "clock" * value.has_clock)
        return [f"time:{span}", f"time:{span} {tense if value.has_day else ''}", *edges]
    return edges
