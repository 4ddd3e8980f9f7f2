"""Looking for a question's answer wherever the user may have kept it: in memories, notes and documents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from ..conversation.notes import Notes
from ..core.text import shortened, without_marks
from ..core.unit_of_work import UnitOfWork
from .knowledge.bases import Bases
from .knowledge.lookup import look_up
from .recall import Hit, Recall
from .search.meaning import ASKED_FOR, Effort, Meaning
from .search.query import Query, plain_terms

_SENTENCE_END = re.compile(r"\n+|(?<=[。！？])|(?<=\w{4}[.!?]) +")
_LONGEST_EXCERPT = 400
_MOST_NOTES = 30


class Excerpt(BaseModel, frozen=True):
    """A part of a note or of a document."""

    content: str
    source: str
    is_document: bool = Field(exclude=True)
    fits: bool = Field(exclude=True)
    coverage: float = Field(exclude=True)


@dataclass(frozen=True)
class Answers:
    hits: Sequence[Hit]
    excerpts: Sequence[Excerpt] = ()

    @property
    def fit(self) -> bool:
        return any(each.fits for each in (*self.hits, *self.excerpts))


def find_answers(
    unit: UnitOfWork,
    meaning: Meaning | None,
    question: str,
    bases: Sequence[str] | None,
    limit: int,
    effort: Effort = ASKED_FOR,
) -> Answers:
    """Up to `limit` memories and as many excerpts. `bases` are the knowledge bases to search, or None for all."""
    query, hits = Query(question), Recall(unit, meaning).search(question, limit, effort)
    if not query.words:
        return Answers(hits)
    found = [*_in_notes(unit, query), *_in_documents(unit, meaning, query, bases, limit, effort)]
    remembered = (query.coverage(plain_terms(hit.memory.content)) for hit in hits if hit.fits)
    least = 0.8 * max((*remembered, *(each.coverage for each in found)), default=0)
    found = [each.model_copy(update={"fits": each.fits and each.coverage >= least}) for each in found]
    return Answers(hits, sorted(found, key=lambda each: (not each.fits, -each.coverage))[:limit])


def _in_notes(unit: UnitOfWork, query: Query) -> Iterator[Excerpt]:
    """Each note's best sentence, with the next if it only heads that. The title counts for all of them."""
    for note, text in Notes(unit).holding(sorted(query.words), _MOST_NOTES):
        sentences, title = [each for each in _SENTENCE_END.split(text) if each.strip()], plain_terms(note.title)
        terms = [plain_terms(each) for each in sentences]
        at = max(range(len(terms)), key=lambda n: (query.coverage(title + terms[n]), query.coverage(terms[n])))
        if (coverage := query.coverage(title + terms[at])) >= 0.5 and query.is_met_by(title + terms[at]):
            is_heading = sentences[at].startswith("#") or Query(sentences[at]).words <= query.words
            content = shortened(without_marks(" ".join(sentences[at : at + 1 + is_heading])), _LONGEST_EXCERPT)
            source = unit.voice.say("memory.note", id=note.id, title=note.title)
            yield Excerpt(content=content, source=source, is_document=False, fits=coverage > 0.5, coverage=coverage)


def _in_documents(
    unit: UnitOfWork, meaning: Meaning | None, query: Query, bases: Sequence[str] | None, limit: int, effort: Effort
) -> Iterator[Excerpt]:
    everything = [""] if bases is None and Bases(unit).sources() else []
    for base in dict.fromkeys(bases or everything):
        for each in look_up(unit, meaning, base, query.text, limit, effort):
            source, fits = f"{each.file} · {each.place}", each.coverage > 0.5
            yield Excerpt(content=each.text, source=source, is_document=True, fits=fits, coverage=each.coverage)
