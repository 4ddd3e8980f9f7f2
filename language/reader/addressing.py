"""Whether a message calls for something by a name that the user gave it: a skill, or an MCP server."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache

from ..lexicon import LANGUAGES, load
from ..normalise import fold


class Address(IntEnum):
    NONE = 0
    MENTIONED = 1  # "remind me to cancel Todoist"
    PLACED = 2  # "add milk to Todoist"
    ASKED = 3  # "用高德查一下"
    CALLED = 4  # "@todoist milk", "translator: lunch 12", "use the tarot skill"


def addressed(text: str, names: Iterable[str]) -> Address:
    """The most direct way in which the text holds any of the names."""
    plain = _plain(text)
    found = (
        at
        for name in map(_plain, names)
        if name and name in plain
        for at in re.finditer(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", plain)
    )
    ways = (_by(plain[: at.start()].rstrip(), plain[at.end() :].lstrip()) for at in found)
    return max(ways, default=Address.NONE)


def _by(before: str, after: str) -> Address:
    if before == "@" or (not before and after.startswith(":")):
        return Address.CALLED
    if _cue("asking").fullmatch(before):
        return Address.CALLED if _cue("kind").match(after) else Address.ASKED
    placed = _cue("placing", "$").search(before[-20:]) and _cue("after_place").match(after)
    return Address.PLACED if placed else Address.MENTIONED


@cache
def _cue(rule: str, then: str = r"(?![a-z])") -> re.Pattern[str]:
    words = "|".join(load(language, "addressing")[rule] for language in LANGUAGES)
    return re.compile(rf"(?<![a-z])(?:{words}){then}")


def _plain(text: str) -> str:
    return fold(text).replace("-", " ").replace("_", " ").strip()
