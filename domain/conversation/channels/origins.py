"""The chat in which a reminder was set, a briefing asked for or a task started, so that it returns there."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any
from uuid import UUID

from sqlalchemy import Column, Connection, DateTime, Table, Text, Uuid, exists, func, literal, select, union
from sqlalchemy.dialects.postgresql import ARRAY, insert

from ....storage.schema import metadata
from ...core.changes import UNDO_WINDOW, changes
from ...core.journal import Change
from ...core.unit_of_work import UnitOfWork
from ...schedule.briefings import Briefing, briefings
from ...schedule.reminders import Reminder, reminders
from .bindings import binding_key, bindings

OPTION = "binding"
"""Where a run's context names its chat."""

origins = Table(
    "origins",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("uid", Uuid, primary_key=True),
    binding_key(),
    Column("created_at", DateTime(timezone=True), nullable=False),
)


def newly_scheduled(made: Iterable[Change]) -> list[UUID]:
    added = (each.after for each in made if not (each.before or each.undone))
    return [each.uid for each in added if isinstance(each, Reminder | Briefing)]


def note_origin(unit: UnitOfWork, options: Mapping[str, Any], uids: list[UUID]) -> None:
    """Any caller can set an option, so only a chat of the user's own counts."""
    if OPTION not in options or not uids:
        return
    with suppress(ValueError):
        own = (bindings.c.id == UUID(str(options[OPTION]))) & (bindings.c.user_id == unit.user.id)
        each = func.unnest(literal(uids, ARRAY(Uuid)))
        rows = select(bindings.c.user_id, each, bindings.c.id, literal(unit.moment)).where(own)
        unit.connection.execute(insert(origins).from_select(origins.c.keys(), rows).on_conflict_do_nothing())


def chats_for(connection: Connection, users: Collection[str], uids: Collection[UUID]) -> list[Any]:
    """Rows of a user, a chat, and the uid that it is owed, or None where it is owed all."""
    set_there = select(origins.c.user_id, origins.c.binding_id, origins.c.uid)
    everything = select(bindings.c.user_id, bindings.c.id, literal(None, Uuid)).where(bindings.c.all_reminders)
    owed = union(
        set_there.where(origins.c.user_id.in_(users), origins.c.uid.in_(uids)),
        everything.where(bindings.c.user_id.in_(users)),
    )
    return list(connection.execute(owed))


def forget_origins(connection: Connection, now: datetime) -> None:
    """Of what is gone and cannot be brought back. No task runs for as long as a new row is spared."""
    user, uid = origins.c.user_id, origins.c.uid
    live = (exists().where(table.c.user_id == user, table.c.uid == uid) for table in (reminders, briefings))
    undoable = exists().where(changes.c.user_id == user, changes.c.before["uid"].astext == uid.cast(Text))
    old = origins.c.created_at < now - UNDO_WINDOW
    connection.execute(origins.delete().where(old, ~undoable, *(~each for each in live)))
