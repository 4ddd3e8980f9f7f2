"""Telling the user about money when they have not asked."""

from uuid import UUID

from ..core.unit_of_work import UnitOfWork
from ..schedule.delivery.firing import notify
from ..schedule.inbox import Notification, occurrences


def warn_once(unit: UnitOfWork, about: UUID, text: str) -> None:
    """Through the inbox and the user's destinations, as a reminder goes. Call it under the user's lock."""
    if not unit.newest(Notification, occurrences.c.reminder_uid == about, limit=1):
        note = {"user_id": unit.user.id, "reminder_uid": about, "kind": "money", "due": unit.moment, "text": text}
        notify(unit.connection, [note], unit.moment)
