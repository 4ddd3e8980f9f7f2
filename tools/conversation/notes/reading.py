"""Listing, searching, reading and comparing notes."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from ....domain.conversation.notes import Notes
from ....domain.conversation.notes.diffs import as_text, compare
from ...runtime.call import Call
from ...runtime.declaration import Risk
from ...runtime.parameters import Id, Limit, Phrase
from ...runtime.views import MAX_SHOWN, View, listing, rows_of
from .parameters import Number, Which, card_of, note_tool, shown

_MOST_LINES = 300


@note_tool(risk=Risk.READ, title="List notes")
def note_list(call: Call) -> View:
    """The user's notes and drafts."""
    say, notes = call.voice.say, Notes(call.unit).listed()
    # People call their memories notes too.
    empty = "note.only_memories" if not notes and call.memories.recent(1) else "note.none"
    view = listing(call.voice, notes, title=say("note.list"), empty=say(empty))
    return replace(view, card=_list_card(view.data))


@note_tool(risk=Risk.READ, title="Search notes")
def note_search(call: Call, query: Annotated[Phrase, Field(min_length=1)], limit: Limit = 10) -> View:
    """Search the notes by keywords."""
    voice, found = call.voice, Notes(call.unit).search(query, limit=limit)
    heading = voice.say("note.found" if found else "note.nothing_found", words=query)
    lines = [f"{each.note.line(voice)}\n    {each.excerpt}" for each in found[:MAX_SHOWN]]
    data = [each.note.model_dump() | {"excerpt": each.excerpt} for each in found]
    return View(data, "\n".join([heading, *lines]), shown=rows_of([each.note for each in found]), card=_list_card(data))


@note_tool(risk=Risk.READ, title="Read a note", room=8000)
def note_read(call: Call, note: Which = "", version: Number | None = None, start: Id = 0) -> View:
    """A note's text. If it is cut off, go on from the character `start`."""
    notes = Notes(call.unit)
    found = notes.named(note)
    read = notes.version(found, version)
    as_then, text = found.model_copy(update={"version": read.number}), read.text[start:]
    words = f"{as_then.line(call.voice)}\n{shown(found, text, call.voice)}"
    return View(as_then.model_dump() | {"text": text}, words, shown=rows_of([found]), card=card_of(as_then, read=True))


@note_tool(risk=Risk.READ, title="List a note's versions")
def note_versions(call: Call, note: Which = "") -> View:
    """A note's versions."""
    voice, notes = call.voice, Notes(call.unit)
    found = notes.named(note)
    editions = notes.editions(found)[::-1]
    lines = [
        voice.say(
            f"note.edition.{each.author}",
            number=each.number,
            moment=voice.moment(each.made_at.replace(second=0)),
            count=each.characters,
        )
        for each in editions[:MAX_SHOWN]
    ]
    lines += [voice.say("list.more", count=rest)] if (rest := len(editions) - MAX_SHOWN) > 0 else []
    return View(
        found.model_dump() | {"versions": editions},
        "\n".join([found.line(voice), *lines]),
        card=card_of(found, versions=editions[:MAX_SHOWN]),
    )


@note_tool(risk=Risk.READ, title="Compare a note's versions")
def note_compare(call: Call, note: Which = "", before: Number | None = None, after: Number | None = None) -> View:
    """What changed between two versions, by default the last two."""
    notes = Notes(call.unit)
    found = notes.named(note)
    new = notes.version(found, after)
    old = notes.version(found, before or max(new.number - 1, 1))
    lines = compare(old.text, new.text)
    numbers = {"before": old.number, "after": new.number}
    key = "note.compared" if lines else "note.same" if found.version > 1 else "note.one_version"
    heading = call.voice.say(key, title=found.title, **numbers)
    words = f"{heading}\n{shown(found, as_text(lines), call.voice)}".rstrip()
    return View(
        found.model_dump() | numbers | {"lines": lines},
        words,
        card=card_of(found, **numbers, lines=lines[:_MOST_LINES], more_lines=max(len(lines) - _MOST_LINES, 0)),
    )


@note_tool(risk=Risk.READ, title="Download a note")
def note_download(call: Call, note: Which = "") -> View:
    """Offer a note to the user as a file."""
    found = Notes(call.unit).named(note)
    words = call.voice.say("note.download", line=found.line(call.voice), id=found.id)
    card = {"kind": "download", "href": f"/api/v1/notes/{found.id}/download", "name": found.file_name}
    return View(found.model_dump() | {"file_name": found.file_name}, words, card=card)


def _list_card(notes: list[Any]) -> dict[str, Any] | None:
    return {"kind": "notes", "notes": notes[:MAX_SHOWN], "total": len(notes)} if notes else None
