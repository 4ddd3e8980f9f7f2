"""Writing a user's data out, with every time in the user's zone."""

from datetime import datetime
from typing import Any

from ..conversations.conversations import Conversations
from ..journal import R
from ..ledger import Entry
from ..memory import Memory
from ..records import Record
from ..schedule.inbox import notifications
from ..schedule.reminders import Reminder
from ..unit import Unit

UPCOMING = 10


def export(unit: Unit) -> dict[str, Any]:
    def local(moment: datetime) -> str:
        return moment.astimezone(unit.user.zone).isoformat()

    def saved(record: Record, *fields: str, **more: Any) -> dict[str, Any]:
        own = record.model_dump(mode="json", include={"id", *fields})
        return own | more | {"uid": str(record.uid), "created_at": local(record.created_at)}

    def every(kind: type[R]) -> list[R]:
        return unit.newest(kind, limit=None)[::-1]

    talks = Conversations(unit)
    return {
        "format": 1,
        "profile": unit.user.profile.model_dump(mode="json"),
        "ledger": [saved(each, "kind", "amount", "currency", "date", "category", "note") for each in every(Entry)],
        "reminders": [
            saved(
                each,
                *("text", "status", "zone", "start", "repeat"),
                repeats=bool(each.repeat),
                upcoming=[local(moment) for moment in each.upcoming(UPCOMING)],
                notice_seconds=int(each.notice.total_seconds()),
            )
            for each in every(Reminder)
        ],
        "memories": [saved(each, "content", status="current") for each in every(Memory)],
        "notifications": [
            saved(each, "text", "late", "reminder_uid", due=local(each.due))
            for each in notifications(unit.connection, unit.user.id)
        ],
        "conversations": [
            saved(
                each,
                "title",
                turns=[
                    {"at": local(turn.at), "text": turn.text, "reply": turn.reply} for turn in talks.transcript(each)
                ],
            )
            for each in sorted(talks.listed(), key=lambda each: each.id)
        ],
    }
