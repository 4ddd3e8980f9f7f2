"""Text that Postgres can hold, which has no room for NUL or for half of a surrogate pair, and text for a preview."""

import re
from typing import Annotated

from pydantic import AfterValidator

MAX_ID = 256
MAX_MESSAGE = 4000

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*\)?")
_MARKS = re.compile(r"^ {0,8}(#+|[-*+>]) |^[-=|: ]{3,}$|\*\*|~~|`|\B\*\b|\b\*\B", re.MULTILINE)


def is_storable(text: str) -> bool:
    return not _UNSTORABLE.search(text)


def made_storable(text: str, replacement: str = "\N{REPLACEMENT CHARACTER}") -> str:
    return _UNSTORABLE.sub(replacement, text)


def shortened(text: str, most: int) -> str:
    """At most so many characters, of which the last is an ellipsis if any were dropped."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def without_marks(text: str) -> str:
    """Markdown's words on one line. It is not parsed, because a preview is cut from anywhere in a text."""
    return " ".join(_MARKS.sub("", _LINK.sub(r"\1", text)).split())


def _checked(text: str) -> str:
    if not is_storable(text):
        raise ValueError("it holds a NUL or a broken character")
    return text


Storable = Annotated[str, AfterValidator(_checked)]


def checked_id(text: str, name: str = "user_id") -> str:
    """A caller's name for a user, a thread or a request. It must fit in an index."""
    if not 0 < len(text) <= MAX_ID or not is_storable(text):
        raise ValueError(f"{name} must be 1 to {MAX_ID} characters, with no NUL.")
    return text


def links_in(text: str) -> list[str]:
    return [each.rstrip(".,;:!?)") for each in re.findall(r"(?i)https?://[^\s\"'<>，。]+", text.replace("\\/", "/"))]
