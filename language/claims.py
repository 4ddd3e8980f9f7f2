"""Spotting a model's claim to have stored, changed or deleted something."""

import re
from functools import cache

from .lexicon import LANGUAGES, load
from .normalise import fold

# A comma or full stop between digits is part of a number, and one at the very end may turn out to be.
_CLAUSE_END = re.compile(r"[，。！？；：\n!?;]|[.,:](?=\s)")


def claims_change(text: str) -> bool:
    return any(_claim().search(clause.strip()) for clause in _CLAUSE_END.split(fold(text.replace("\n", ";"))))


def whole_clauses(text: str) -> int:
    """How much of a text that is still arriving is complete enough to be judged."""
    return max((end.end() for end in _CLAUSE_END.finditer(text)), default=0)


@cache
def _claim() -> re.Pattern[str]:
    shapes = []
    for language in LANGUAGES:
        data = load(language, "claims")
        lists = {name: "(?:" + "|".join(words.split()).replace("_", " ") + ")" for name, words in data["words"].items()}
        shapes += [re.sub(r"<(\w+)>", lambda name, lists=lists: lists[name[1]], shape) for shape in data["shapes"]]
    return re.compile("|".join(shapes))
