"""Splitting a message into requests, and tagging each with its act and the parts that its words play."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from ...tokens import Pause
from ..clause import Clause
from .acts import ACTS
from .features import Earlier, act_features, category_features, may_start, role_features, split_features
from .scorer import scorers
from .words import Word, words_of

_NEAR = 3


@dataclass(frozen=True)
class Request:
    words: Sequence[Word]
    act: str
    chances: dict[str, float]
    """Of each act, the likeliest first."""
    bounds: float = 1.0
    """The chance that it is one request, and that its neighbours are not part of it."""
    has_neighbours: bool = False

    @cached_property
    def clause(self) -> Clause:
        return self.join(self.words)

    @cached_property
    def role_chances(self) -> list[dict[str, float]]:
        found: list[dict[str, float]] = []
        for at in range(len(self.words)):
            features = role_features(self.words, at, self.act, [next(iter(each)) for each in found])
            found.append(scorers()["role"].chances(features))
        return found

    @cached_property
    def roles(self) -> list[str]:
        return [next(iter(each)) for each in self.role_chances]

    @cached_property
    def categories(self) -> dict[str, float]:
        return scorers()["category"].chances(category_features(self.words, self.roles))

    @property
    def domains(self) -> Counter[str]:
        """The chance of each."""
        chances: Counter[str] = Counter()
        for act, chance in self.chances.items():
            chances[ACTS[act].domain] += chance  # pyright: ignore[reportArgumentType] - a Counter sums floats too
        return chances

    def chance(self, *acts: str) -> float:
        return sum(self.chances[act] for act in acts)

    def chance_of_role(self, word: Word, *roles: str) -> float:
        chances = next(each for own, each in zip(self.words, self.role_chances, strict=True) if own is word)
        return sum(chances[role] for role in roles)

    def playing(self, role: str) -> list[Word]:
        return [word for word, each in zip(self.words, self.roles, strict=True) if each == role]

    def join(self, words: Sequence[Word]) -> Clause:
        return self.words[0].clause.join(word.clause for word in words)

    def read_as(self, act: str) -> "Request":
        return self if act == self.act else replace(self, act=act)


def tag(clause: Clause, now: datetime, earlier: Earlier) -> list[Request]:
    words, requests = words_of(clause, now), []
    for (start, opened), (end, closed) in pairwise([(0, 1.0), *_cuts(words)]):
        last_act = requests[-1].act if requests else ""
        chances = scorers()["act"].chances(act_features(words, start, end, last_act, earlier))
        requests.append(Request(words[start:end], next(iter(chances)), chances, min(opened, closed)))
    return requests


def tag_as(clause: Clause, now: datetime, earlier: Earlier, act: str | None = None) -> Request:
    """All of a clause as one request: of this act, or else of its likeliest."""
    words = words_of(clause, now)
    chances = scorers()["act"].chances(act_features(words, 0, len(words), "", earlier))
    return Request(words, act or next(iter(chances)), chances)


def _cuts(words: Sequence[Word]) -> Iterator[tuple[int, float]]:
    """Where each request ends, with the chance that one does end about there.

    A word such as "and" may go with either request, so the chances of all places between two amounts or times add up.
    """
    start = 0
    while start < len(words):
        best, unbroken, passed = {}, 1.0, 0.0
        for at in (at for at in range(start + 1, len(words)) if may_start(words, at)):
            if words[at - 1].is_amount or words[at - 1].is_time or (best and at - max(best) > _NEAR):
                if unbroken < 0.5:
                    break
                best, unbroken, passed = {}, 1.0, max(passed, 1 - unbroken)
            best[at] = scorers()["split"].chances(split_features(words, start, at))["new"]
            unbroken *= 1 - best[at]
            if best[at] > 0.5:
                break
        start = max(best, key=best.__getitem__) if unbroken < 0.5 else len(words)
        start = _at_comma(words, start)
        yield start, min(1 - passed, max(unbroken, 1 - unbroken))


def _at_comma(words: Sequence[Word], cut: int) -> int:
    """A cut with no pause moves on to a comma that follows closely, unless a value stands before that."""
    for at in range(cut, min(cut + _NEAR + 1, len(words))):
        if words[at].clause.pause:
            return at if words[at].clause.pause >= Pause.COMMA else cut
        if words[at].kind or "cues.firm_joiner" in words[at].traits:
            break
    return cut
