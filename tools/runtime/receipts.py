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


def counted(nouns: Counter[str] | dict[str, int], voice: Localizer) -> str:
    return voice.listing([voice.say(f"{noun}.count", count=count) for noun, count in nouns.items()])


def _done(change: Change, voice: Localizer) -> str:
    section = "redo" if change.redone else "undo" if change.undone else change.record.noun
    return f"{voice.say(f'{section}.{_action(change)}')} {_described(change, voice)}"


def _proposed(change: Change, voice: Localizer) -> str:
    record = change.record
    # A new row has no number until it is really added.
    described = _described(change, voice) if change.before else " · ".join(filter(None, record.details(voice)))
    return voice.say(f"proposal.{_action(change)}", noun=voice.say(f"{record.noun}.noun"), line=described)


def _lines(lines: list[str], rest: Sequence[Change], voice: Localizer) -> str:
    if rest:
        lines.append(voice.say("list.and", rest=counted(Counter(change.record.noun for change in rest), voice)))
    return "\n".join(lines)


def _action(change: Change) -> Action:
    return "added" if change.before is None else "deleted" if change.after is None else "changed"


def _described(change: Change, voice: Localizer) -> str:
    before, after = change.before, change.after
    if before is None or after is None:
        return change.record.line(voice)
    differing = _differing(change, voice)
    if not differing:
        return after.line(voice)
    if isinstance(after, Profile):
        return " · ".join(new for _, new in differing)
    was = _was(differing)
    return voice.say("format.was", line=after.line(voice), old=was) if was else after.line(voice)


def _differing(change: Change, voice: Localizer) -> list[tuple[str, str]]:
    if change.before is None or change.after is None:
        return []
    pairs = zip(change.before.details(voice), change.after.details(voice), strict=True)
    return [(old, new) for old, new in pairs if old != new]


def _was(differing: list[tuple[str, str]]) -> str:
    return " · ".join(old for old, _ in differing if old)
