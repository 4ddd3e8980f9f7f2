"""Calls that go on after the reply, with their steps. A task's job only wakes a worker and names the attempt."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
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
    select,
    update,
)
from sqlalchemy.dialects.postgresql import JSON, insert

from ...language.reader.reading import Choice
from ...language.wording import Localizer
from ...storage import jobs
from ...storage.announcements import announce
from ...storage.jobs import Job, Status
from ...storage.schema import metadata
from ..core.changes import reserve_ids
from ..core.records import owner
from ..core.refusals import Refusal, Unclear
from ..core.text import made_storable
from ..core.unit_of_work import UnitOfWork
from ..people.access.logins import is_disabled
from ..people.users import Erased
from ..schedule.delivery.firing import notify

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

    def line(self, voice: Localizer) -> str:
        step = self.steps[-1].label if self.steps and self.status == Status.RUNNING else ""
        return f"#{self.id}  " + " · ".join(filter(None, [self.title, voice.say(f"task.status.{self.status}"), step]))


def prune_tasks(connection: Connection, now: datetime) -> None:
    connection.execute(delete(tasks).where(tasks.c.finished_at < now - KEPT))


MAX_UNFINISHED = 3
MAX_STEPS = 200
MAX_NOTICE = 1500

_UNFINISHED = tasks.c.finished_at.is_(None)


@dataclass(frozen=True)
class BackgroundTasks:
    unit: UnitOfWork

    def start(
        self, tool: str, title: str, arguments: Mapping[str, Any], context: Mapping[str, Any], key: str | None
    ) -> BackgroundTask:
        """Starts with one key are one task."""
        unit = self.unit
        # Taking no numbers still locks the user's counter, so that two starts cannot both find room.
        reserve_ids(unit.connection, unit.user.id, tasks, 0)
        if key and (started := self.listed(tasks.c.key == key)):
            return started[0]
        if len(self.listed(_UNFINISHED)) >= MAX_UNFINISHED:
            raise Refusal("task.too_many", limit=MAX_UNFINISHED)
        number = reserve_ids(unit.connection, unit.user.id, tasks, 1)
        job_id = jobs.enqueue(unit.connection, JOB, number, run_at=unit.moment, user_id=unit.user.id)
        row = {"user_id": unit.user.id, "id": number, "key": key, "job_id": job_id, "created_at": unit.moment}
        call = {"tool": tool, "title": title, "arguments": arguments, "context": context}
        unit.connection.execute(insert(tasks).values(status=Status.WAITING, **row, **call))
        announce(unit.connection, unit.user.id, tasks.name)
        return self.numbered(number)

    def listed(self, *where: ColumnElement[bool], limit: int | None = None) -> list[BackgroundTask]:
        """The unfinished ones first, then the newest."""
        connection, user = self.unit.connection, self.unit.user.id
        mine = select(tasks).where(tasks.c.user_id == user, *where).order_by(_UNFINISHED.desc(), tasks.c.id.desc())
        rows = connection.execute(mine.limit(limit)).mappings().all()
        taken: dict[int, list[TaskStep]] = {row.id: [] for row in rows}
        theirs = select(steps.c.task_id, steps.c.label, steps.c.done)
        theirs = theirs.where(steps.c.user_id == user, steps.c.task_id.in_(taken))
        for step in connection.execute(theirs.order_by(steps.c.position)) if rows else ():
            taken[step.task_id].append(TaskStep(label=step.label, done=step.done))
        return [BackgroundTask(**row, steps=taken[row.id]) for row in rows]

    def numbered(self, number: int | None) -> BackgroundTask:
        """Without a number, the newest unfinished one, or else the newest."""
        if found := self.listed(*([] if number is None else [tasks.c.id == number]), limit=1):
            return found[0]
        raise Refusal("task.none" if number is None else "task.no_such_id", id=number)

    def only_unfinished(self) -> BackgroundTask:
        if len(found := self.listed(_UNFINISHED)) > 1:
            choices = [Choice(label=each.line(self.unit.voice), value=each.id) for each in found]
            raise Unclear("question.which", slot="task", choices=choices)
        return self.numbered(None)

    def cancel(self, task: BackgroundTask) -> BackgroundTask:
        if not self._cancel(task.id, task.job_id):
            raise Refusal("task.over", line=self.numbered(task.id).line(self.unit.voice))
        return self.numbered(task.id)

    def check_kept(self, job: Job) -> None:
        """Its user's id may be in use again, as the owner's is, and the task must not go on in that new account."""
        this = select(tasks.c.id).where(tasks.c.user_id == self.unit.user.id, tasks.c.job_id == job.id)
        if self.unit.connection.scalar(this) is None:
            raise Erased

    def hold(self, job: Job) -> bool:
        """Whether the task is still this attempt's. If so, nothing can cancel it or take it over until the commit.

        A disabled user's is cancelled instead: it was not asked for to be done whenever they might be back.
        """
        if is_disabled(self.unit.connection, self.unit.user.id):
            self._cancel(job.payload, job.id)
            return False
        return jobs.report(self.unit.connection, job, None) and self._set(job.payload, status=Status.RUNNING)

    def finish(self, job: Job, status: Status, text: str, result: Any = None) -> bool:
        """Record the end and tell the user, both or neither. False if the task is no longer this attempt's."""
        unit, text = self.unit, made_storable(text)
        if not self.hold(job):
            return False
        self._set(job.payload, status=status, text=text, result=result, finished_at=unit.moment)
        task = self.numbered(job.payload)
        lines = [unit.voice.say(f"task.notice.{status}", id=task.id, title=task.title), text[:MAX_NOTICE]]
        if len(text) > MAX_NOTICE:
            lines.append(unit.voice.say("task.notice.more", id=task.id))
        notice = {"text": "\n".join(filter(None, lines)), "due": unit.moment, "kind": "task", "event_at": None}
        notify(unit.connection, [notice | {"user_id": unit.user.id, "reminder_uid": task.uid}], unit.moment)
        return True

    def step_result(self, number: int, position: int) -> list[Any]:
        """What a step gave, in a list that is empty if it has not been done."""
        this = (steps.c.user_id == self.unit.user.id) & (steps.c.task_id == number) & (steps.c.position == position)
        return list(self.unit.connection.scalars(select(steps.c.result).where(this, steps.c.done)))

    def keep_step(self, job: Job, position: int, label: str, *, done: bool, result: Any = None) -> None:
        if not self.hold(job):
            raise Refusal("call.stopped")
        if position >= MAX_STEPS:
            raise Refusal("task.too_many_steps", limit=MAX_STEPS)
        values = {"label": made_storable(label[:200]), "done": done, "result": result}
        keeping = insert(steps).values(user_id=self.unit.user.id, task_id=job.payload, position=position, **values)
        self.unit.connection.execute(keeping.on_conflict_do_update(constraint=steps.primary_key, set_=values))

    def _cancel(self, number: int, job_id: int) -> bool:
        """The job's row is taken before the task's, as `hold` takes them."""
        jobs.cancel(self.unit.connection, job_id, at=self.unit.moment, user_id=self.unit.user.id)
        return self._set(number, status=Status.CANCELLED, finished_at=self.unit.moment)

    def _set(self, number: int, **values: Any) -> bool:
        this = update(tasks).where(tasks.c.user_id == self.unit.user.id, tasks.c.id == number, _UNFINISHED)
        announce(self.unit.connection, self.unit.user.id, tasks.name)
        return self.unit.connection.execute(this.values(values)).rowcount == 1
