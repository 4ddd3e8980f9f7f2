"""What a user's own wordings mean, as their yes to an offer, or a model's reading that they left standing, taught."""

from typing import ClassVar

from sqlalchemy import Column, Index, Text

from ...language.wording import Localizer
from ..core.records import Record, record_table
from ..core.unit_of_work import UnitOfWork

MAX_WORDING = 300

wordings = record_table(
    "wordings",
    Column("wording", Text, nullable=False),
    Column("act", Text, nullable=False),
    Column("example", Text, nullable=False),
    Index("wordings_by_wording", "user_id", "wording"),
)


class Wording(Record, frozen=True):
    table: ClassVar = wordings
    noun: ClassVar = "wording"
    domain: ClassVar = "wordings"
    """None of the subgraphs', so that "delete the second one" after a list of them takes no memory."""

    wording: str
    """Such as "gave the cleaner {amount}"."""
    act: str
    example: str
    """The row that it was learned from, such as "entries/41". Empty for one that was imported."""

    @property
    def label(self) -> str:
        return self.wording

    def details(self, voice: Localizer) -> list[str]:
        return [self.wording.replace("{amount}", "…").replace("{time}", "…"), voice.say(f"pending.choices.{self.act}")]


def learn_wording(unit: UnitOfWork, wording: str, act: str, example: str) -> None:
    with unit.journal.side_effects():
        if earlier := unit.newest(Wording, wordings.c.wording == wording, limit=None):
            unit.journal.remove(earlier)
        unit.journal.add(Wording, [{"wording": wording, "act": act, "example": example}])


def act_taught(unit: UnitOfWork, wording: str) -> str | None:
    found = unit.newest(Wording, wordings.c.wording == wording, limit=1)
    return act_of(unit, found[0]) if found else None


def act_of(unit: UnitOfWork, lesson: Wording) -> str | None:
    """A lesson holds while the row that it came from is there, and follows a correction of that entry's kind."""
    if not lesson.example:
        return lesson.act
    table, _, number = lesson.example.partition("/")
    kind = Record.kinds[table]
    rows = unit.newest(kind, kind.table.c.id == int(number), limit=1)
    return getattr(rows[0], "kind", lesson.act) if rows else None
