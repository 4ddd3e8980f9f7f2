"""`daykeeper notes`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from .errors import CommandError
from .options import User, started

if TYPE_CHECKING:
    from ...domain.conversation.notes import Note
    from .context import CommandContext

notes = Typer(help="List, show and save your notes.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, Argument(metavar="NOTE", help="Its number or title.")]
Version = Annotated[int | None, Option(min=1, max=2**31 - 1, metavar="N", help="Default: the latest.")]


@notes.command("list")
def list_(context: Context, user: User = None) -> None:
    """List the notes."""
    with started(context, user, existing=True) as command:
        command.call("note_list")


@notes.command()
def search(context: Context, words: Annotated[list[str], Argument(metavar="WORDS")], user: User = None) -> None:
    """List the notes that hold these words."""
    with started(context, user, existing=True) as command:
        command.call("note_search", query=" ".join(words))


@notes.command()
def show(context: Context, name: Name, version: Version = None, user: User = None) -> None:
    """Print a note's text, whole."""
    with started(context, user, existing=True) as command:
        _, text = _read(command, name, version)
        if command.screen.is_terminal:  # It gets no control characters, since a model may have written the text.
            command.screen.write(text)
        else:
            command.screen.raw(f"{text}\n".encode())


@notes.command()
def save(
    context: Context,
    name: Name,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="Default: its title, with .md.")] = None,
    version: Version = None,
    user: User = None,
) -> None:
    """Write a note to a file."""
    with started(context, user, existing=True) as command:
        note, text = _read(command, name, version)
        if file is None or file.is_dir():
            file = (file or Path()) / note.file_name
            if file.exists():  # The user did not name it, and so may not know that it is there.
                raise CommandError(command.voice.say("note.exists", path=file))
        if command.write_out(file, f"{text}\n".encode()):
            command.screen.write(command.voice.say("note.written", line=note.line(command.voice), path=file), "done")


def _read(command: "CommandContext", name: str, version: int | None) -> tuple["Note", str]:
    from ...domain.conversation.notes import Notes
    from ...domain.core.text import made_storable

    with command.keeper.unit(command.user) as unit:
        note = Notes(unit).named(made_storable(name))
        read = Notes(unit).version(note, version)
    return note.model_copy(update={"version": read.number}), read.text
