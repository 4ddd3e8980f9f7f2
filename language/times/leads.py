"""How long before an event an alert comes: "1 hour", "the night before", "前一天晚上8点"."""

import re
from datetime import UTC, datetime, time, timedelta, tzinfo

from pydantic import BaseModel, Field, field_validator

from ..grammar import Parse, phrase_tokens
from .read import GRAMMAR, read_duration

LONGEST_LEAD = timedelta(days=366)


class Lead(BaseModel, frozen=True, extra="forbid"):
    before: timedelta = Field(ge=timedelta(0), le=LONGEST_LEAD)
    at: time | None = None
    """With this, `before` counts whole days, and the alert keeps its clock time when the event's changes."""

    @field_validator("at")
    @classmethod
    def _on_wall_clock(cls, at: time | None) -> time | None:
        return at and at.replace(tzinfo=None)

    def alarm(self, start: datetime, zone: tzinfo) -> datetime:
        """Never later than the event's start."""
        if self.at is None:
            return start - self.before
        day = start.astimezone(zone).date() - self.before
        return min(datetime.combine(day, self.at, zone).astimezone(UTC), start)

    def words(self) -> str:
        """As `read_leads` takes it."""
        if self.at:
            return f"{self.before.days} days before at {self.at:%H:%M}"
        return f"{self.before.total_seconds() / 60:.10g} min"


def read_leads(text: str) -> list[Lead] | None:
    """Of a list that commas part. None if any of it is no lead."""
    leads = [_lead(each) for each in re.split("[,，、;；]", text) if each.strip()]
    return [each for each in leads if each] if all(leads) else None


def _lead(text: str) -> Lead | None:
    length = read_duration(text)
    found = (
        (abs(length), None) if length is not None else Parse(GRAMMAR, phrase_tokens(text), whole=True).all_as("lead")
    )
    return Lead(before=found[0], at=found[1]) if found and timedelta(0) <= found[0] <= LONGEST_LEAD else None
