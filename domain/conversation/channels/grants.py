"""Where a platform delivers one message for each that the person has granted: how many are left, and how many needed.

The platform keeps the true count and does not tell it, so a message is tried whatever this one says.
"""

from uuid import UUID

from sqlalchemy import Connection, func, select

from ...schedule.reminders import ACTIVE, reminders
from .bindings import Binding, bindings, change_binding
from .origins import origins


def add_grants(connection: Connection, binding_id: UUID, count: int) -> None:
    change_binding(connection, binding_id, grants=func.greatest(bindings.c.grants + count, 0))


def grants_needed(connection: Connection, binding: Binding) -> int:
    """One for each reminder that is still to fire and will go to this chat."""
    coming = select(func.count()).where(reminders.c.user_id == binding.user_id, ACTIVE)
    if not binding.all_reminders:
        set_there = select(origins.c.uid).where(
            origins.c.user_id == binding.user_id, origins.c.binding_id == binding.id
        )
        coming = coming.where(reminders.c.uid.in_(set_there))
    return connection.execute(coming).scalar_one()
