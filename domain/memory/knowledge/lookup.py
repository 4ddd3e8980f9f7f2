"""Finding the passages of one knowledge base that answer a question."""

from pydantic import BaseModel, Field
from sqlalchemy import select

from ...core.unit_of_work import UnitOfWork
from ..search.meaning import ASKED_FOR, Effort, Meaning
from ..search.query import Query
from ..search.texts import Texts, scaled
from .bases import named
from .passages import Passage
from .tables import documents, passages, sources

POOL = 50
_MEANING = 0.7  # What the nearest passage gains, where the best by keywords has 1.
_LEAST_COVERAGE = 0.34
_LEAST_SHARE_OF_BEST = 0.5


class Found(BaseModel, frozen=True):
    file: str
    place: str
    text: str
    coverage: float = Field(exclude=True)


def texts_of(unit: UnitOfWork, base: str = "") -> Texts:
    """Of one base, or of them all."""
    held = select(sources.c.uid).where(sources.c.user_id == unit.user.id, *([named(base)] if base else []))
    files = select(documents.c.id).where(documents.c.user_id == unit.user.id, documents.c.source_uid.in_(held))
    return Texts(unit, passages, passages.c.document_id.in_(files))


def look_up(
    unit: UnitOfWork, meaning: Meaning | None, base: str, question: str, limit: int, effort: Effort = ASKED_FOR
) -> list[Found]:
    """The best first; none where no passage has a fair share of the question's words, or is near it in meaning."""
    query, texts = Query(question), texts_of(unit, base)
    if not query.words:
        return []
    weights, threshold = texts.weigh(query.terms), meaning.threshold if meaning else 1
    pool = max(POOL, limit)
    similarity = meaning.nearest(texts, question, pool, effort) if meaning else {}
    reading = select(passages, documents.c.name).join_from(passages, documents)
    rows = unit.connection.execute(reading.where(passages.c.id.in_([*texts.best(weights, pool), *similarity]))).all()

    coverage, by_words = {r.id: query.coverage(r.terms) for r in rows}, {r.id: weights.score(r.terms) for r in rows}
    most, near = max(by_words.values(), default=0) or 1, scaled(similarity)
    scores = {
        row.id: by_words[row.id] / most + _MEANING * near.get(row.id, 0)
        for row in rows
        if (coverage[row.id] >= _LEAST_COVERAGE and query.is_met_by(row.terms))
        or similarity.get(row.id, 0) >= threshold
    }
    least = _LEAST_SHARE_OF_BEST * max(scores.values(), default=0)
    found: dict[str, Found] = {}
    for row in sorted((r for r in rows if scores.get(r.id, -1) >= least), key=lambda r: (-scores[r.id], r.id)):
        place = Passage(**row._mapping).place(unit.voice)
        found.setdefault(row.content, Found(file=row.name, place=place, text=row.content, coverage=coverage[row.id]))
    return list(found.values())[:limit]
