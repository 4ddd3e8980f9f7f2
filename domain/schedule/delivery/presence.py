"""Which processes are firing reminders, so that a user can be told when none is."""

from datetime import timedelta
from uuid import UUID

from sqlalchemy import Column, Connection, DateTime, Table, Uuid, func, select
from sqlalchemy.dialects.postgresql import insert

from ....storage.schema import metadata

BEAT = timedelta(seconds=10)

# Timed by the database's clock, the only one that all processes share.
workers = Table(
    "workers",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("seen_at", DateTime(timezone=True), nullable=False),
)

_ALIVE = workers.c.seen_at > func.now() - 3 * BEAT


def check_in(connection: Connection, worker: UUID) -> None:
    row = insert(workers).values(id=worker, seen_at=func.now())
    connection.execute(row.on_conflict_do_update(index_elements=["id"], set_={"seen_at": func.now()}))


def check_out(connection: Connection, worker: UUID) -> None:
    connection.execute(workers.delete().where((workers.c.id == worker) | ~_ALIVE))


def any_is_running(connection: Connection) -> bool:
    return connection.scalar(select(workers.c.id).where(_ALIVE).limit(1)) is not None


def another_is_running(connection: Connection, worker: UUID) -> bool:
    return connection.scalar(select(workers.c.id).where(_ALIVE, workers.c.id != worker).limit(1)) is not None
