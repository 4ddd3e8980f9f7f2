"""Notes with their versions, and a model's work on them: draft, review, fix and facts."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from ....domain.conversation.notes import Note, Notes
from ....domain.conversation.notes.diffs import Line, compare
from ....domain.conversation.notes.note import Edition
from ....domain.core.calls.proposals import find_proposal
from ....domain.core.unit_of_work import UnitOfWork
from ....tools.conversation.notes.parameters import Number, Text
from ....tools.runtime.outcome import Outcome
from ..dependencies import Keeper, Visitor
from ..errors import Problem
from ..markdown import Node, parse
from ..paging import Page, Paging
from ..rows import Body, Phrase, Row, RowId, get_row
from ..transfers import Download
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/notes", tags=["Notes"])

Offset = Annotated[int, Field(ge=0, lt=2**31)]
WhichVersion = Annotated[int | None, Query(ge=1, lt=2**31, description="Default: the latest.")]


class NoteRow(Row):
    title: str
    version: int = Field(description="The number of its latest version.")
    final_version: int | None
    changed_at: datetime


class FoundNote(NoteRow):
    excerpt: str


class WholeNote(NoteRow):
    shown_version: int
    text: str
    tree: list[Node] = Field(description="The text as parsed Markdown.")
    versions: list[Edition]

    @classmethod
    def at(cls, unit: UnitOfWork, note: Note, number: int | None) -> Self:
        shown = Notes(unit).version(note, number)
        read = {"shown_version": shown.number, "text": shown.text, "tree": parse(shown.text)}
        return cls(**dict(note), **read, versions=Notes(unit).editions(note))


class NewNote(Body):
    text: Text
    title: str = Field(default="", description="Default: its first line.")


class NoteChange(Body):
    text: Text | None = None
    title: str = ""


class Restoring(Body):
    version: Number


class Brief(Body):
    brief: str
    title: str = ""
    sources: list[int] = Field(default=[], description="The ids of notes to draw on.")


class Focus(Body):
    focus: str = ""


class Instructions(Body):
    instructions: str


class Finding(BaseModel):
    severity: Literal["high", "medium", "low"]
    problem: str
    suggestion: str | None
    quote: str | None
    line: int | None


class Review(BaseModel):
    version: int
    findings: list[Finding]


class Diff(BaseModel):
    lines: list[Line]


class Fix(Diff):
    proposal_id: str = Field(description="Nothing changes until `POST /proposals/{id}/confirm`.")


@router.get("")
def list_notes(
    keeper: Keeper, visitor: Visitor, paging: Paging, q: Annotated[Phrase, Query(description="Words in them.")] = ""
) -> Page[FoundNote]:
    """The latest changed first."""
    start: int = paging.after(Offset) or 0  # pyright: ignore[reportArgumentType]
    with keeper.unit(visitor.context) as unit:
        found = Notes(unit).search(q.strip(), limit=paging.limit + 1, offset=start)
    rows = [FoundNote(**dict(each.note), excerpt=each.excerpt) for each in found]
    return paging.page(rows, key=lambda _: start + paging.limit)


@router.post("", status_code=201)
def add_note(note: NewNote, writer: Writer) -> Written[NoteRow]:
    return _written(writer, writer.write("note_save", note.model_dump()))


@router.post("/drafts", status_code=201)
def draft_note(brief: Brief, writer: Writer) -> Written[NoteRow]:
    """Have the model write a new note."""
    arguments = brief.model_dump() | {"sources": [f"#{each}" for each in brief.sources]}
    drafted = writer.write("note_draft", arguments)
    # In a chat the draft's text follows its receipt.
    return _written(writer, drafted.model_copy(update={"text": drafted.text.partition("\n")[0]}))


@router.get("/{id}")
def get_note(id: RowId, keeper: Keeper, visitor: Visitor, version: WhichVersion = None) -> WholeNote:
    with keeper.unit(visitor.context) as unit:
        return WholeNote.at(unit, get_row(unit, Note, id), version)


@router.patch("/{id}")
def change_note(id: RowId, change: NoteChange, writer: Writer) -> Written[NoteRow]:
    """A text that differs becomes its next version."""
    tool = "note_rename" if change.text is None else "note_update"
    return _written(writer, _change(writer, id, tool, **change.model_dump(exclude_none=True)))


@router.delete("/{id}")
def delete_note(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(_change(writer, id, "note_delete"))


@router.get("/{id}/diff")
def compare_versions(
    id: RowId,
    keeper: Keeper,
    visitor: Visitor,
    after: WhichVersion = None,
    before: Annotated[int | None, Query(ge=1, lt=2**31, description="Default: the one before `after`.")] = None,
) -> Diff:
    with keeper.unit(visitor.context) as unit:
        note, notes = get_row(unit, Note, id), Notes(unit)
        new = notes.version(note, after)
        old = notes.version(note, before or new.number - 1).text if before or new.number > 1 else ""
    return Diff(lines=compare(old, new.text))


@router.get("/{id}/download", response_class=Download)
def download_note(id: RowId, keeper: Keeper, visitor: Visitor, version: WhichVersion = None) -> Response:
    """As a Markdown file in UTF-8, named after its title."""
    with keeper.unit(visitor.context) as unit:
        note = get_row(unit, Note, id)
        download = Download(f"{Notes(unit).version(note, version).text}\n".encode(), f"note-{id}.md")
    download.headers["Content-Disposition"] += f"; filename*=UTF-8''{quote(note.file_name, safe='')}"
    return download


@router.post("/{id}/restore")
def restore_version(id: RowId, restoring: Restoring, writer: Writer) -> Written[NoteRow]:
    """An earlier version's text becomes the next version."""
    return _written(writer, _change(writer, id, "note_restore", version=restoring.version))


@router.post("/{id}/finalise")
def finalise_note(id: RowId, writer: Writer) -> Receipt:
    """It is always a proposal first."""
    return Receipt.of(_change(writer, id, "note_finalise"))


@router.post("/{id}/review")
def review_note(id: RowId, writer: Writer, focus: Focus | None = None) -> Review:
    """The model's findings. Nothing changes."""
    return Review(**_change(writer, id, "note_review", focus=focus and focus.focus).data)


@router.post("/{id}/fix")
def fix_note(id: RowId, instructions: Instructions, writer: Writer, visitor: Visitor) -> Fix:
    """The model's changes, as a proposal that goes stale if the note changes first."""
    try:
        _change(writer, id, "note_fix", instructions=instructions.instructions)
    except Problem as problem:
        if not (proposal_id := problem.error(visitor.voice).details.get("proposal_id")):
            raise
        with writer.keeper.unit(visitor.context) as unit:
            proposal = find_proposal(unit.connection, unit.user.id, proposal_id)
            before = Notes(unit).version(get_row(unit, Note, id)).text
        if proposal:
            return Fix(proposal_id=proposal.id, lines=compare(before, proposal.tool_calls[0]["brought"][0]["text"]))
    raise Problem(409, "proposal.gone")  # This key's proposal has been answered.


@router.post("/{id}/facts")
def take_facts(id: RowId, writer: Writer) -> Receipt:
    """Remember what the finalised version says of the user. It is always a proposal first."""
    return Receipt.of(_change(writer, id, "note_facts"))


def _change(writer: Writer, id: int, tool: str, **arguments: Any) -> Outcome:
    return writer.change(Note, id, tool, lambda _: {"note": f"#{id}", **arguments})


def _written(writer: Writer, outcome: Outcome) -> Written[NoteRow]:
    return writer.written(outcome, Note, NoteRow.of)
