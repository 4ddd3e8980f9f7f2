"""Background tasks, with their steps."""

from datetime import datetime
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.conversation.background_tasks import BackgroundTasks, TaskStep
from ....domain.schedule.delivery.presence import any_is_running
from ....storage.jobs import Status
from ..dependencies import Keeper, Visitor
from ..markdown import Node, parse
from ..paging import Page, Paging
from ..rows import RowId
from ..writes import Receipt, Writer

router = APIRouter(prefix="/tasks", tags=["Background tasks"])


class TaskRow(BaseModel):
    id: int
    tool: str
    title: str
    status: Status
    steps: list[TaskStep]
    created_at: datetime
    finished_at: datetime | None


class WholeTask(TaskRow):
    text: str = Field(description="Its result in words, or why it failed.")
    tree: list[Node] = Field(description="That text as parsed Markdown.")
    result: Any
    has_worker: bool = Field(description="Without one, a task goes on waiting.")


@router.get("")
def list_tasks(keeper: Keeper, visitor: Visitor, paging: Paging) -> Page[TaskRow]:
    """The unfinished ones first, then the newest."""
    with keeper.unit(visitor.context) as unit:
        return paging.cut([TaskRow(**dict(each)) for each in BackgroundTasks(unit).listed()])


@router.get("/{id}")
def get_task(id: RowId, keeper: Keeper, visitor: Visitor) -> WholeTask:
    with keeper.unit(visitor.context) as unit:
        task = BackgroundTasks(unit).numbered(id)
        return WholeTask(**dict(task), tree=parse(task.text), has_worker=any_is_running(unit.connection))


@router.post("/{id}/cancel")
def cancel_task(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.write("task_cancel", {"task": id}))
