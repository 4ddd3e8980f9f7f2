"""Freezing what a draft is written from."""

from collections.abc import Sequence

from ....language.facts import holds_secret
from ...core.refusals import Refusal, Unclear
from ...core.unit_of_work import UnitOfWork
from ...memory.mentions import forgotten_turns
from ...memory.recall import constraints, relevant
from ...memory.search.meaning import Meaning
from ..conversations import Conversations
from .note import Quoted, Snapshot
from .notes import Notes

MAX_MATERIAL = 20_000
"""Characters of notes in one prompt."""
_MOST_MEMORIES, _MOST_TURNS, _LONGEST_LINE = 12, 3, 2000


def take_snapshot(
    unit: UnitOfWork, meaning: Meaning | None, brief: str, sources: Sequence[str], thread_id: str | None
) -> Snapshot:
    quoted = [_quoted(unit, name) for name in dict.fromkeys(sources)]
    check_size(*(each.text for each in quoted))
    known = dict.fromkeys(each.content for each in (*constraints(unit), *relevant(unit, meaning, brief)))
    return Snapshot(
        brief=brief,
        today=f"{unit.now:%Y-%m-%d %a}",
        writer=unit.user.profile.name or "",
        notes=quoted,
        memories=[each[:_LONGEST_LINE] for each in known if not holds_secret(each)][:_MOST_MEMORIES],
        conversation=_said(unit, thread_id) if thread_id else [],
    )


def check_size(*texts: str) -> None:
    if sum(map(len, texts)) > MAX_MATERIAL:
        raise Refusal("draft.too_long", limit=MAX_MATERIAL)


def _quoted(unit: UnitOfWork, name: str) -> Quoted:
    try:
        note = Notes(unit).named(name)
    except Unclear as unclear:  # No answer could go into one place of a list.
        raise Refusal("draft.which_source", words=name, notes="\n".join(c.label for c in unclear.choices)) from None
    return Quoted(title=note.title, version=note.version, text=Notes(unit).version(note).text)


def _said(unit: UnitOfWork, thread_id: str) -> list[str]:
    conversations = Conversations(unit)
    latest = conversations.transcript(conversations.claim(thread_id), _MOST_TURNS)
    forgotten = forgotten_turns(unit, thread_id, latest[0].at) if latest else set()
    kept = (each for each in latest if (each.at, each.text) not in forgotten)
    return [line[:_LONGEST_LINE] for each in kept for line in (f"user: {each.text}", f"assistant: {each.reply}")]
