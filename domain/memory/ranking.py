"""Putting candidate memories in order, by their words, their meaning, their time and what was said around them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import log1p

from ...language.keywords import asks_when, tells_when
from .search.texts import Weights, scaled

REACH = 2
"""How many memories to either side are context, if they were told in the same sitting."""
_SITTING = timedelta(minutes=30)
# The share of a term that a memory gets from a neighbour: "he plays the cello as well" is about the sister before it.
_FROM_NEIGHBOUR, _FROM_QUESTION = 0.5, 0.8

# What each signal adds, where the best match by keywords has 1.
_MEANING = 0.4
_SAME_SITTING = 0.25
_IN_PERIOD = 0.6
_ABOUT_WHO_WAS_ASKED = 0.35
_DATED, _DATED_WHEN_ASKED = 0.15, 0.35
_SAYS_MORE = 0.1
_ONLY_ASKS = -0.1
_IMPORTANCE = 0.02


@dataclass(frozen=True)
class Candidate:
    id: int
    content: str
    terms: list[str]
    created_at: datetime
    importance: int
    confidence: float

    def is_beside(self, other: "Candidate") -> bool:
        return abs(self.created_at - other.created_at) <= _SITTING

    @property
    def asks(self) -> bool:
        return self.content.rstrip().endswith(("?", "？"))


@dataclass(frozen=True)
class Ranking:
    question: str
    weights: Weights
    similarity: Mapping[int, float]
    periods: Sequence[tuple[datetime, datetime]]

    def scores(self, candidates: Mapping[int, Candidate]) -> dict[int, float]:
        strengths = {number: self.weights.strengths(each.terms) for number, each in candidates.items()}
        by_words = {number: self._by_words(each, candidates, strengths) for number, each in candidates.items()}
        most = max(by_words.values(), default=0) or 1
        near = scaled(self.similarity)
        relevance = {number: by_words[number] / most + _MEANING * near.get(number, 0) for number in candidates}
        dated = _DATED_WHEN_ASKED if asks_when(self.question) else _DATED
        return {
            each.id: relevance[each.id] + _SAME_SITTING * best + self._on_its_own(each, dated)
            for sitting in _sittings(candidates)
            for best in [max(relevance[each.id] for each in sitting)]
            for each in sitting
        }

    def is_in_period(self, candidate: Candidate) -> bool:
        return any(start <= candidate.created_at < end for start, end in self.periods)

    def _by_words(
        self, own: Candidate, candidates: Mapping[int, Candidate], strengths: Mapping[int, dict[str, float]]
    ) -> float:
        held = dict(strengths[own.id])
        for number in range(own.id - REACH, own.id + REACH + 1):
            if (other := candidates.get(number)) and other.is_beside(own):
                share = _FROM_QUESTION if number == own.id - 1 and other.asks else _FROM_NEIGHBOUR
                held |= {term: share * s for term, s in strengths[number].items() if share * s > held.get(term, 0)}
        return sum(self.weights.rarity[term] * strength for term, strength in held.items())

    def _on_its_own(self, each: Candidate, dated: float) -> float:
        # A sentence opens with whom or what it is about.
        about = bool(each.terms) and each.terms[0] in self.weights.rarity
        return (
            _IN_PERIOD * self.is_in_period(each)
            + _ABOUT_WHO_WAS_ASKED * about
            + dated * tells_when(each.terms)
            + _SAYS_MORE * log1p(min(len(each.terms), 30))
            + _ONLY_ASKS * each.asks
            + _IMPORTANCE * each.importance * each.confidence
        )


def _sittings(candidates: Mapping[int, Candidate]) -> list[list[Candidate]]:
    sittings: list[list[Candidate]] = []
    for each in sorted(candidates.values(), key=lambda each: each.created_at):
        if sittings and each.is_beside(sittings[-1][-1]):
            sittings[-1].append(each)
        else:
            sittings.append([each])
    return sittings
