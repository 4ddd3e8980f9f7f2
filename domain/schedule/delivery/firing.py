"""Firing due reminders into their users' inboxes, once each however many processes try."""

import logging
from collections import Counter, deque
from datetime import datetime, timedelta
from itertools import count, takewhile
from typing import Any

from sqlalchemy import Connection, bindparam, func, select, update
from sqlalchemy.dialects.postgresql import insert

from ...core.changes import counters
from ...core.records import revisions
from ..events import TICK, Event
from ..inbox import LATE_AFTER, occurrences
from ..reminders import Reminder, reminders
from .outbox import post

logger = logging.getLogger(__name__)

BATCH = 200
PATIENCE = "250ms"

Values = dict[str, Any]


def fire_due(connection: Connection, now: datetime, user_id: str | None = None) -> int:
    """Fire up to BATCH due reminders that no other process has in hand, and return how many.

    The inbox's row, the outbox's rows and the reminder's next time are committed together or not at all.
    It waits only briefly for other transactions: see `wait_briefly`.
    """
    own = (occurrences.c.user_id == reminders.c.user_id) & (occurrences.c.reminder_uid == reminders.c.uid)
    latest = select(func.max(occurrences.c.due)).where(own).scalar_subquery().label("latest")
    due = select(reminders, latest).where(reminders.c.next_at <= now).order_by(reminders.c.next_at).limit(BATCH)
    due = due.where(reminders.c.user_id == user_id) if user_id else due
    rows = connection.execute(due.with_for_update(skip_locked=True, of=reminders)).mappings().all()
    notes, changes = [], []
    for row in rows:
        try:
            note, change = _fire(Reminder(**row), now)
        except Exception:  # One reminder whose times cannot be worked out must not hold up everybody's.
            logger.exception("Reminder %s fires for the last time, since its times cannot be worked out", row.uid)
            note = {"text": row.text, "due": row.next_at, "kind": "reminder", "event_at": None}
            change = {"next_at": None, "again_at": None, "fired_at": row.next_at}
            change |= {"fired_for": None, "snoozed_to": None}
        changes.append(change | {"owner": row.user_id, "number": row.id})
        # An undo can bring back a time that the reminder has since fired for, or beyond.
        if row.latest is None or note["due"] > row.latest:
            notes.append(note | {"user_id": row.user_id, "reminder_uid": row.uid})
    if rows:
        wait_briefly(connection)
        this = (reminders.c.user_id == bindparam("owner")) & (reminders.c.id == bindparam("number"))
        connection.execute(update(reminders).where(this), changes)
        notify(connection, notes, now)
    return len(rows)


def users_with_due(connection: Connection, now: datetime) -> list[str]:
    return list(connection.scalars(select(reminders.c.user_id).where(reminders.c.next_at <= now).distinct()))


def wait_briefly(connection: Connection) -> None:
    """From here the transaction raises LockTimeout rather than wait long, as for an inbox that an import has."""
    connection.execute(select(func.set_config("lock_timeout", PATIENCE, True)))


def notify(connection: Connection, notes: list[Values], now: datetime) -> None:
    """Put these in their users' inboxes and on the way to their destinations, unless they have been already."""
    if not notes:
        return
    numbers = _reserve_numbers(connection, Counter(note["user_id"] for note in notes))
    rows = [note | {"id": next(numbers[note["user_id"]]), "late": now - note["due"] > LATE_AFTER} for note in notes]
    adding = insert(occurrences).values(revision=revisions.next_value(), created_at=now).on_conflict_do_nothing()
    added = adding.returning(occurrences.c.user_id, occurrences.c.id, occurrences.c.reminder_uid)
    post(connection, connection.execute(added, rows).all(), now)


def _reserve_numbers(connection: Connection, wanted: Counter[str]) -> dict[str, "count[int]"]:
    """Users' counters are taken in one order, so that two passes cannot deadlock."""
    rows = [{"user_id": user, "table_name": occurrences.name, "last_id": wanted[user]} for user in sorted(wanted)]
    counting = insert(counters)
    more = {"last_id": counters.c.last_id + counting.excluded.last_id}
    counting = counting.on_conflict_do_update(constraint=counters.primary_key, set_=more)
    found = connection.execute(counting.returning(counters.c.user_id, counters.c.last_id), rows)
    return {user: count(last - wanted[user] + 1) for user, last in found}


def _fire(reminder: Reminder, now: datetime) -> tuple[Values, Values]:
    """The inbox's row and the reminder's new state."""
    due, event = _latest_due(reminder, now)
    again_at = reminder.again_at
    is_warning = bool(reminder.alerts and event and due < event.alarms[-1])  # Nagging waits for the last alert.
    nags = reminder.nag is not None and not is_warning
    if reminder.nag and nags:
        due += reminder.nag * ((now - due) // reminder.nag) if event is None else timedelta(0)
        again_at = due + reminder.nag * ((now - due) // reminder.nag + 1)
    elif again_at and again_at <= now:
        again_at = None
    note = {
        "text": (event and event.text) or reminder.text,
        "due": due,
        "kind": "nag" if nags else "reminder",
        "event_at": event.start if event and event.start > due and not event.all_day else None,
    }
    change = {"next_at": reminder.next_fire(now, again_at), "again_at": again_at, "fired_at": due}
    if event:
        return note, change | {"fired_for": event.start, "snoozed_to": None}
    return note, change | {"fired_for": reminder.fired_for, "snoozed_to": reminder.snoozed_to}


def _latest_due(reminder: Reminder, now: datetime) -> tuple[datetime, Event | None]:
    """After downtime a reminder fires once, for the last time that it missed. A snooze or a nag has no event."""
    assert reminder.next_at
    again_at = reminder.again_at if reminder.again_at and reminder.again_at <= now else reminder.next_at
    # The last day first, to spare a walk through months.
    for since in dict.fromkeys((max(now - timedelta(days=1), reminder.next_at - TICK), reminder.next_at - TICK)):
        if last := deque(takewhile(lambda firing: firing[0] <= now, reminder.firings(since)), maxlen=1):
            return last[0] if last[0][0] >= again_at else (again_at, None)
    return again_at, None
