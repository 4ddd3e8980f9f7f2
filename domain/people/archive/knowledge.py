"""The knowledge bases' part of an archive. It holds the passages, since the files may not be where it is imported."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork
from ...memory.knowledge.bases import Bases
from ...memory.knowledge.passages import Passage
from ...memory.knowledge.tables import Source
from .rows import Importer, Rows, Saved, Short, written

Path = Annotated[Storable, Field(max_length=4096)]


class SavedSource(Saved):
    base: Annotated[Short, Field(min_length=1)]
    path: Path
    files: dict[Path, Rows[Passage]] = Field(default={})


class KnowledgeSection(BaseModel):
    knowledge: Rows[SavedSource] = []


def export(unit: UnitOfWork) -> dict[str, Any]:
    bases = Bases(unit)

    def saved(source: Source) -> dict[str, Any]:
        files = {name: [each.model_dump() for each in cut] for name, cut in bases.read(source).items()}
        return written(unit, source, "base", "path", files=files)

    return {"knowledge": [saved(source) for source in bases.sources()]}


def restore(importer: Importer, part: KnowledgeSection) -> None:
    bases = Bases(importer.unit)
    known = {(each.base.lower(), each.path) for each in bases.sources()}

    def columns(saved: SavedSource) -> dict[str, Any] | None:
        return None if (saved.base.lower(), saved.path) in known else {"base": saved.base, "path": saved.path}

    for source, saved in importer.add(Source, part.knowledge, columns):
        for name, cut in saved.files.items():
            bases.index(source, name, "", cut)
