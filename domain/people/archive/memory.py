"""Memory's part of an archive."""

from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field

from ....language.facts import Fact as StatedFact
from ....language.facts import Type
from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork
from ...memory import Memories
from ...memory.learning.consent import allow_learning, may_learn
from ...memory.memory import MAX_CONTENT, Memory, Origin, Status
from ...memory.search.query import digest_of
from ...memory.wordings import MAX_WORDING, Wording, act_of
from .rows import Importer, Moment, Rows, Saved, every, local, written

Words = Annotated[Storable, Field(max_length=MAX_CONTENT)]
Key = Annotated[Storable, Field(max_length=300)]


class SavedFact(StatedFact, frozen=True):
    subject: Key
    relation: Key
    object: Key
    value: Words


class SavedMemory(Saved):
    content: Annotated[Words, Field(min_length=1)]
    status: Status = "current"
    type: Type | None = None
    importance: Annotated[int, Field(ge=1, le=5)] | None = None
    confidence: Annotated[float, Field(ge=0, le=1)] = 1
    origin: Origin = "imported"
    source: Words = ""
    held_from: Moment | None = None
    expires_at: Moment | None = None
    replaced_at: Moment | None = None
    replaced_by: UUID | None = None
    facts: Annotated[list[SavedFact], Field(max_length=1000)] | None = None


class SavedWording(Saved):
    wording: Annotated[Storable, Field(min_length=1, max_length=MAX_WORDING)]
    act: Literal["expense", "income", "refund", "transfer", "remind"]


class MemorySection(BaseModel):
    wordings: Rows[SavedWording] = []
    memories: Rows[SavedMemory] = []
    learning: bool = True


def export(unit: UnitOfWork) -> dict[str, Any]:
    def saved(memory: Memory) -> dict[str, Any]:
        times = {name: getattr(memory, name) for name in ("held_from", "expires_at", "replaced_at")}
        return written(
            unit,
            memory,
            *("content", "type", "key", "importance", "confidence", "origin"),
            status=memory.status(unit.moment),
            source=memory.source,
            replaced_by=memory.replaced_by and str(memory.replaced_by),
            facts=[fact.model_dump(exclude_defaults=True) for fact in memory.facts],
            **{name: moment and local(unit, moment) for name, moment in times.items()},
        )

    return {
        "memories": [saved(memory) for memory in every(unit, Memory)],
        "learning": may_learn(unit),
        "wordings": [
            written(unit, each, "wording", act=act) for each in every(unit, Wording) if (act := act_of(unit, each))
        ],
    }


def restore(importer: Importer, part: MemorySection) -> None:
    unit, memories = importer.unit, Memories(importer.unit)
    known = {digest_of(each.content) for each in memories.recent(None)}

    def columns(saved: SavedMemory) -> dict[str, Any] | None:
        if saved.status == "current" and digest_of(saved.content) in known:
            return None
        statement, said = memories.read(saved.content), saved.created_at or unit.moment
        facts = statement.facts if saved.facts is None else saved.facts
        row = memories.row(saved.content, statement, facts, saved.type, source=saved.source)
        return row | {
            "importance": saved.importance or row["importance"],
            "confidence": saved.confidence,
            "origin": saved.origin,
            "held_from": saved.held_from or said,
            "expires_at": saved.expires_at or (said if saved.status == "expired" else None),
            "replaced_at": saved.replaced_at or (said if saved.status == "replaced" else None),
            "replaced_by": saved.replaced_by,
        }

    importer.add(Memory, part.memories, columns)
    importer.add(Wording, part.wordings, lambda saved: {"wording": saved.wording, "act": saved.act, "example": ""})
    if not part.learning:
        allow_learning(unit, False)
