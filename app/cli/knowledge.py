"""What `daykeeper kb` and the chat's /kb do."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...tools.memory.knowledge import search_tool
from ...tools.runtime.call import Context
from ...tools.runtime.outcome import Outcome
from ..files.documents import Progress
from .context import CommandContext
from .errors import CommandError
from .screen import Screen, spinner


def add_documents(command: CommandContext, name: str, paths: Sequence[Path]) -> None:
    with _progress(command) as progress:
        outcome = command.keeper.add_documents(command.user, name, *paths, progress=progress)
    _show(command, outcome)


def refresh_documents(command: CommandContext) -> None:
    with _progress(command) as progress:
        count = command.keeper.refresh_documents(command.user, progress)
    command.screen.write(command.voice.say("knowledge.refreshed", count=count))


def search_base(command: CommandContext, name: str, question: str) -> None:
    context = Context(user_id=command.user, knowledge_bases=command.searching([name]).knowledge_bases)
    _show(command, command.keeper.call(context, search_tool(name).name, query=question))


def call(command: CommandContext, tool: str, /, **arguments: Any) -> None:
    """A command names exactly what it means, so it is its own yes to a proposal."""
    outcome = command.keeper.call(command.user, tool, **arguments)
    _show(command, command.keeper.confirm(command.user, outcome.proposal_id) if outcome.proposal_id else outcome)


def choose_bases(command: CommandContext, words: str) -> None:
    """Names are set off by commas. With none, it lists those that there are."""
    try:
        if words.casefold() == "off":
            command.knowledge_bases = []
        elif words:
            command.searching(re.split(r"\s*[,，、]\s*", words))
        else:
            call(command, "knowledge_list")
    except CommandError as complaint:
        command.screen.problem(str(complaint))
    names = command.voice.listing(command.knowledge_bases or [])
    command.screen.write(
        command.voice.say("knowledge.enabled" if names else "knowledge.disabled", names=names), "quiet"
    )


def _show(command: CommandContext, outcome: Outcome) -> None:
    if not outcome.ok:
        raise CommandError(outcome.text)
    command.show_outcome(outcome)


@contextmanager
def _progress(command: CommandContext) -> Iterator[Progress]:
    """On standard error: one line that is redrawn at a terminal, and a line for each file elsewhere."""
    screen, label = Screen(errors=True), command.voice.say("knowledge.reading")
    if not screen.is_terminal:
        yield lambda done, total, name: screen.write(f"{done}/{total} {name}")
        return
    with screen.live(spinner(label)) as live:
        yield lambda done, total, name: live.update(spinner(f"{label} {done}/{total} {name}"))
