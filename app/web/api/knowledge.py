"""Knowledge bases. A document arrives as the request's body: no route here takes a path."""

from itertools import groupby
from typing import Annotated, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ....adapters.documents import Unreadable, read_document
from ....domain.core.refusals import Refusal
from ....domain.core.text import Storable
from ....domain.core.unit_of_work import UnitOfWork
from ....domain.memory.knowledge.bases import Bases
from ....domain.memory.knowledge.passages import cut
from ....domain.memory.knowledge.tables import Source
from ....tools.memory.knowledge import search_tool
from ...files.documents import MAX_MEGABYTES
from ..bodies import accepts
from ..dependencies import Keeper, Visitor
from ..paging import Page, Paging
from ..rows import Phrase, Row, RowId
from ..transfers import FILE_BODY, Upload
from ..writes import Receipt, Writer, Written, done
from .memories import MOST_RANKED

router = APIRouter(prefix="/knowledge", tags=["Memory"])

BaseName = Annotated[Storable, Query(min_length=1, max_length=60, description="The knowledge base's name.")]


class SourceRow(Row):
    base: str
    name: str
    watched: bool = Field(description="It was added on the server's command line, and follows the files there.")
    files: int
    passages: int
    problems: dict[str, str] = Field(description="Why a file could not be read, by its name.")

    @classmethod
    def of(cls, unit: UnitOfWork, record: Source) -> Self:
        held = Bases(unit).contents(record)
        problems = {name: unit.voice.say(f"knowledge.problems.{why}") for name, why in held.problems.items()}
        return cls(**dict(record), name=record.path, files=held.files, passages=held.passages, problems=problems)


class KnowledgeBase(BaseModel):
    name: str
    sources: list[SourceRow]


class KnowledgeBases(BaseModel):
    items: list[KnowledgeBase]


class FoundPassage(BaseModel):
    file: str
    place: str
    text: str


@router.get("/bases")
def list_knowledge_bases(keeper: Keeper, visitor: Visitor) -> KnowledgeBases:
    with keeper.unit(visitor.context) as unit:
        rows = sorted((SourceRow.of(unit, each) for each in Bases(unit).sources()), key=lambda row: row.base.lower())
    groups = (list(group) for _, group in groupby(rows, key=lambda row: row.base.lower()))
    return KnowledgeBases(items=[KnowledgeBase(name=group[0].base, sources=group) for group in groups])


@router.delete("/bases")
def remove_knowledge_base(base: BaseName, writer: Writer) -> Receipt:
    """With several sources in it, this is a proposal."""
    return Receipt.of(writer.write("knowledge_remove", {"name": base}))


@router.post("/sources", status_code=201, openapi_extra=FILE_BODY)
@accepts(megabytes=MAX_MEGABYTES)
def upload_document(base: BaseName, file: Upload, writer: Writer, visitor: Visitor) -> Written[SourceRow]:
    """Markdown, text, PDF or Word. The base is made if it is new, and a document of the same name is replaced."""
    try:
        passages = cut(read_document(file.name, file.content))
    except Unreadable as error:
        reason = visitor.voice.say(f"knowledge.problems.{error.problem}")
        raise Refusal("knowledge.unreadable", name=file.name, reason=reason) from None
    outcome = writer.write("knowledge_upload", {"name": base, "file": file.name, "passages": passages})
    return writer.written(outcome, Source, SourceRow.of)


@router.delete("/sources/{id}")
def remove_source(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(Source, id, "knowledge_remove", lambda source: {"name": source.base, "ids": [id]}))


@router.get("/passages")
def search_knowledge_base(
    base: BaseName, q: Phrase, keeper: Keeper, visitor: Visitor, paging: Paging
) -> Page[FoundPassage]:
    """The passages that answer, the best first."""
    context = visitor.context.model_copy(update={"knowledge_bases": [base]})
    found = done(keeper.call(context, search_tool(base).name, query=q, limit=MOST_RANKED)).data
    return paging.cut([FoundPassage(**each) for each in found])
