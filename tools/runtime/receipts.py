"""Receipts and previews. Both are worded from the journal's rows, never from what a caller asked for."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from ...domain.core.journal import Change
from ...domain.people.users import Profile
from ...language.wording import Localizer

MAX_LINES = 20

Action = Literal["added", "changed", "deleted"]


class ChangedRow(BaseModel, frozen=True):
    name: str
    """Such as "entries/41"."""
    action: Action
    revision: int | None
    """As the change left it. None if it deleted the row."""
    was: str = ""
    """The facts that an edit replaced."""


def changed_rows(changes: Sequence[Change], voice: Localizer) -> list[ChangedRow]:
    return [
        ChangedRow(
            name=f"{each.record.table.name}/{each.record.id}",
            action=_action(each),
            revision=each.after and each.after.revision,
            was=_was(_differing(each, voice)),
        )
        for each in changes
    ]


def receipt(changes: Sequence[Change], voice: Localizer) -> str:
    """What was done, a row to a line."""
    return _lines([_done(change, voice) for change in changes[:MAX_LINES]], changes[MAX_LINES:], voice)


def preview(changes: Sequence[Change], voice: Localizer) -> str:
    """What a yes would do, a row to a line."""
    return _lines([_proposed(change, voice) for change in changes[:MAX_LINES]], changes[MAX_LINES:], voice)


def brief_line(change: Change, voice: Localizer) -> str:
    """The row's line. After an edit, its details are only the first, which names it, and those that are new."""
    line, differing = change.record.line(voice), _differing(change, voice)
    if not differing:
        return line
    details = change.record.details(voice)
    kept = dict.fromkeys([details[0], *(new for _, new in differing)])
    return line.replace(" · ".join(filter(None, details)), " · ".join(filter(None, kept)))


def counted(nouns: Counter[str] | dict[str, int], voice: Localizer) -> str:
    return voice.listing([voice.say(f"{noun}.count", count=count) for noun, count in nouns.items()])


def _done(change: Change, voice: Localizer) -> str:
    section = "redo" if change.redone else "undo" if change.undone else change.record.noun
    return f"{voice.say(f'{section}.{_action(change)}')} {_described(change, voice)}"


def _proposed(change: Change, voice: Localizer) -> str:
    record = change.record
    # A new row has no number until it is really added. An old one is shown whole, to tell it from others.
    new = " · ".join(filter(None, record.details(voice)))
    described = _described(change, voice, in_full=True) if change.before else new
    return voice.say(f"proposal.{_action(change)}", noun=voice.say(f"{record.noun}.noun"), line=described)


def _lines(lines: list[str], rest: Sequence[Change], voice: Localizer) -> str:
    if rest:
        lines.append(voice.say("list.and", rest=counted(Counter(change.record.noun for change in rest), voice)))
    return "\n".join(lines)


def _action(change: Change) -> Action:
    return "added" if change.before is None else "deleted" if change.after is None else "changed"


def _described(change: Change, voice: Localizer, *, in_full: bool = False) -> str:
    differing = _differing(change, voice)
    if differing and isinstance(change.after, Profile):
        return " · ".join(new for _, new in differing)
    line, was = change.record.line(voice) if in_full else brief_line(change, voice), _was(differing)
    return voice.say("format.was", line=line, old=was) if was else line


def _differing(change: Change, voice: Localizer) -> list[tuple[str, str]]:
    return change.after.differences(change.before, voice) if change.before and change.after else []


def _was(differing: list[tuple[str, str]]) -> str:
    return " · ".join(old for old, _ in differing if old)
