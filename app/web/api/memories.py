"""What Daykeeper knows about the user, where each thing came from, and what it replaced."""

from datetime import datetime
from typing import Annotated, Literal, Self

from fastapi import APIRouter, Query
from pydantic import Field
from sqlalchemy import ColumnElement, func

from ....domain.core.unit_of_work import UnitOfWork
from ....domain.memory.memory import Memory, Origin, Status, is_current, memories
from ....domain.memory.recall import Recall
from ....domain.memory.rivals import rivals_of
from ....language.facts import Type
from ..dependencies import Keeper, Visitor
from ..paging import Page, Paging
from ..rows import Body, Phrase, Row, RowId, get_row
from ..writes import Receipt, Writer, Written, done

router = APIRouter(prefix="/memories", tags=["Memory"])

MOST_HISTORY = 50
MOST_RANKED = 1000
"""The same for every page, so that the order is too. Memories that hold the very text follow, however many."""


class MemoryRow(Row):
    content: str
    type: Type
    importance: int
    status: Status
    origin: Origin
    confidence: float
    source: str = Field(description="The message, or the name of the file, that it came from.")
    held_from: datetime
    expires_at: datetime | None
    replaced_at: datetime | None

    @classmethod
    def of(cls, unit: UnitOfWork, record: Memory) -> Self:
        return cls(**dict(record), status=record.status(unit.moment))


class MemoryStory(MemoryRow):
    provenance: str = Field(description="Where it came from, in words.")
    earlier: list[MemoryRow] = Field(description="What it replaced, and what those did, the latest first.")
    successor: MemoryRow | None
    rivals: list[MemoryRow] = Field(description="Older current ones that may be about the same thing.")


class NewMemory(Body):
    content: str
    type: Type | None = None
    importance: int | None = Field(default=None, ge=1, le=5)
    until: str = Field(default="", description="For something passing: a date, or a length of time.")
    replaces: int | None = Field(default=None, description="The id of a memory that it makes untrue.")


class MemoryChange(Body):
    content: str = ""
    type: Type | None = None
    importance: int | None = Field(default=None, ge=1, le=5)
    until: str = Field(default="", description='A date, a length of time, or "never".')


@router.get("")
def list_memories(
    keeper: Keeper,
    visitor: Visitor,
    paging: Paging,
    q: Annotated[Phrase, Query(description="Words or a question. The best match is then first.")] = "",
    status: Literal["current", "past"] = "current",
    type: Type | None = None,
    origin: Origin | None = None,
) -> Page[MemoryRow]:
    """The latest first."""
    q, limit = q.strip(), paging.limit
    # By the tool, which also searches by meaning.
    hits = (
        done(keeper.call(visitor.context, "memory_search", query=q, limit=MOST_RANKED)).data
        if q and status != "past"
        else []
    )
    with keeper.unit(visitor.context) as unit:
        current = is_current(unit.moment)
        where = [current if status == "current" else ~current]
        where += [memories.c.type == type] if type else []
        where += [memories.c.origin == origin] if origin else []
        if q:
            past = Recall(unit, past=True).search(q, MOST_RANKED) if status == "past" else []
            ranked = [each["id"] for each in hits] + [hit.memory.id for hit in past]
            return paging.cut([MemoryRow.of(unit, each) for each in _matches(unit, q, ranked, where, paging.reach)])
        where += [memories.c.id < after] if (after := paging.after(int)) is not None else []
        found = unit.newest(Memory, *where, limit=limit + 1)
        return paging.page([MemoryRow.of(unit, each) for each in found], key=lambda row: row.id)


@router.post("", status_code=201)
def add_memory(memory: NewMemory, writer: Writer) -> Written[MemoryRow]:
    """It is stored word for word, and replaces what it contradicts."""
    return writer.written(writer.write("memory_save", memory.model_dump()), Memory, MemoryRow.of)


@router.get("/{id}")
def get_memory(id: RowId, keeper: Keeper, visitor: Visitor) -> MemoryStory:
    with keeper.unit(visitor.context) as unit:
        memory = get_row(unit, Memory, id)
        later = unit.newest(Memory, memories.c.uid == memory.replaced_by, limit=1) if memory.replaced_by else []
        rivals = rivals_of(unit, memory) if memory.status(unit.moment) == "current" else []
        return MemoryStory(
            **dict(MemoryRow.of(unit, memory)),
            provenance=memory.provenance(unit.voice),
            earlier=[MemoryRow.of(unit, each) for each in _earlier(unit, memory)],
            successor=MemoryRow.of(unit, later[0]) if later else None,
            rivals=[MemoryRow.of(unit, each) for each in rivals if each.id < id],
        )


@router.patch("/{id}")
def change_memory(id: RowId, change: MemoryChange, writer: Writer) -> Written[MemoryRow]:
    """For what was never right. It leaves no history: for what has changed, add a memory that `replaces` it."""
    return writer.written(writer.change(Memory, id, "memory_update", change.model_dump()), Memory, MemoryRow.of)


@router.delete("/{id}")
def forget_memory(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(Memory, id, "memory_delete"))


def _matches(unit: UnitOfWork, q: str, ranked: list[int], where: list[ColumnElement[bool]], limit: int) -> list[Memory]:
    """The ranked ones, and then any that hold the text, since a word that is half typed ranks nothing."""
    best = sorted(unit.newest(Memory, *where, memories.c.id.in_(ranked), limit=None), key=lambda m: ranked.index(m.id))
    holding = func.strpos(func.lower(memories.c.content), func.lower(q)) > 0
    return [*best, *unit.newest(Memory, *where, holding, memories.c.id.not_in(ranked), limit=limit)][:limit]


def _earlier(unit: UnitOfWork, memory: Memory) -> list[Memory]:
    found, latest = [], [memory]
    while latest and len(found) < MOST_HISTORY:
        latest = unit.newest(Memory, memories.c.replaced_by.in_([each.uid for each in latest]), limit=MOST_HISTORY)
        found += latest
    return found[:MOST_HISTORY]
