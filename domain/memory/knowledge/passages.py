"""Cutting a document into passages, each short enough to quote and long enough to make sense."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, Field

from ....language.wording import Localizer
from ...core.text import Storable, made_storable

ROOM = 700
"""In bytes of UTF-8, so that a Chinese passage says about as much as an English one."""
_SENTENCE = re.compile(r".{1,230}?(?:[.!?;](?=\s)|[。！？；\n]|\Z)|.{1,230}\s|.{1,230}", re.DOTALL)

Counted = Literal["line", "page", "paragraph"]


class Paragraph(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def unit(self) -> Counted: ...
    @property
    def number(self) -> int: ...
    @property
    def heading(self) -> str: ...


class Passage(BaseModel, frozen=True):
    content: Annotated[Storable, Field(max_length=4 * ROOM)]
    unit: Counted
    number: Annotated[int, Field(ge=0, lt=2**31)]
    heading: Annotated[Storable, Field(max_length=200)] = ""

    def place(self, voice: Localizer) -> str:
        return " · ".join(filter(None, [self.heading, voice.say(f"knowledge.{self.unit}", number=self.number)]))


def cut(paragraphs: Iterable[Paragraph]) -> list[Passage]:
    """No passage crosses a heading or a page."""
    passages: list[Passage] = []
    for paragraph in paragraphs:
        heading, lead = made_storable(paragraph.heading), "\n"
        for number, piece in _pieces(paragraph):
            last = passages[-1] if passages else None
            same = last and last.heading == heading and (paragraph.unit != "page" or last.number == number)
            if last and same and len((last.content + piece).encode()) <= ROOM:
                passages[-1] = last.model_copy(update={"content": last.content + lead + piece})
            else:
                passages.append(Passage(content=piece, unit=paragraph.unit, number=number, heading=heading))
            lead = ""
    return [each.model_copy(update={"content": each.content.strip()}) for each in passages if each.content.strip()]


def _pieces(paragraph: Paragraph) -> Iterator[tuple[int, str]]:
    """The paragraph whole if it fits, or else its sentences, each with where it starts."""
    text, number = made_storable(paragraph.text, ""), paragraph.number
    for piece in [text] if len(text.encode()) <= ROOM else _SENTENCE.findall(text):
        words = piece.lstrip("\n")
        yield number + (len(piece) - len(words) if paragraph.unit == "line" else 0), piece
        number += piece.count("\n") if paragraph.unit == "line" else 0
