"""Spotting a model's claim to have stored, changed or deleted something."""

import re
from functools import cache

from .lexicon import LANGUAGES, load
from .normalise import fold

# A comma or full stop between digits is part of a number, and one at the very end may turn out to be.
_CLAUSE_END = re.compile(r"[，。！？；：\n!?;]|[.,:](?=\s)")
_FIRST_QUESTION = re.compile(r"(?:[^。！!\n.?？]|\.(?!\s))*[?？].*", re.DOTALL)


def claims_change(text: str, *, tersely: bool = True) -> bool:
    """`tersely` counts a bare "Done.", which in ordinary talk is no claim."""
    claim = _claim(("shapes", "terse") if tersely else ("shapes",))
    clauses = (clause.strip() for clause in _CLAUSE_END.split(fold(text.replace("\n", ";"))))
    return any(claim.search(clause) and not _claim(("conditions",)).match(clause) for clause in clauses)


def questions_in(text: str) -> str:
    """A text from its first question on, so with any choices that follow. Empty if it asks nothing."""
    found = _FIRST_QUESTION.search(text[-2000:]) if "?" in text or "？" in text else None
    return found[0].strip() if found else ""


def whole_clauses(text: str) -> int:
    """How much of a text that is still arriving is complete enough to be judged."""
    return max((end.end() for end in _CLAUSE_END.finditer(text)), default=0)


@cache
def _claim(kinds: tuple[str, ...]) -> re.Pattern[str]:
    shapes = []
    for language in LANGUAGES:
        data = load(language, "claims")
        lists = {name: "(?:" + "|".join(words.split()).replace("_", " ") + ")" for name, words in data["words"].items()}
        shapes += [
            re.sub(r"<(\w+)>", lambda name, lists=lists: lists[name[1]], shape)
            for kind in kinds
            for shape in data[kind]
        ]
    return re.compile("|".join(shapes))
