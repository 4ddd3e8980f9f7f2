"""Leased jobs: the one mechanism for work off the reply's path.

A job runs at least once. Its holder may die after the work and before recording it, so handlers must bear a repeat.
"""

import threading
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB, insert

from .schema import metadata


class Status(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


jobs = Table(
    "jobs",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    Column("kind", Text, nullable=False),
    Column("user_id", Text),
    Column("key", Text),
    Column("payload", JSONB, nullable=False),
    Column("status", Text, nullable=False),
    # When a runner may next claim it: its time, then the end of a lease or of a backoff.
    Column("run_at", DateTime(timezone=True), nullable=False),
    # Every claim adds one, so this is also the token that fences out an earlier holder.
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("progress", JSONB(none_as_null=True)),
    Column("last_error", Text),
    Column("finished_at", DateTime(timezone=True)),
    Index("jobs_due", "run_at", "id", postgresql_where=text("finished_at IS NULL")),
    Index(
        "jobs_once",
        "kind",
        "user_id",
        "key",
        unique=True,
        postgresql_nulls_not_distinct=True,
        postgresql_where=text("key IS NOT NULL"),
    ),
)


@dataclass(frozen=True)
class Job:
    """One attempt at a job. A long handler should return once `stopped` is set: it was cancelled or taken over."""

    id: int
    kind: str
    payload: Any
    user_id: str | None
    attempt: int
    stopped: threading.Event = field(default_factory=threading.Event, compare=False, repr=False)


def enqueue(
    connection: Connection,
    kind: str,
    payload: Any,
    *,
    run_at: datetime,
    user_id: str | None = None,
    key: str | None = None,
) -> int | None:
    """Add a job in the caller's transaction and return its id, or None if this kind and user already have `key`."""
    if run_at.tzinfo is None:
        raise ValueError("run_at needs a time zone")
    row = insert(jobs).values(
        kind=kind, payload=payload, run_at=run_at, user_id=user_id, key=key, status=Status.WAITING
    )
    return connection.scalar(row.on_conflict_do_nothing().returning(jobs.c.id))


def next_slot(now: datetime, seconds: int) -> tuple[datetime, str]:
    """A time and a key that all who ask within one stretch share, so that they get one job between them."""
    slot = (int(now.timestamp()) // seconds + 1) * seconds
    return datetime.fromtimestamp(slot, now.tzinfo), str(slot)


def report(connection: Connection, job: Job, progress: Any) -> bool:
    """Record progress. False if the job is no longer this attempt's; if True, it stays so until the commit."""
    return connection.execute(jobs.update().where(held_by(job)).values(progress=progress)).rowcount == 1


def cancel(connection: Connection, job_id: int, *, at: datetime, user_id: str | None = None) -> bool:
    """Cancel an unfinished job of this user. A running handler hears of it within about a second."""
    unfinished = jobs.update().where(jobs.c.id == job_id, jobs.c.user_id == user_id, jobs.c.finished_at.is_(None))
    return connection.execute(unfinished.values(status=Status.CANCELLED, finished_at=at)).rowcount == 1


def prune(connection: Connection, before: datetime) -> int:
    """Delete jobs that finished before a time, which frees their keys, and return how many."""
    return connection.execute(jobs.delete().where(jobs.c.finished_at < before)).rowcount


def held_by(job: Job) -> ColumnElement[bool]:
    """The job's row, for as long as it is this attempt's."""
    return (jobs.c.id == job.id) & (jobs.c.attempts == job.attempt) & (jobs.c.status == Status.RUNNING)
