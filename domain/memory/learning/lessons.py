"""Checking what a model says that it learned, and keeping what passes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BaseModel, Field
from sqlalchemy import update

from ....language.facts import Type, fact_of, holds_secret, is_allergy, is_supposed
from ....language.normalise import fold
from ...core.journal import Change, Journal, R
from ...core.refusals import Refusal
from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork
from .. import Memories, Memory
from ..contradictions import Contradictions
from ..memory import is_current, memories
from ..mentions import mention
from ..search.query import Query, plain_terms
from .backlog import Message

LEAST_CONFIDENCE, MOST_CONFIDENCE = 0.6, 0.9
_LEAST_GROUNDED = 0.6

Short = Annotated[Storable, Field(max_length=200)]


class Lesson(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    message: int
    quote: Annotated[Storable, Field(min_length=2, max_length=500)]
    content: Annotated[Short, Field(min_length=2)]
    type: Type = "fact"
    confidence: Annotated[float, Field(ge=0, le=1)] = 0.7
    until: Short = ""
    replaces: Annotated[int, Field(ge=0, lt=2**31)] = 0
    subject: Short = ""
    relation: Short = ""
    object: Short = ""

    def rests_on(self, words: str) -> bool:
        """Whether the user really said it, and meant it."""
        quoted = " ".join(fold(self.quote).split()) in " ".join(fold(words).split())
        grounded = Query(self.content).coverage(plain_terms(words)) >= _LEAST_GROUNDED
        return quoted and grounded and not is_supposed(self.quote) and not holds_secret(self.content)


class _Unrecorded(Journal):
    """Learning is no turn of the user's, so "undo" must pass over it and still revert what they last did."""

    add = Journal._add_in_steps

    def change(self, record: R, **values: Any) -> R:
        statement = update(record.table).where(self._rows(record.table, [record.id])).values(**values)
        [changed] = self._records(type(record), statement.returning(record.table))
        self.changes.append(Change.between(record, changed))
        return changed

    def _note(self, *_: Any, **__: Any) -> None:
        pass


def absorb(unit: UnitOfWork, message: Message, lessons: Sequence[Lesson]) -> None:
    """Times are read as of when the message was sent."""
    then = replace(unit, moment=message.said_at)
    then.journal = _Unrecorded(unit.connection, unit.user.id, unit.batch, message.said_at)
    sound = (each for each in lessons if each.confidence >= LEAST_CONFIDENCE and each.rests_on(message.words))
    if learned := [memory for lesson in sound if (memory := _keep(then, lesson, message))]:
        mention(unit, message.turn_id, learned)


def _keep(unit: UnitOfWork, lesson: Lesson, message: Message) -> Memory | None:
    store = Memories(unit)
    statement = store.read(lesson.content)
    facts, triple = statement.facts, (lesson.subject, lesson.relation, lesson.object)
    if not facts and all(triple) and fold(lesson.object) in fold(message.words):
        facts = fact_of(*triple)
    expires_at = statement.until
    if lesson.until and not is_allergy(lesson.content):
        with suppress(Refusal):
            expires_at = store.end(lesson.until)
        if expires_at is None:
            return None  # It was to pass, and would otherwise be kept for good.

    clashes = Contradictions(unit, facts, passing=expires_at is not None, content=lesson.content)
    named = unit.newest(Memory, memories.c.id == lesson.replaces, is_current(unit.moment), limit=1)
    outdated = list({each.id: each for each in (*clashes.contradicted, *(() if expires_at else named))}.values())
    if clashes.repeated() or clashes.agreeing or any(_outranks(each, message) for each in outdated):
        return None
    row = store.row(lesson.content, statement, [*clashes.carried(), *facts], lesson.type, expires_at, lesson.quote)
    guess = {"origin": "learned", "confidence": min(lesson.confidence, MOST_CONFIDENCE)}
    [memory] = unit.journal.add(Memory, [row | guess])
    store.retire(outdated, clashes, by=memory)
    return memory


def _outranks(known: Memory, message: Message) -> bool:
    """A guess lifts no constraint that the user stated, and undoes nothing that they said later."""
    return known.created_at > message.said_at or (known.type == "constraint" and known.origin != "learned")
