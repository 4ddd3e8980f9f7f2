"""What may be learned from unasked: the user's own words, if they hold no secret."""

import re

from ..normalise import fold
from ..reader.inert import is_mention
from .names import plain_clause

_LONGEST_OWN = 1000
"""In characters. A longer message is most likely pasted."""
_BORROWED = re.compile(
    r'```.*?(?:```|\Z)|^[ \t]*>[^\n]*|"[^"]*"|“[^”]*”|「[^」]*」|『[^』]*』', re.DOTALL | re.MULTILINE
)
_LONG_NUMBER = re.compile(r"\d(?:[ .-]?\d){14,}")  # Cards and identity numbers; no phone number is this long.
_TOKEN = re.compile(r"(?<![\w/.-])(?=[a-z_-]*\d)(?=[\d_-]*[a-z])[a-z\d_-]{20,}|\b\d{3}-\d\d-\d{4}\b", re.ASCII)


def holds_secret(text: str) -> bool:
    """A password, a card or identity number, or a key. It errs towards yes."""
    folded = fold(text)
    return bool(_LONG_NUMBER.search(folded) or _TOKEN.search(folded)) or plain_clause(text).has("facts.secret")


def own_words(text: str) -> str:
    """The message without what it quotes; nothing where it holds a secret, or is a text to be worked on."""
    clause = plain_clause(text)
    if len(text) > _LONGEST_OWN or holds_secret(text) or is_mention(clause) or clause.has("facts.draft"):
        return ""
    return _BORROWED.sub("…", text).strip()
