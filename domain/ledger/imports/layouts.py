"""The options that a user gave for a layout of statement, kept for the next file like it."""

from collections.abc import Mapping
from typing import ClassVar

from sqlalchemy import Column, Text
from sqlalchemy.dialects.postgresql import JSONB

from ....language.wording import Localizer
from ...core.records import Record, record_table
from ...core.unit_of_work import UnitOfWork
from ..statements import Options

# Only ever added to, the latest standing. Undoing an import that was answered wrongly forgets the answer too.
layouts = record_table(
    "import_layouts", Column("layout", Text, nullable=False), Column("options", JSONB, nullable=False)
)


class Layout(Record, frozen=True):
    table: ClassVar = layouts
    noun: ClassVar = "layout"
    domain: ClassVar = "ledger"

    layout: str
    options: dict[str, str]

    @property
    def label(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self.options.items())

    def line(self, voice: Localizer) -> str:
        return voice.say("layout.line", options=self.label)


def remembered(unit: UnitOfWork) -> dict[str, Options]:
    return {each.layout: Options.model_validate(each.options) for each in unit.every(Layout)}


def remember(unit: UnitOfWork, read: Mapping[str, Options]) -> bool:
    """Whether there was anything new to keep."""
    known, rows = remembered(unit), []
    for layout, options in read.items():
        old = known.get(layout, Options()).given
        if (new := old | options.given) != old:
            rows.append({"layout": layout, "options": new})
    return bool(unit.journal.add(Layout, rows))
