"""Memory's part of an archive."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from ..memory.memories import MAX_CONTENT, Memory, indexed
from ..text import Storable
from ..unit import Unit
from .rows import Importer, Saved, every, written


class SavedMemory(Saved):
    content: Annotated[Storable, Field(min_length=1, max_length=MAX_CONTENT)]
    status: Literal["current"] = "current"


class Part(BaseModel):
    memories: list[SavedMemory] = []


def export(unit: Unit) -> dict[str, Any]:
    return {"memories": [written(unit, memory, "content", status="current") for memory in every(unit, Memory)]}


def restore(importer: Importer, part: Part) -> None:
    known = {memory.content for memory in every(importer.unit, Memory)}
    importer.add(Memory, part.memories, lambda saved: None if saved.content in known else indexed(saved.content))
