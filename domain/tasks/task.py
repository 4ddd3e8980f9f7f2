"""A task's row and its steps' rows. Its job only wakes a worker and says which attempt holds it."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    DateTime,
    ForeignKeyConstraint,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    delete,
    func,
)
from sqlalchemy.dialects.postgresql import JSON

from ...language.wording import Voice
from ...storage.jobs import Status
from ...storage.schema import metadata
from ..records import owner

JOB = "task"
KEPT = timedelta(days=30)

tasks = Table(
    "tasks",
    metadata,
    owner(),
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("uid", Uuid, nullable=False, server_default=func.gen_random_uuid()),
    Column("key", Text),
    Column("job_id", BigInteger, nullable=False),
    Column("tool", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("arguments", JSON, nullable=False),
    Column("context", JSON, nullable=False),
    Column("status", Text, nullable=False),
    Column("text", Text, nullable=False, server_default=""),
    Column("result", JSON),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("finished_at", DateTime(timezone=True)),
    UniqueConstraint("user_id", "key"),
)

steps = Table(
    "task_steps",
    metadata,
    Column("user_id", Text, primary_key=True),
    Column("task_id", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("label", Text, nullable=False),
    Column("done", Boolean, nullable=False),
    Column("result", JSON),
    ForeignKeyConstraint(["user_id", "task_id"], ["tasks.user_id", "tasks.id"], ondelete="CASCADE"),
)


class TaskStep(BaseModel, frozen=True):
    label: str
    done: bool


class BackgroundTask(BaseModel, frozen=True):
    id: int
    """Its token."""
    tool: str
    title: str
    status: Status
    text: str
    """Its result in words, or why it failed."""
    result: Any
    created_at: datetime
    finished_at: datetime | None
    steps: list[TaskStep] = []
    uid: UUID = Field(exclude=True)
    job_id: int = Field(exclude=True)
    arguments: dict[str, Any] = Field(exclude=True)
    context: dict[str, Any] = Field(exclude=True)

    def line(self, voice: Voice) -> str:
        step = self.steps[-1].label if self.steps and self.status == Status.RUNNING else ""
        return f"#{self.id}  " + " · ".join(filter(None, [self.title, voice.say(f"task.status.{self.status}"), step]))


def prune_tasks(connection: Connection, now: datetime) -> None:
    connection.execute(delete(tasks).where(tasks.c.finished_at < now - KEPT))
