"""`daykeeper kb` and its options."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from .boundary import boundary
from .options import User

kb = Typer(help="Keep knowledge bases of your documents.", no_args_is_help=True, rich_markup_mode=None)

Enabled = Annotated[list[str] | None, Option("--kb", metavar="NAME", help="Search this knowledge base. Repeatable.")]
Name = Annotated[str, Argument(metavar="NAME", help="The knowledge base.")]


@kb.command()
def add(
    context: Context,
    name: Name,
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Markdown, text, PDF or DOCX files, or folders.")],
    user: User = None,
) -> None:
    """Add files or folders. They are read again when they change."""
    with boundary(context.obj) as launch:
        from .knowledge import add_documents

        add_documents(launch.command(user), name, paths)


@kb.command("list")
def list_(context: Context, user: User = None) -> None:
    """List the knowledge bases and what they hold."""
    with boundary(context.obj) as launch:
        from .knowledge import call

        call(launch.command(user), "knowledge_list")


@kb.command()
def search(
    context: Context, name: Name, words: Annotated[list[str], Argument(metavar="QUESTION")], user: User = None
) -> None:
    """Show the passages that answer a question."""
    with boundary(context.obj) as launch:
        from .knowledge import search_base

        search_base(launch.command(user), name, " ".join(words))


@kb.command()
def refresh(context: Context, user: User = None) -> None:
    """Read now the files that have changed."""
    with boundary(context.obj) as launch:
        from .knowledge import refresh_documents

        refresh_documents(launch.command(user))


@kb.command()
def remove(
    context: Context,
    name: Name,
    numbers: Annotated[list[int] | None, Argument(metavar="[NUMBER]...", help="Only these of its sources.")] = None,
    user: User = None,
) -> None:
    """Remove a knowledge base. The files stay, and it can be undone."""
    with boundary(context.obj) as launch:
        from .knowledge import call

        call(launch.command(user), "knowledge_remove", name=name, ids=numbers or ())
