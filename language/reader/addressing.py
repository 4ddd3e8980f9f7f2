"""Whether a message calls for something by a name that the user gave it: a skill, or an MCP server."""

import re
from enum import IntEnum
from functools import cache

from ..lexicon import LANGUAGES, load
from ..normalise import fold


class Address(IntEnum):
    NONE = 0
    MENTIONED = 1
    """ "I like tarot" """
    ASKED = 2
    """ "add milk to Todoist", "用高德查一下" """
    CALLED = 3
    """ "@todoist milk", "translator: lunch 12", "use the tarot skill" """


def addressed(text: str, name: str) -> Address:
    return _addressed(_plain(text), _plain(name))


def any_named(text: str, names: tuple[str, ...]) -> bool:
    plain = _plain(text) if names else ""
    return any(_addressed(plain, _plain(name)) for name in names)


def _addressed(text: str, name: str) -> Address:
    if not name or name not in text:
        return Address.NONE
    found = re.finditer(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", text)
    return max((_by(text[: at.start()].rstrip(), text[at.end() :].lstrip()) for at in found), default=Address.NONE)


def _by(before: str, after: str) -> Address:
    if before.endswith("@") or (not before and after.startswith(":")) or _cue("kinds", "^{}").search(after):
        return Address.CALLED
    return Address.ASKED if not before or _cue("asking", "{}$").search(before) else Address.MENTIONED


@cache
def _cue(rule: str, where: str) -> re.Pattern[str]:
    words = "|".join(load(language, "addressing")[rule] for language in LANGUAGES)
    return re.compile(where.format(rf"(?<![a-z])(?:{words})(?![a-z])"))


def _plain(text: str) -> str:
    return fold(text).replace("-", " ").replace("_", " ").strip()
