"""`daykeeper notes` and its options."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from .boundary import boundary
from .options import User

notes = Typer(help="List, show and save your notes.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, Argument(metavar="NOTE", help="Its number or title.")]
Version = Annotated[int | None, Option(min=1, max=2**31 - 1, metavar="N", help="Default: the latest.")]


@notes.command("list")
def list_(context: Context, user: User = None) -> None:
    """List the notes."""
    with boundary(context.obj) as launch:
        from .knowledge import call

        call(launch.command(user, existing=True), "note_list")


@notes.command()
def search(context: Context, words: Annotated[list[str], Argument(metavar="WORDS")], user: User = None) -> None:
    """List the notes that hold these words."""
    with boundary(context.obj) as launch:
        from .knowledge import call

        call(launch.command(user, existing=True), "note_search", query=" ".join(words))


@notes.command()
def show(context: Context, name: Name, version: Version = None, user: User = None) -> None:
    """Print a note's text, whole."""
    with boundary(context.obj) as launch:
        from .notes import show_note

        show_note(launch.command(user, existing=True), name, version)


@notes.command()
def save(
    context: Context,
    name: Name,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="Default: its title, with .md.")] = None,
    version: Version = None,
    user: User = None,
) -> None:
    """Write a note to a file."""
    with boundary(context.obj) as launch:
        from .notes import save_note

        save_note(launch.command(user, existing=True), name, file, version)
