"""Whether a user lets Daykeeper learn. Turning it off is a row, so that it is undone and exported like any other."""

from typing import ClassVar

from ...language.wording import Voice
from ..records import Record, record_table
from ..unit import Unit

opt_outs = record_table("learning_opt_outs")


class OptOut(Record, frozen=True):
    table: ClassVar = opt_outs
    noun: ClassVar = "opt_out"
    domain: ClassVar = "memory"

    @property
    def label(self) -> str:
        return ""

    def details(self, voice: Voice) -> list[str]:
        return [voice.say("opt_out.line")]

    def line(self, voice: Voice) -> str:
        return self.details(voice)[0]


def may_learn(unit: Unit) -> bool:
    return not unit.newest(OptOut, limit=1)


def allow_learning(unit: Unit, allowed: bool) -> None:
    standing = unit.newest(OptOut, limit=None)
    if allowed and standing:
        unit.journal.remove(standing)
    elif not allowed and not standing:
        unit.journal.add(OptOut, [{}])
