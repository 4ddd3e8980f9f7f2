"""What a model may do unasked once it has read text that a stranger wrote, which may be written to steer it."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from ...tools.runtime.outcome import Outcome
from ..models.prompting import CHAT_HISTORY_TURNS, HISTORY_TURNS
from ..state import DialogueState, Task

MOST_LINKS = 20

_SCHEME = re.compile(r"^https?://", re.IGNORECASE)


def has_read(task: Task, dialogue: DialogueState, outcomes: Iterable[Outcome]) -> bool:
    """In this turn, or in one whose reply is still in the history that the task's model, or its giver's, is sent."""
    history = CHAT_HISTORY_TURNS if task.domain == "conversation" or task.handed else HISTORY_TURNS
    return 0 < dialogue.outside_turns_ago <= history or any(each.untrusted for each in outcomes)


def left_for_next_turn(dialogue: DialogueState, outcomes: Sequence[Outcome]) -> dict[str, object]:
    if any(each.untrusted for each in outcomes):
        return {"outside_turns_ago": 1, "links": [link for each in outcomes for link in each.links][:MOST_LINKS]}
    if 0 < dialogue.outside_turns_ago < CHAT_HISTORY_TURNS:
        return {"outside_turns_ago": dialogue.outside_turns_ago + 1, "links": dialogue.links}
    return {"outside_turns_ago": 0, "links": []}


def is_given(address: str, said: Iterable[str], links: Iterable[str]) -> bool:
    """The user typed it or a tool found it, whole. One that a model put together could carry the user's data away."""
    bare = _bare(address)
    typed = re.compile(rf"(?<![a-zA-Z0-9.@-]){re.escape(bare)}(?![a-zA-Z0-9-]|\.[a-zA-Z0-9])")
    return bare in map(_bare, links) or any(typed.search(unquote(text)) for text in said)


def _bare(address: str) -> str:
    return unquote(_SCHEME.sub("", address.strip())).removesuffix("/")
