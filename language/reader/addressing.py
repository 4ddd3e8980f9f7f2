"""Whether a message calls for something by a name that the user gave it: a skill, or an MCP server."""

import re
from collections.abc import Iterable
from enum import IntEnum

from ..normalise import fold
from .clause import plain_words

_NEAR = 60
"""How many characters on each side of a name can bear on it."""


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
    ways = (_by(plain[: at.start()][-_NEAR:].strip(), plain[at.end() :][:_NEAR].lstrip()) for at in found)
    return max(ways, default=Address.NONE)


def _by(before: str, after: str) -> Address:
    if before == "@" or (not before and after.startswith(":")):
        return Address.CALLED
    leading, following = plain_words(before), plain_words(after)
    if leading.match("addressing.asking"):
        return Address.CALLED if following.opening("addressing.kind") else Address.ASKED
    placed = leading.ending("addressing.placing") and (not following or following.opening("addressing.after_place"))
    return Address.PLACED if placed else Address.MENTIONED


def _plain(text: str) -> str:
    return fold(text).replace("-", " ").replace("_", " ").strip()
