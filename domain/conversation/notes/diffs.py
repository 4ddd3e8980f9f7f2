"""What changed from one text to another, line by line."""

from difflib import SequenceMatcher
from typing import Literal

from pydantic import BaseModel

CONTEXT = 2
"""Lines, since the first beside a paragraph is blank."""
_MARKS = {"kept": "  ", "removed": "- ", "added": "+ ", "gap": "  ⋯"}
_MOST_COMPARED = 3000
"""Lines. Matching takes quadratic time, so past this the text is shown as replaced whole."""


class Line(BaseModel, frozen=True):
    kind: Literal["kept", "removed", "added", "gap"]
    """A gap stands for unchanged lines that are left out."""
    text: str = ""


def compare(before: str, after: str) -> list[Line]:
    old, new = (text.split("\n") if text else [] for text in (before, after))
    if before != after and len(old) * len(new) > _MOST_COMPARED**2:
        return [*(Line(kind="removed", text=each) for each in old), *(Line(kind="added", text=each) for each in new)]
    lines: list[Line] = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT) if before != after else ():
        if lines:
            lines.append(Line(kind="gap"))
        for action, start, end, new_start, new_end in group:
            lines += [Line(kind="kept" if action == "equal" else "removed", text=each) for each in old[start:end]]
            lines += [Line(kind="added", text=each) for each in new[new_start:new_end] if action != "equal"]
    return lines


def as_text(lines: list[Line]) -> str:
    return "\n".join(f"{_MARKS[line.kind]}{line.text}" for line in lines)
