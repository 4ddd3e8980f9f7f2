"""`daykeeper kb`, and the chat's /kb."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from .errors import CommandError
from .options import User, call_tool, started
from .screen import Screen, spinner

if TYPE_CHECKING:
    from ..files.documents import Progress
    from .context import CommandContext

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
    with started(context, user) as command:
        with _progress(command) as progress:
            outcome = command.keeper.add_documents(command.user, name, *paths, progress=progress)
        command.show_outcome(command.done(outcome))


@kb.command("list")
def list_(context: Context, user: User = None) -> None:
    """List the knowledge bases and what they hold."""
    call_tool(context, user, "knowledge_list")


@kb.command()
def search(
    context: Context, name: Name, words: Annotated[list[str], Argument(metavar="QUESTION")], user: User = None
) -> None:
    """Show the passages that answer a question."""
    with started(context, user) as command:
        from ...tools.memory.knowledge import search_tool

        command.searching([name]).call(search_tool(name).name, query=" ".join(words))


@kb.command()
def refresh(context: Context, user: User = None) -> None:
    """Read now the files that have changed."""
    with started(context, user) as command:
        with _progress(command) as progress:
            count = command.keeper.refresh_documents(command.user, progress)
        command.screen.write(command.voice.say("knowledge.refreshed", count=count))


@kb.command()
def remove(
    context: Context,
    name: Name,
    numbers: Annotated[list[int] | None, Argument(metavar="[NUMBER]...", help="Only these of its sources.")] = None,
    user: User = None,
) -> None:
    """Remove a knowledge base. The files stay, and it can be undone."""
    call_tool(context, user, "knowledge_remove", name=name, ids=numbers or ())


def choose_bases(command: "CommandContext", words: str) -> None:
    """Names are set off by commas. With none, it lists those that there are."""
    try:
        if words.casefold() == "off":
            command.knowledge_bases = []
        elif words:
            command.searching(re.split(r"\s*[,，、]\s*", words))
        else:
            command.call("knowledge_list")
    except CommandError as complaint:
        command.screen.problem(str(complaint))
    names = command.voice.listing(command.knowledge_bases or [])
    command.screen.write(
        command.voice.say("knowledge.enabled" if names else "knowledge.disabled", names=names), "quiet"
    )


@contextmanager
def _progress(command: "CommandContext") -> Iterator["Progress"]:
    """On standard error: one line that is redrawn at a terminal, and a line for each file elsewhere."""
    screen, label = Screen(errors=True), command.voice.say("knowledge.reading")
    if not screen.is_terminal:
        yield lambda done, total, name: screen.write(f"{done}/{total} {name}")
        return
    with screen.live(spinner(label)) as live:
        yield lambda done, total, name: live.update(spinner(f"{label} {done}/{total} {name}"))
