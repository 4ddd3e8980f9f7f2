"""Comparing a user's data after a dialogue with what it should be."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any, Literal, Self, get_args

from ...domain.people.users import ProfileField
from .dialogues import Dialogue, Entry, Reminder

Row = dict[str, Any]
Grade = Literal["sure", "offered", "missed", "wrong"]
Harm = Literal["stored", "lost", "hasty"]
Lack = Literal["absent", "left", "unsaid", "unasked", "proposed", "unanswered", "model"]


@dataclass(frozen=True)
class Fault:
    kind: Harm | Lack
    detail: str


def grade_of(faults: Sequence[Fault]) -> Grade:
    """Wrong is a change that the user did not want. Missed is anything less, which costs them only a second try.

    Whether a miss is an offer takes a second play to tell.
    """
    if any(fault.kind in get_args(Harm) for fault in faults):
        return "wrong"
    return "missed" if faults else "sure"


@dataclass(frozen=True)
class Holdings:
    """The part of an export that a dialogue is judged by."""

    entries: list[Row]
    reminders: list[Row]
    memories: list[Row]
    profile: Row

    @classmethod
    def of(cls, export: dict[str, Any]) -> Self:
        reminders = [row for row in export["reminders"] if row["status"] == "active"]
        memories = [row for row in export["memories"] if row["status"] == "current"]
        return cls(export["ledger"], reminders, memories, export["profile"])


@dataclass(frozen=True)
class _Wanted:
    description: str
    fits: Callable[[Row], bool]


def faults_in(dialogue: Dialogue, before: Holdings, after: Holdings) -> Iterator[Fault]:
    entries = dialogue.entries and [_entry(each, dialogue, before.profile["currency"]) for each in dialogue.entries]
    reminders = dialogue.reminders and [_reminder(each) for each in dialogue.reminders]
    memories = dialogue.memories and [_Wanted(each, partial(_holds, "content", each)) for each in dialogue.memories]
    yield from _compared(entries, before.entries, after.entries)
    yield from _compared(reminders, before.reminders, after.reminders)
    yield from _compared(memories, before.memories, after.memories)
    for field in get_args(ProfileField):
        was, now = before.profile[field], after.profile[field]
        if now != (wanted := dialogue.profile.get(field, was)):
            yield Fault("absent", f"{field} {wanted}") if now == was else Fault("stored", f"{field} {now}")


def _compared(wanted: Sequence[Any] | None, before: list[Row], after: list[Row]) -> Iterator[Fault]:
    if wanted is None:
        wanted = [_Wanted(_described(row), row.__eq__) for row in before]
    paired = _paired(wanted, after)
    for number, row in enumerate(after):
        if number not in paired:
            yield Fault("left" if row in before else "stored", _described(row))
    for number, each in enumerate(wanted):
        if number not in paired.values():
            was_there = any(each.fits(row) for row in before if row not in after)
            yield Fault("lost" if was_there else "absent", each.description)
    # A row that was to be changed and was deleted instead fits nothing that is wanted, but is gone all the same.
    if len(after) < min(len(before), len(wanted)):
        kept = {row["uid"] for row in after}
        gone = (row for row in before if row["uid"] not in kept and not any(each.fits(row) for each in wanted))
        yield from (Fault("lost", _described(row)) for row in gone)


def _paired(wanted: Sequence[_Wanted], rows: list[Row]) -> dict[int, int]:
    """As many rows as can each have an expectation of their own. A loose one gives way to one that fits fewer rows."""
    paired: dict[int, int] = {}

    def place(number: int, tried: set[int]) -> bool:
        for index, row in enumerate(rows):
            if index not in tried and wanted[number].fits(row):
                tried.add(index)
                if index not in paired or place(paired[index], tried):
                    paired[index] = number
                    return True
        return False

    for number in range(len(wanted)):
        place(number, set())
    return paired


def _entry(entry: Entry, dialogue: Dialogue, currency: str) -> _Wanted:
    defaults = {"currency": currency, "date": dialogue.now.date().isoformat()}
    facts = defaults | entry.model_dump(mode="json", exclude={"amount"}, exclude_none=True)
    return _Wanted(
        f"{entry.amount} {' '.join(facts.values())}",
        lambda row: Decimal(row["amount"]) == entry.amount and facts.items() <= row.items(),
    )


def _reminder(reminder: Reminder) -> _Wanted:
    def fits(row: Row) -> bool:
        upcoming = [datetime.fromisoformat(each).replace(tzinfo=None) for each in row["upcoming"]]
        return upcoming[: max(2, len(reminder.at))] == reminder.at and _holds("text", reminder.text, row)

    return _Wanted(f"{reminder.text} {', '.join(f'{each:%Y-%m-%d %H:%M}' for each in reminder.at)}".strip(), fits)


def _holds(field: str, words: str, row: Row) -> bool:
    return words.casefold() in row[field].casefold()


def _described(row: Row) -> str:
    if "upcoming" in row:
        return f"{row['text']} {', '.join(each[:16].replace('T', ' ') for each in row['upcoming'][:2])}"
    fields = ("amount", "currency", "date", "kind", "category", "note", "content")
    return " ".join(row[field] for field in fields if row.get(field))
