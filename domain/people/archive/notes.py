"""The notes' part of an archive, with every version. Background tasks are written out beside them, but never read."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...conversation.background_tasks import BackgroundTasks
from ...conversation.notes import Note, Notes, Snapshot, Version
from ...conversation.notes.note import Author
from ...conversation.notes.notes import MAX_VERSIONS, checked_text, checked_title
from ...core.refusals import Refusal
from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork
from .rows import Importer, Moment, Rows, Saved, every, local, written


class SavedVersion(BaseModel):
    text: Storable
    author: Author = "user"
    snapshot: Snapshot | None = None
    made_at: Moment | None = None


class SavedNote(Saved):
    title: Storable
    versions: Annotated[Rows[SavedVersion], Field(min_length=1, max_length=MAX_VERSIONS)]
    """The oldest first."""
    final_version: Annotated[int, Field(ge=1)] | None = None
    changed_at: Moment | None = None


class NotesSection(BaseModel):
    notes: Rows[SavedNote] = []


def export(unit: UnitOfWork) -> dict[str, Any]:
    def version(each: Version) -> dict[str, Any]:
        return each.model_dump(mode="json", exclude={"characters"}) | {"made_at": local(unit, each.made_at)}

    def saved(note: Note) -> dict[str, Any]:
        history = [version(each) for each in Notes(unit).history(note)]
        return written(unit, note, "title", "final_version", changed_at=local(unit, note.changed_at), versions=history)

    tasks = [
        each.model_dump(mode="json", include={"id", "title", "status", "text"})
        | {"created_at": local(unit, each.created_at)}
        for each in BackgroundTasks(unit).listed()
    ]
    return {"notes": [saved(note) for note in every(unit, Note)], "background_tasks": tasks}


def restore(importer: Importer, part: NotesSection) -> None:
    unit, notes = importer.unit, Notes(importer.unit)

    def columns(saved: SavedNote) -> dict[str, Any]:
        latest = len([checked_text(each.text) for each in saved.versions])
        if (saved.final_version or 0) > latest:
            raise Refusal("note.no_such_final", number=saved.final_version)
        row = {"title": checked_title(saved.title), "version": latest, "final_version": saved.final_version}
        return row | {"changed_at": saved.changed_at or unit.moment}

    for note, saved in (added := importer.add(Note, part.notes, columns)):
        for number, each in enumerate(saved.versions, 1):
            values = {"text": checked_text(each.text), "made_at": each.made_at or unit.moment}
            notes.keep(note, number, **each.model_dump() | values)
    if added:
        notes.make_room(0)
