"""Whether a user lets Daykeeper learn. Turning it off is a row, so that it is undone and exported like any other."""

from typing import ClassVar

from ....language.wording import Localizer
from ...core.records import Record, record_table
from ...core.unit_of_work import UnitOfWork

opt_outs = record_table("learning_opt_outs")


class OptOut(Record, frozen=True):
    table: ClassVar = opt_outs
    noun: ClassVar = "opt_out"
    domain: ClassVar = "memory"

    @property
    def label(self) -> str:
        return ""

    def details(self, voice: Localizer) -> list[str]:
        return [voice.say("opt_out.line")]

    def line(self, voice: Localizer) -> str:
        return self.details(voice)[0]


def may_learn(unit: UnitOfWork) -> bool:
    return not unit.newest(OptOut, limit=1)


def allow_learning(unit: UnitOfWork, allowed: bool) -> None:
    standing = unit.newest(OptOut, limit=None)
    if allowed and standing:
        unit.journal.remove(standing)
    elif not allowed and not standing:
        unit.journal.add(OptOut, [{}])
