"""What the tools for notes have in common."""

from functools import partial
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from ....domain.conversation.notes import MAX_TITLE, Note
from ....language.wording import Localizer
from ...runtime.declaration import Toolset, tool
from ...runtime.parameters import Phrase

MAX_SHOWN = 6000
"""Characters of a note that a reply holds."""

note_tool = partial(tool, Toolset.CONVERSATION, tags=("notes",), rare=True)

Which = Annotated[Phrase, Field(description="Its number or title. Default: the latest.")]
Title = Annotated[str, Field(max_length=MAX_TITLE)]
Text = Annotated[str, StringConstraints(strip_whitespace=False)]
"""Markdown gives a meaning to the spaces that a text starts with."""
Number = Annotated[int, Field(ge=1, lt=2**31)]


def card_of(note: Note, **more: Any) -> dict[str, Any]:
    return {"kind": "note", **note.model_dump(), **more}


def shown(note: Note, text: str, voice: Localizer) -> str:
    rest = len(text) - MAX_SHOWN
    return f"{text[:MAX_SHOWN]}\n{voice.say('note.cut', count=rest, id=note.id)}" if rest > 0 else text
