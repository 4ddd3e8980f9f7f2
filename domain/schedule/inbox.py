"""The inbox: one row for each reminder that fired, briefing, ended background task and warning about money."""

from datetime import datetime, timedelta
from typing import Any, ClassVar, Literal
from uuid import UUID

from sqlalchemy import Boolean, Column, Connection, DateTime, Index, Text, UniqueConstraint, Uuid, select, update

from ...language.wording import Localizer
from ..core.records import Record, record_table

LATE_AFTER = timedelta(minutes=1)

Kind = Literal["reminder", "nag", "briefing", "task", "money"]

# A row outlives its reminder. The unique key makes a second firing of one occurrence impossible.
occurrences = record_table(
    "occurrences",
    Column("reminder_uid", Uuid, nullable=False),
    Column("due", DateTime(timezone=True), nullable=False),
    Column("text", Text, nullable=False),
    Column("late", Boolean, nullable=False),
    Column("shown", Boolean, nullable=False, server_default="false"),
    Column("dismissed", Boolean, nullable=False, server_default="false"),  # From the pop-ups of every page.
    Column("kind", Text, nullable=False, server_default="reminder"),
    Column("event_at", DateTime(timezone=True)),
    UniqueConstraint("user_id", "reminder_uid", "due"),
    Index("occurrences_unshown", "user_id", postgresql_where="NOT shown"),
)


class Notification(Record, frozen=True):
    table: ClassVar = occurrences
    noun: ClassVar = "notification"
    domain: ClassVar = "schedule"

    reminder_uid: UUID
    """Or the briefing's, or the background task's."""
    text: str
    due: datetime
    late: bool
    kind: Kind
    event_at: datetime | None
    """The time of the event that it gives advance notice of."""

    @property
    def label(self) -> str:
        return self.text

    def line(self, voice: Localizer) -> str:
        if self.kind in ("briefing", "task", "money"):
            return self.text
        text = self.text or voice.say("reminder.untitled")
        if self.event_at:
            text = voice.say("notification.ahead", text=text, moment=voice.moment(self.event_at))
        key = "late" if self.late else "coming" if self.event_at else "due"
        line = voice.say(f"notification.{key}", text=text, moment=voice.moment(self.due))
        return voice.say("notification.nag", line=line) if self.kind == "nag" else line


def notifications(connection: Connection, user_id: str) -> list[Notification]:
    return _in_order(connection, select(occurrences).where(occurrences.c.user_id == user_id))


def take_unshown(connection: Connection, user_id: str) -> list[Notification]:
    """The notifications that no terminal has shown yet. Each is handed out once, if the transaction commits."""
    unshown = (occurrences.c.user_id == user_id) & ~occurrences.c.shown
    return _in_order(connection, update(occurrences).where(unshown).values(shown=True).returning(occurrences))


def _in_order(connection: Connection, statement: Any) -> list[Notification]:
    found = (Notification(**row) for row in connection.execute(statement).mappings())
    return sorted(found, key=lambda each: (each.due, each.id))
