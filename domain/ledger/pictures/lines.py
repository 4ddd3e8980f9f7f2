"""From the pieces of text that OCR finds to the lines that were printed."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import dist
from statistics import median

from ....language.lexicon import load_shared
from ..statements.words import plain

_LOOKALIKES = str.maketrans("i10", "llo", " ")

Point = Sequence[float]


@dataclass(frozen=True)
class Box:
    text: str
    corners: Sequence[Point]
    """Clockwise from the top left."""

    @property
    def height(self) -> float:
        return dist(self.corners[0], self.corners[3])

    @property
    def width(self) -> float:
        return dist(self.corners[0], self.corners[1])


@dataclass
class Line:
    boxes: list[Box]

    @cached_property
    def text(self) -> str:
        return unicodedata.normalize("NFKC", "  ".join(box.text.strip() for box in self.boxes))

    def has(self, name: str) -> bool:
        """Whether it holds an entry of the list with this dotted name in `data/receipts.toml`."""
        return any(entry in self._squeezed for entry in _entries(name))

    def word(self, name: str) -> re.Match[str] | None:
        """Where its text has whole words of the list with this name under `words`."""
        return _words(name).search(self.text)

    def is_just(self, name: str) -> bool:
        return self._squeezed in _entries(f"words.{name}")

    @cached_property
    def _squeezed(self) -> str:
        return _squeezed(self.text)


def lines_of(boxes: Sequence[Box]) -> list[Line]:
    """Top to bottom, each left to right. A photo's tilt is taken from its longer pieces of text."""
    long = [box.corners for box in boxes if box.width > 4 * box.height and box.corners[1][0] > box.corners[0][0]]
    slope = median((b[1] - a[1]) / (b[0] - a[0]) for a, b, *_ in long) if long else 0

    def level(box: Box) -> float:
        return sum(y - slope * x for x, y in box.corners) / 4

    def overlaps(a: Box, b: Box) -> bool:
        shared = min(a.corners[1][0], b.corners[1][0]) - max(a.corners[0][0], b.corners[0][0])
        return shared > min(a.width, b.width) / 2

    rows: list[list[Box]] = []
    for box in sorted(boxes, key=level):
        last = rows[-1] if rows else []
        near = last and level(box) - level(last[0]) < 0.55 * min(box.height, last[0].height)
        if near and not any(overlaps(box, each) for each in last):
            last.append(box)
        else:
            rows.append([box])
    return [Line(sorted(row, key=lambda box: box.corners[0][0])) for row in rows]


def _squeezed(text: str) -> str:
    return plain(text).translate(_LOOKALIKES)


@cache
def _words(name: str) -> re.Pattern[str]:
    entries = sorted(filter(None, re.split(r"[|\n]", load_shared("receipts")["words"][name])), key=len, reverse=True)
    # OCR often drops the spaces in a phrase, and before it.
    words = (rf"(?<![a-z]){each}(?![a-z])" if each.isalpha() and each.isascii() else each for each in entries)
    return re.compile("|".join(words).replace(" ", " *"), re.IGNORECASE)


@cache
def _entries(name: str) -> list[str]:
    section, key = name.split(".")
    return [_squeezed(entry) for entry in re.split(r"[|\n]", load_shared("receipts")[section][key]) if entry]
