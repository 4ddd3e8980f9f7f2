"""What `daykeeper notes show` and `daykeeper notes save` do."""

from pathlib import Path

from ...domain.conversation.notes import Note, Notes
from ...domain.core.refusals import Refusal
from ...domain.core.text import made_storable
from .archive import write_out
from .context import CommandContext
from .errors import CommandError


def show_note(command: CommandContext, name: str, version: int | None) -> None:
    """A pipe gets the text as it is. A terminal gets no control characters, since a model may have written it."""
    _, text = _read(command, name, version)
    if command.screen.is_terminal:
        command.screen.write(text)
    else:
        command.screen.raw(f"{text}\n".encode())


def save_note(command: CommandContext, name: str, path: Path | None, version: int | None) -> None:
    note, text = _read(command, name, version)
    if path is None or path.is_dir():
        path = (path or Path()) / note.file_name
        if path.exists():  # The user did not name it, and so may not know that it is there.
            raise CommandError(command.voice.say("note.exists", path=path))
    if write_out(command, path, f"{text}\n".encode()):
        command.screen.write(command.voice.say("note.written", line=note.line(command.voice), path=path), "done")


def _read(command: CommandContext, name: str, version: int | None) -> tuple[Note, str]:
    try:
        with command.keeper.unit(command.user) as unit:
            note = Notes(unit).named(made_storable(name))
            read = Notes(unit).version(note, version)
    except Refusal as refusal:
        raise CommandError(refusal.worded(command.voice)) from None
    return note.model_copy(update={"version": read.number}), read.text
