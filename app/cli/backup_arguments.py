"""The commands that back up and restore, and their options. Each imports its work only when it runs."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from .boundary import boundary

commands = typer.Typer(rich_markup_mode=None)

File = Annotated[Path, Argument(metavar="FILE")]


@commands.command()
def backup(context: Context, file: File) -> None:
    """Save every user's data, passwords and keys too, in one file. Daykeeper may go on running."""
    with boundary(context.obj) as launch:
        from .backups import back_up_to

        back_up_to(launch, file)


@commands.command()
def restore(
    context: Context,
    file: File,
    replace: Annotated[bool, Option("--replace", help="Replace data that is there. It is backed up first.")] = False,
) -> None:
    """Bring a backup back, here or on another Postgres. Stop Daykeeper first."""
    with boundary(context.obj) as launch:
        from .backups import restore_from

        restore_from(launch, file, replace=replace)
