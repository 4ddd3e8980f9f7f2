"""Notifications that wait for an answer. A pop-up and a pushed notification are both answered here."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ....domain.schedule.alerts import Alert, alert, alerts, mark_seen
from ....domain.schedule.inbox import Kind
from ....domain.schedule.reminders import reminders
from ....language.wording import Localizer
from ..dependencies import Keeper, Visitor
from ..paging import Page, Paging
from ..rows import Body, RowId
from ..writes import Receipt, Writer

router = APIRouter(prefix="/alerts", tags=["Live updates"])


class AlertRow(BaseModel):
    id: int
    kind: Kind
    text: str
    due: datetime
    event_at: datetime | None = Field(description="The time of the event that it gives advance notice of.")
    reminder_id: int | None = Field(description="Null if there is nothing to finish or snooze.")
    tag: UUID = Field(description="The same for every alert of one reminder, and on its pushed notification.")

    @classmethod
    def of(cls, found: Alert, voice: Localizer) -> "AlertRow":
        about = found.notification
        shown = {"text": about.text or voice.say("reminder.untitled"), "tag": about.reminder_uid}
        return cls(**dict(about) | shown, reminder_id=found.reminder_id)


class AlertSnooze(Body):
    until: Annotated[str, Field(max_length=200, description="A time or a length, in words. Default: 10 minutes.")] = ""


@router.get("")
def list_alerts(visitor: Visitor, keeper: Keeper, paging: Paging) -> Page[AlertRow]:
    """The last day's notifications that are neither answered nor dismissed: the latest 20, latest first."""
    with keeper.unit(visitor.context) as unit:
        return paging.cut([AlertRow.of(each, unit.voice) for each in alerts(unit)])


@router.post("/{id}/done")
def finish_alert(id: RowId, writer: Writer) -> Receipt:
    """If the reminder has since been answered, changed or fired again, nothing changes, and the receipt says so."""
    return _answer(writer, id, "schedule_done")


@router.post("/{id}/snooze")
def snooze_alert(id: RowId, body: AlertSnooze, writer: Writer) -> Receipt:
    return _answer(writer, id, "schedule_snooze", until=body.until)


@router.delete("/{id}", status_code=204)
def dismiss_alert(id: RowId, visitor: Visitor, keeper: Keeper) -> None:
    """Close its pop-up on every page. A reminder stays overdue."""
    with keeper.unit(visitor.context) as unit:
        mark_seen(unit, alert(unit, id).notification.id, dismiss=True)


def _answer(writer: Writer, id: int, tool: str, **arguments: str) -> Receipt:
    with writer.keeper.unit(writer.context) as unit:
        found = alert(unit, id)
        mark_seen(unit, id)
        if found.reminder_revision is None:
            return Receipt(receipt=unit.voice.say("alert.answered"), change_id=None)
    expects = {f"{reminders.name}/{found.reminder_id}": found.reminder_revision}
    return Receipt.of(writer.write(tool, {"ids": [found.reminder_id], **arguments}, expects=expects))
