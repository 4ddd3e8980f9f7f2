"""Some of a user's texts, ranked by BM25 inside Postgres."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from math import log
from operator import add
from typing import Any

from sqlalchemy import ColumnElement, Float, Table, Text, cast, func, literal, select

from ...core.unit_of_work import UnitOfWork

_SATURATION = 1.2  # BM25's k1.
_LENGTH_WEIGHT = 0.3  # BM25's b. Lower than is usual, since a longer note says more and is not just wordier.


@dataclass(frozen=True)
class Weights:
    rarity: dict[str, float]
    """Only the terms that some text has."""
    usual_length: float

    def strength(self, count: Any, length: Any) -> Any:
        """From 0 to 1, for a term that a text has `count` times. It takes numbers or SQL expressions."""
        return count / (count + _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * length / self.usual_length))

    def strengths(self, terms: Sequence[str]) -> dict[str, float]:
        return {term: self.strength(terms.count(term), len(terms)) for term in self.rarity if term in terms}

    def score(self, terms: Sequence[str]) -> float:
        return sum(self.rarity[term] * strength for term, strength in self.strengths(terms).items())


@dataclass(frozen=True)
class Texts:
    """`table` has the columns user_id, id, content, terms and digest."""

    unit: UnitOfWork
    table: Table
    where: ColumnElement[bool]

    @property
    def scope(self) -> ColumnElement[bool]:
        return (self.table.c.user_id == self.unit.user.id) & self.where

    def weigh(self, wanted: Sequence[str]) -> Weights:
        terms = self.table.c.terms
        holders = (func.count().filter(terms.any_() == term) for term in wanted)
        counting = select(func.count(), func.avg(func.cardinality(terms)), *holders).where(self.scope)
        total, length, *held = list(self.unit.connection.execute(counting).one())
        rarity = {term: log(1 + (total - n + 0.5) / (n + 0.5)) for term, n in zip(wanted, held, strict=True) if n}
        return Weights(rarity, float(length or 1))

    def best(self, weights: Weights, limit: int, *where: ColumnElement[bool]) -> list[int]:
        """The ids of the texts with any of the terms: the best first and, among equals, the newest."""
        if not weights.rarity:
            return []
        terms, number = self.table.c.terms, self.table.c.id
        length = cast(func.cardinality(terms), Float)
        counts = {term: func.cardinality(func.array_positions(terms, literal(term, Text))) for term in weights.rarity}
        score = reduce(
            add, (weights.strength(counts[term], length) * rarity for term, rarity in weights.rarity.items())
        )
        ranking = select(number).where(self.scope, terms.overlap(list(weights.rarity)), *where)
        return list(self.unit.connection.scalars(ranking.order_by(score.desc(), number.desc()).limit(limit)))


def scaled(scores: Mapping[int, float]) -> dict[int, float]:
    """From 0 for the worst to 1 for the best, so that scores of different kinds can be added."""
    least, most = min(scores.values(), default=0), max(scores.values(), default=0)
    return {number: (score - least) / (most - least) if most > least else 1 for number, score in scores.items()}
