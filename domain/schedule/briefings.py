"""A morning agenda and spending digests: which of them a user gets, and when. No model has a part in one."""

from collections.abc import Iterator
from datetime import datetime, time
from typing import ClassVar, Literal
from zoneinfo import ZoneInfo

from pydantic import Field
from sqlalchemy import Boolean, Column, DateTime, Index, Text, UniqueConstraint
from sqlalchemy.dialects.postgresql import JSONB

from ...language import Direction, Repeat, read_repeat
from ...language.times.describe import describe_repeat
from ...language.wording import Localizer
from ..core.records import Record, record_table
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .recurrence import fire_times

Kind = Literal["morning", "weekly", "monthly"]

USUAL: dict[Kind, Repeat] = {
    "morning": Repeat(unit="day", times=(time(8),)),
    "weekly": Repeat(unit="week", weekdays=(0,), times=(time(9),)),
    "monthly": Repeat(unit="month", month_days=(1,), times=(time(9),)),
}

briefings = record_table(
    "briefings",
    Column("kind", Text, nullable=False),
    Column("repeat", JSONB, nullable=False),
    Column("next_at", DateTime(timezone=True)),
    Column("enabled", Boolean, nullable=False, server_default="true"),
    UniqueConstraint("user_id", "kind"),
    Index("briefings_due", "next_at"),
)


class Briefing(Record, frozen=True):
    table: ClassVar = briefings
    noun: ClassVar = "briefing"
    domain: ClassVar = "schedule"

    kind: Kind
    repeat: Repeat
    """It follows the user from one time zone to another."""
    next_at: datetime | None
    enabled: bool = Field(default=True, exclude=True)
    """One that is turned off keeps its time for when it is turned on again."""

    @property
    def is_deleted(self) -> bool:
        return not self.enabled

    @property
    def label(self) -> str:
        return self.kind

    def times(self, zone: ZoneInfo, after: datetime) -> Iterator[datetime]:
        return fire_times(self.repeat, created=self.created_at, zone=zone, default_time=time(9), after=after)

    def details(self, voice: Localizer) -> list[str]:
        return [voice.say(f"briefing.kinds.{self.kind}"), describe_repeat(self.repeat, voice.language)]

    def line(self, voice: Localizer) -> str:
        return " · ".join(self.details(voice))


def subscribed(unit: UnitOfWork, kind: Kind | None = None) -> list[Briefing]:
    return [each for each in unit.every(Briefing) if each.enabled and kind in (None, each.kind)]


def subscribe(unit: UnitOfWork, kind: Kind, when: str) -> Briefing:
    """`when` is a clock time, a day or a whole repetition. What it leaves out stays as it was."""
    old = next((each for each in unit.every(Briefing) if each.kind == kind), None)
    repeat = _with(unit, old.repeat if old else USUAL[kind], when, kind)
    values = columns(unit, kind, repeat, old.created_at if old else unit.moment)
    return unit.journal.change(old, enabled=True, **values) if old else unit.journal.add(Briefing, [values])[0]


def unsubscribe(unit: UnitOfWork, kind: Kind | None) -> list[Briefing]:
    if not (found := subscribed(unit, kind)):
        raise Refusal("briefing.none")
    unit.journal.change_all(found, enabled=False, next_at=None)
    return found


def columns(unit: UnitOfWork, kind: Kind, repeat: Repeat, created: datetime) -> dict[str, object]:
    if repeat.within_day or len(repeat.times) > 1:
        raise Refusal("briefing.too_often")
    times = fire_times(repeat, created=created, zone=unit.user.zone, default_time=time(9), after=unit.moment)
    return {"kind": kind, "repeat": repeat.model_dump(mode="json", exclude_defaults=True), "next_at": next(times, None)}


def _with(unit: UnitOfWork, repeat: Repeat, words: str, kind: Kind) -> Repeat:
    if not words:
        return repeat
    if given := read_repeat(words, unit.now, unit.voice.region):
        if given.unit == repeat.unit and not (given.weekdays or given.month_days or given.official):
            given = given.model_copy(update={"weekdays": repeat.weekdays, "month_days": repeat.month_days})
        return given if given.times or given.within_day else given.model_copy(update={"times": repeat.times})
    when = unit.time(words, Direction.FORWARD)
    clock = when.start.time() if when.has_clock else when.usual_time or repeat.times[0]
    if when.half_day_guessed and kind == "morning":
        clock = clock.replace(hour=clock.hour % 12)
    days = {"weekly": {"weekdays": (when.start.weekday(),)}, "monthly": {"month_days": (when.start.day,)}}
    named = days.get(kind, {}) if when.has_day and not when.is_period and repeat.unit == USUAL[kind].unit else {}
    return repeat.model_copy(update={"times": (clock,), "positions": () if named else repeat.positions, **named})
