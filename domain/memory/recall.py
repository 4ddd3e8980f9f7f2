"""Finding the memories that answer a question, and those that a model is told of without asking."""

from dataclasses import dataclass, fields
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Integer, any_, literal, or_, select
from sqlalchemy.dialects.postgresql import ARRAY

from ...language import Direction, read_time, scan
from ..core.unit_of_work import UnitOfWork
from .memory import Memory, is_current, memories
from .ranking import REACH, Candidate, Ranking
from .relations import Relations
from .rivals import rivals_of
from .search.meaning import ASKED_FOR, IN_PASSING, Effort, Meaning
from .search.query import Query
from .search.texts import Texts

POOL = 150
"""How many candidates each way of searching puts forward, at the least."""
_WITH_CONTEXT = 40
_WITH_RIVALS = 3
_TOLD_WITHIN = timedelta(days=7)  # What happened on a day is often told some days after it.
_CLEARLY_NEAR = 0.25  # Above the threshold.


@dataclass(frozen=True)
class Hit:
    memory: Memory
    fits: bool
    """It accounts for the question about as well as any does, and is not just the nearest thing."""
    is_older: bool = False
    """A newer memory, just before it, may be about the same thing."""


@dataclass(frozen=True)
class Recall:
    unit: UnitOfWork
    meaning: Meaning | None = None
    past: bool = False
    """Look among the replaced and the expired instead."""

    def search(self, question: str, limit: int, effort: Effort = ASKED_FOR) -> list[Hit]:
        """What the relations answer, then the best matches. A memory that has nothing to do with it is left out."""
        query = Query(question)
        paths = Relations(self.unit, past=self.past).answer(query)
        answers = {memory.id: memory for path in paths for memory in path.memories}
        ranked = {number: fits for number, fits in self._ranked(query, limit, effort).items() if number not in answers}
        found = self.unit.newest(Memory, _among(list(ranked)[:limit]), limit=None) if ranked else []
        places = {number: place for place, number in enumerate(ranked)}
        # Once the relations have answered, a plain fact that they passed over is about someone else.
        others = [Hit(each, ranked[each.id] and not (paths and each.facts)) for each in found]
        others.sort(key=lambda hit: places[hit.memory.id])
        return self._with_rivals([*(Hit(each, True) for each in answers.values()), *others])[:limit]

    def latest(self, limit: int) -> list[Memory]:
        return self.unit.newest(Memory, self._texts.where, limit=limit)

    def has(self, words: str) -> bool:
        query = Query(words)
        sharing = select(memories.c.terms).where(self._texts.scope, memories.c.terms.overlap(query.terms))
        return any(
            map(query.is_met_by, self.unit.connection.scalars(sharing.order_by(memories.c.id.desc()).limit(POOL)))
        )

    @property
    def _texts(self) -> Texts:
        current = is_current(self.unit.moment)
        return Texts(self.unit, memories, ~current if self.past else current)

    def _with_rivals(self, hits: list[Hit]) -> list[Hit]:
        """Each of the best beside the memories that may be about the same thing, the newer first."""
        placed: dict[int, Hit] = {}
        for place, hit in enumerate(hits):
            rivals = rivals_of(self.unit, hit.memory) if place < _WITH_RIVALS and not self.past else []
            for age, each in enumerate(sorted([hit.memory, *rivals], key=lambda each: -each.id)):
                placed.setdefault(each.id, Hit(each, hit.fits, is_older=age > 0))
        return list(placed.values())

    def _ranked(self, query: Query, limit: int, effort: Effort) -> dict[int, bool]:
        """Ids in their order, each with whether it fits."""
        texts, pool, meaning = self._texts, max(POOL, limit), self.meaning if query.words else None
        similarity = meaning.nearest(texts, query.text, pool, effort) if meaning else {}
        ranking = Ranking(query.text, texts.weigh(query.terms), similarity, self._periods(query.text))
        candidates = self._candidates(ranking, pool)
        scores, threshold = ranking.scores(candidates), meaning.threshold if meaning else 1

        def is_relevant(each: Candidate) -> bool:
            before = candidates.get(each.id - 1)
            replies = bool(before and before.asks and before.is_beside(each) and query.is_met_by(before.terms))
            return query.is_met_by(each.terms) or similarity.get(each.id, 0) >= threshold or replies

        relevant = sorted(filter(is_relevant, candidates.values()), key=lambda c: (scores[c.id], c.id), reverse=True)
        coverage = {each.id: query.coverage(each.terms) for each in relevant}
        most = max(coverage.values(), default=0)
        near = max(threshold + _CLEARLY_NEAR, max(similarity.values(), default=0) - 0.05)
        return {
            number: (share > 0.5 and share >= 0.8 * most) or (most < 1 and similarity.get(number, 0) >= near)
            for number, share in coverage.items()
        }

    def _candidates(self, ranking: Ranking, pool: int) -> dict[int, Candidate]:
        texts, told = self._texts, memories.c.created_at
        lists = [texts.best(ranking.weights, pool), list(ranking.similarity)]
        if ranking.periods:
            within = or_(*((told >= start) & (told < end) for start, end in ranking.periods))
            lists.append(texts.best(ranking.weights, pool, within))
        around = {n + step for each in lists for n in each[:_WITH_CONTEXT] for step in range(-REACH, REACH + 1)}
        if not around:
            return {}
        reading = select(*(memories.c[field.name] for field in fields(Candidate)))
        rows = self.unit.connection.execute(reading.where(texts.scope, _among(list(around.union(*lists)))))
        return {row.id: Candidate(*row) for row in rows}

    def _periods(self, question: str) -> list[tuple[datetime, datetime]]:
        now, region = self.unit.now, self.unit.voice.region
        spans = (span for span in scan(question[:400], now, region) if span.kind == "time")
        times = filter(None, (read_time(span.text, now, Direction.BACKWARD, region) for span in spans))
        return [(when.start, min(when.end, now) + _TOLD_WITHIN) for when in times if when.has_day]


def _among(ids: list[int]) -> ColumnElement[bool]:
    return memories.c.id == any_(literal(ids, ARRAY(Integer)))


MOST_RELEVANT = 3
_MOST_CONSTRAINTS = 50


def constraints(unit: UnitOfWork) -> list[Memory]:
    """The most important first, and of those the surest and newest."""
    order = [memories.c.importance.desc(), memories.c.confidence.desc(), memories.c.id.desc()]
    held = (memories.c.type == "constraint", is_current(unit.moment))
    return unit.find(Memory, *held, order=order, limit=_MOST_CONSTRAINTS)


def relevant(unit: UnitOfWork, meaning: Meaning | None, request: str) -> list[Memory]:
    if not unit.newest(Memory, limit=1):
        return []
    return [hit.memory for hit in Recall(unit, meaning).search(request, MOST_RELEVANT, IN_PASSING)]
