"""What `daykeeper notes show` and `daykeeper notes save` do."""

from pathlib import Path

from ...domain.notes import Note, Notes
from ...domain.refusals import Refusal
from ...domain.text import made_storable
from .archive import write_out
from .boundary import Complaint
from .visit import Visit


def show_note(visit: Visit, name: str, version: int | None) -> None:
    """A pipe gets the text as it is. A terminal gets no control characters, since a model may have written it."""
    _, text = _read(visit, name, version)
    if visit.screen.is_terminal:
        visit.screen.write(text)
    else:
        visit.screen.raw(f"{text}\n".encode())


def save_note(visit: Visit, name: str, path: Path | None, version: int | None) -> None:
    note, text = _read(visit, name, version)
    if path is None or path.is_dir():
        path = (path or Path()) / note.file_name
        if path.exists():  # The user did not name it, and so may not know that it is there.
            raise Complaint(visit.voice.say("note.exists", path=path))
    if write_out(visit, path, f"{text}\n".encode()):
        visit.screen.write(visit.voice.say("note.written", line=note.line(visit.voice), path=path), "done")


def _read(visit: Visit, name: str, version: int | None) -> tuple[Note, str]:
    try:
        with visit.keeper.unit(visit.user) as unit:
            note = Notes(unit).named(made_storable(name))
            read = Notes(unit).version(note, version)
    except Refusal as refusal:
        raise Complaint(refusal.worded(visit.voice)) from None
    return note.model_copy(update={"version": read.number}), read.text
