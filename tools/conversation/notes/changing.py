"""Saving, editing, renaming, deleting and finalising notes."""

from typing import Annotated

from pydantic import Field

from ....domain.conversation.notes import Note, Notes
from ....domain.conversation.notes.notes import checked_title
from ....domain.core.refusals import Refusal
from ...runtime.call import Call
from ...runtime.declaration import Risk, Toolset, tool
from ...runtime.parameters import Source
from ...runtime.views import View
from .parameters import Number, Text, Title, Which, card_of, note_tool, shown

Dictated = Annotated[Text, Source.WORDS]
Named = Annotated[Which, Field(min_length=1, description="Its number or title.")]


@note_tool(risk=Risk.WRITE, title="Save a note")
def note_save(call: Call, text: Dictated, title: Title = "") -> View:
    """Save the user's own text as a new note. To compose one, use note_draft."""
    return _with_text(call, Notes(call.unit).add(title, text), text)


@note_tool(risk=Risk.WRITE, title="Add to a note")
def note_append(call: Call, text: Dictated, note: Which = "") -> View:
    """Add the user's own text at the end of a note."""
    notes = Notes(call.unit)
    found = notes.named(note)
    return _with_text(call, notes.revise(found, f"{notes.version(found).text}\n{text}"), text)


# Not for a model, which changes a note's text only by a diff that the user has seen.
@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Edit a note", tags=("notes",))
def note_update(call: Call, note: Named, text: Text, title: Title = "") -> View:
    """Store this text as a note's next version."""
    notes = Notes(call.unit)
    return _changed(notes.revise(notes.named(note), text, title=title))


@note_tool(risk=Risk.WRITE, title="Rename a note")
def note_rename(call: Call, title: Annotated[Title, Source.WORDS], note: Which = "") -> View:
    """Rename a note."""
    found = Notes(call.unit).named(note)
    if checked_title(title) == found.title:
        raise Refusal("note.unchanged")
    return _changed(call.unit.journal.change(found, title=checked_title(title)))


@note_tool(risk=Risk.WRITE, title="Restore a note's version")
def note_restore(call: Call, version: Number, note: Which = "") -> View:
    """Bring back an earlier version's text, as a new version."""
    notes = Notes(call.unit)
    found = notes.named(note)
    earlier = notes.version(found, version)
    return _changed(notes.revise(found, earlier.text, author=earlier.author))


@note_tool(risk=Risk.WRITE, title="Delete a note")
def note_delete(call: Call, note: Named) -> Note:
    """Delete a note with its versions."""
    found = Notes(call.unit).named(note)
    call.unit.journal.remove([found])
    return found


@note_tool(risk=Risk.WRITE, title="Finalise a note")
def note_finalise(call: Call, note: Which = "") -> View:
    """Ask the user to mark a note's latest version as final."""
    notes = Notes(call.unit)
    # Always a proposal: a yes is read by rules, so no model can give it.
    call.ask_first(call.voice.say("note.finalising"))
    return _changed(notes.finalise(notes.named(note)))


def _changed(note: Note) -> View:
    return View(note, card=card_of(note))


def _with_text(call: Call, note: Note, text: str) -> View:
    """If the user is asked first, they must see the words that would be added."""
    return View(note, card=card_of(note), preview=shown(note, text, call.voice))
