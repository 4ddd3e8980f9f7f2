"""What `daykeeper kb` and the chat's /kb do."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...tools.call import Context
from ...tools.knowledge import search_tool
from ...tools.outcome import Outcome
from ..documents import Progress
from .boundary import Complaint
from .screen import Screen, spinner
from .visit import Visit


def add_documents(visit: Visit, name: str, paths: Sequence[Path]) -> None:
    with _progress(visit) as progress:
        outcome = visit.keeper.add_documents(visit.user, name, *paths, progress=progress)
    _show(visit, outcome)


def refresh_documents(visit: Visit) -> None:
    with _progress(visit) as progress:
        count = visit.keeper.refresh_documents(visit.user, progress)
    visit.screen.write(visit.voice.say("knowledge.refreshed", count=count))


def search_base(visit: Visit, name: str, question: str) -> None:
    context = Context(user_id=visit.user, knowledge_bases=visit.searching([name]).knowledge_bases)
    _show(visit, visit.keeper.call(context, search_tool(name).name, query=question))


def call(visit: Visit, tool: str, /, **arguments: Any) -> None:
    """A command names exactly what it means, so it is its own yes to a proposal."""
    outcome = visit.keeper.call(visit.user, tool, **arguments)
    _show(visit, visit.keeper.confirm(visit.user, outcome.proposal_id) if outcome.proposal_id else outcome)


def choose_bases(visit: Visit, words: str) -> None:
    """Names are set off by commas. With none, it lists those that there are."""
    try:
        if words:
            visit.searching([] if words.casefold() == "off" else re.split(r"\s*[,，、]\s*", words))
        else:
            call(visit, "knowledge_list")
    except Complaint as complaint:
        visit.screen.problem(str(complaint))
    names = visit.voice.listing(visit.knowledge_bases)
    visit.screen.write(visit.voice.say("knowledge.enabled" if names else "knowledge.disabled", names=names), "quiet")


def _show(visit: Visit, outcome: Outcome) -> None:
    if not outcome.ok:
        raise Complaint(outcome.text)
    visit.show_outcome(outcome)


@contextmanager
def _progress(visit: Visit) -> Iterator[Progress]:
    """On standard error: one line that is redrawn at a terminal, and a line for each file elsewhere."""
    screen, label = Screen(errors=True), visit.voice.say("knowledge.reading")
    if not screen.is_terminal:
        yield lambda done, total, name: screen.write(f"{done}/{total} {name}")
        return
    with screen.live(spinner(label)) as live:
        yield lambda done, total, name: live.update(spinner(f"{label} {done}/{total} {name}"))
