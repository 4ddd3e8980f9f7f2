"""Spotting a model's claim to have stored, changed or deleted something."""

import re

from .reader.clause import plain_words

# A comma or full stop between digits is part of a number, and one at the very end may turn out to be.
_CLAUSE_END = re.compile(r"[，。！？；：\n!?;]|[.,:](?=\s)")
_FIRST_QUESTION = re.compile(r"(?:[^。！!\n.?？]|\.(?!\s))*[?？].*", re.DOTALL)


def claims_change(text: str, *, tersely: bool = True) -> bool:
    """`tersely` counts a bare "Done.", which in ordinary talk is no claim."""
    names = ("claims.claim", "claims.terse") if tersely else ("claims.claim",)
    return any(plain_words(clause).without("claims.unreal").has(*names) for clause in _CLAUSE_END.split(text))


def questions_in(text: str) -> str:
    """A text from its first question on, so with any choices that follow. Empty if it asks nothing."""
    found = _FIRST_QUESTION.search(text[-2000:]) if "?" in text or "？" in text else None
    return found[0].strip() if found else ""


def whole_clauses(text: str) -> int:
    """How much of a text that is still arriving is complete enough to be judged."""
    return max((end.end() for end in _CLAUSE_END.finditer(text)), default=0)
