"""The schedule's part of an archive: reminders and the inbox."""

from datetime import timedelta
from typing import Annotated, Any, Literal
from uuid import UUID, uuid4

from pydantic import BaseModel, Field

from ...language import Repeat
from ..accounts import checked_zone
from ..refusals import Refusal
from ..schedule.inbox import Notification, notifications
from ..schedule.reminders import MAX_TEXT, Reminder, Timing
from ..text import Storable
from ..unit import Unit
from .rows import Importer, Moment, Saved, Short, every, local, written

UPCOMING = 10


class SavedReminder(Saved):
    text: Annotated[Storable, Field(max_length=MAX_TEXT)]
    status: Literal["active", "fired"] = "active"
    repeats: bool = False
    upcoming: tuple[Moment, ...] = ()
    zone: Short | None = None
    start: Moment | None = None
    repeat: Repeat | None = None
    notice_seconds: Annotated[int, Field(ge=0, le=10**10)] = 0


class SavedNotification(Saved):
    text: Annotated[Storable, Field(max_length=MAX_TEXT)]
    due: Moment
    late: bool = False
    reminder_uid: UUID | None = None


class Part(BaseModel):
    reminders: list[SavedReminder] = []
    notifications: list[SavedNotification] = []


def export(unit: Unit) -> dict[str, Any]:
    def reminder(each: Reminder) -> dict[str, Any]:
        upcoming = [local(unit, moment) for moment in each.upcoming(UPCOMING)]
        more = {"repeats": bool(each.repeat), "upcoming": upcoming, "notice_seconds": int(each.notice.total_seconds())}
        return written(unit, each, "text", "status", "zone", "start", "repeat", **more)

    inbox = notifications(unit.connection, unit.user.id)
    return {
        "reminders": [reminder(each) for each in every(unit, Reminder)],
        "notifications": [written(unit, n, "text", "late", "reminder_uid", due=local(unit, n.due)) for n in inbox],
    }


def restore(importer: Importer, part: Part) -> None:
    unit = importer.unit
    fired = {(each.reminder_uid, each.due) for each in notifications(unit.connection, unit.user.id)}

    def notification(saved: SavedNotification) -> dict[str, Any] | None:
        values = saved.model_dump(include={"text", "due", "late"}) | {"reminder_uid": saved.reminder_uid or uuid4()}
        return None if (saved.reminder_uid, saved.due) in fired else values | {"shown": True}

    importer.add(Reminder, part.reminders, lambda saved: _reminder(saved, unit.user.profile.timezone))
    importer.add(Notification, part.notifications, notification)


def _reminder(saved: SavedReminder, zone: str) -> dict[str, Any]:
    """One that came due since the export fires at once, marked late."""
    notice = timedelta(seconds=saved.notice_seconds)
    next_at = saved.upcoming[0] if saved.upcoming and saved.status == "active" else None
    start = saved.start or (next_at and next_at + notice)
    if not start or (saved.repeats and not saved.repeat):
        raise Refusal("import.no_timing")
    timing = Timing(zone=checked_zone(saved.zone or zone), start=start, repeat=saved.repeat, notice=notice)
    return timing.columns() | {"text": saved.text, "next_at": next_at}
