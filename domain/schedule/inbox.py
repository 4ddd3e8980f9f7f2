"""Firing due reminders into their users' inboxes, once each however many processes try."""

from collections import deque
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any, ClassVar
from uuid import UUID

from sqlalchemy import Boolean, Column, Connection, DateTime, Index, Text, UniqueConstraint, Uuid, select, update
from sqlalchemy.dialects.postgresql import insert

from ...language.wording import Voice
from ..journal import reserve_ids
from ..records import Record, record_table, revisions
from .reminders import Reminder, reminders

LATE_AFTER = timedelta(minutes=1)
BATCH = 200

# A row outlives its reminder. The unique key makes a second firing of one occurrence impossible.
occurrences = record_table(
    "occurrences",
    Column("reminder_uid", Uuid, nullable=False),
    Column("due", DateTime(timezone=True), nullable=False),
    Column("text", Text, nullable=False),
    Column("late", Boolean, nullable=False),
    Column("shown", Boolean, nullable=False, server_default="false"),
    UniqueConstraint("user_id", "reminder_uid", "due"),
    Index("occurrences_unshown", "user_id", postgresql_where="NOT shown"),
)


class Notification(Record, frozen=True):
    table: ClassVar = occurrences
    noun: ClassVar = "notification"
    domain: ClassVar = "schedule"

    reminder_uid: UUID
    text: str
    due: datetime
    late: bool

    @property
    def label(self) -> str:
        return self.text

    def line(self, voice: Voice) -> str:
        key = "notification.late" if self.late else "notification.due"
        return voice.say(key, text=self.text, moment=voice.moment(self.due))


def fire_due(connection: Connection, now: datetime) -> int:
    """Fire up to BATCH due reminders that no other process has in hand, and return how many."""
    due = select(reminders).where(reminders.c.next_at <= now).order_by(reminders.c.next_at).limit(BATCH)
    rows = connection.execute(due.with_for_update(skip_locked=True)).mappings().all()
    for row in sorted(rows, key=lambda row: row.user_id):  # Users' counters in one order, so passes cannot deadlock.
        _fire(connection, row.user_id, Reminder(**row), now)
    return len(rows)


def _fire(connection: Connection, user_id: str, reminder: Reminder, now: datetime) -> None:
    due = _latest_due(reminder, now)
    occurrence = insert(occurrences).values(
        user_id=user_id,
        id=reserve_ids(connection, user_id, occurrences, 1),
        revision=revisions.next_value(),
        created_at=now,
        reminder_uid=reminder.uid,
        text=reminder.text,
        due=due,
        late=now - due > LATE_AFTER,
    )
    connection.execute(occurrence.on_conflict_do_nothing())
    this = (reminders.c.user_id == user_id) & (reminders.c.id == reminder.id)
    connection.execute(update(reminders).where(this).values(next_at=next(reminder.fires(after=now), None)))


def notifications(connection: Connection, user_id: str) -> list[Notification]:
    return _in_order(connection, select(occurrences).where(occurrences.c.user_id == user_id))


def take_unshown(connection: Connection, user_id: str) -> list[Notification]:
    """The notifications that no terminal has shown yet. Each is handed out once, if the transaction commits."""
    unshown = (occurrences.c.user_id == user_id) & ~occurrences.c.shown
    return _in_order(connection, update(occurrences).where(unshown).values(shown=True).returning(occurrences))


def _in_order(connection: Connection, statement: Any) -> list[Notification]:
    found = (Notification(**row) for row in connection.execute(statement).mappings())
    return sorted(found, key=lambda each: (each.due, each.id))


def _latest_due(reminder: Reminder, now: datetime) -> datetime:
    """After downtime a repeating reminder fires once, for the last time that it missed."""
    assert reminder.next_at
    for since in (now - timedelta(days=1), reminder.next_at):  # The last day first, to spare a walk through months.
        missed = takewhile(lambda moment: moment <= now, reminder.fires(after=max(since, reminder.next_at)))
        if last := deque(missed, maxlen=1):
            return last[0]
    return reminder.next_at
