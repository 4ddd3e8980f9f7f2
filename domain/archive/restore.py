"""Reading an export back in. Rows that the user already has are skipped, so a second import adds nothing."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, TypeVar
from uuid import NAMESPACE_URL, UUID, uuid4, uuid5

from pydantic import BaseModel
from sqlalchemy import insert, select

from ..accounts import checked_currency, checked_profile, checked_zone
from ..conversations.conversations import Conversation
from ..conversations.turns import turns
from ..journal import R
from ..ledger.entries import Entry, checked_amount
from ..memory.memories import Memory, indexed
from ..refusals import Refusal
from ..schedule.inbox import Notification, notifications
from ..schedule.reminders import Reminder, Timing
from ..unit import Unit
from .format import Archive, Saved, SavedEntry, SavedNotification, SavedProfile, SavedReminder

S = TypeVar("S", bound=Saved)


class Restored(BaseModel):
    added: dict[str, int]
    """By kind of row."""
    skipped: int


def restore(unit: Unit, archive: Archive) -> Restored:
    _restore_profile(unit, archive.profile)
    zone = archive.profile.timezone or unit.user.profile.timezone
    fired = {(each.reminder_uid, each.due) for each in notifications(unit.connection, unit.user.id)}
    unfired = [each for each in archive.notifications if (each.reminder_uid, each.due) not in fired]
    known = {memory.content for memory in unit.newest(Memory, limit=None)}
    unknown = [each for each in archive.memories if each.content not in known]
    added = {
        "entry": _add(unit, Entry, archive.ledger, _entry),
        "reminder": _add(unit, Reminder, archive.reminders, lambda saved: _reminder(saved, zone)),
        "memory": _add(unit, Memory, unknown, lambda saved: indexed(saved.content)),
        "notification": _add(unit, Notification, unfired, _notification),
        "conversation": _add(
            unit, Conversation, archive.conversations, lambda saved: {"title": saved.title, "thread_id": str(uuid4())}
        ),
    }
    for conversation, saved in added["conversation"]:
        thread = {"user_id": unit.user.id, "thread_id": conversation.thread_id}
        rows = [
            {"message_id": str(uuid4()), "text": t.text, "reply": t.reply, "received_at": t.at} for t in saved.turns
        ]
        if rows:
            unit.connection.execute(insert(turns).values(thread), rows)
    sections = (archive.ledger, archive.reminders, archive.memories, archive.notifications, archive.conversations)
    counts = {noun: len(rows) for noun, rows in added.items() if rows}
    return Restored(added=counts, skipped=sum(map(len, sections)) - sum(counts.values()))


def _add(unit: Unit, kind: type[R], rows: Sequence[S], columns: Callable[[S], dict[str, Any]]) -> list[tuple[R, S]]:
    known = set(unit.connection.scalars(select(kind.table.c.uid).where(kind.table.c.user_id == unit.user.id)))
    new, values = [], []
    for number, (uid, saved) in enumerate(zip(_uids(rows), rows, strict=True), 1):
        if uid in known:
            continue
        try:
            values.append(columns(saved) | {"uid": uid, "created_at": saved.created_at or unit.moment})
        except Refusal as refusal:
            noun = unit.voice.say(f"{kind.noun}.noun")
            raise Refusal("import.bad_row", noun=noun, number=number, reason=refusal.worded(unit.voice)) from refusal
        known.add(uid)
        new.append(saved)
    return list(zip(unit.journal.add(kind, values), new, strict=True))


def _uids(rows: Sequence[Saved]) -> list[UUID]:
    """Two equal rows without a uid are two rows, and are the same two on the next import."""
    seen: Counter[str] = Counter()

    def from_content(content: str) -> UUID:
        seen[content] += 1
        return uuid5(NAMESPACE_URL, f"{content}{seen[content]}")

    return [row.uid or from_content(row.model_dump_json(exclude_defaults=True)) for row in rows]


def _restore_profile(unit: Unit, saved: SavedProfile) -> None:
    words = saved.model_dump(exclude_none=True, exclude={"language_chosen"} if saved.language_chosen else {"language"})
    values = checked_profile(words)
    if changed := {name: value for name, value in values.items() if getattr(unit.user.profile, name) != value}:
        unit.change_profile(**changed)


def _entry(saved: SavedEntry) -> dict[str, Any]:
    currency = checked_currency(saved.currency)
    money = {"amount": checked_amount(saved.amount, currency), "currency": currency}
    return saved.model_dump(include={"kind", "date", "category", "note"}) | money


def _reminder(saved: SavedReminder, zone: str) -> dict[str, Any]:
    """One that came due since the export fires at once, marked late."""
    notice = timedelta(seconds=saved.notice_seconds)
    next_at = saved.upcoming[0] if saved.upcoming and saved.status == "active" else None
    start = saved.start or (next_at and next_at + notice)
    if not start or (saved.repeats and not saved.repeat):
        raise Refusal("import.no_timing")
    timing = Timing(zone=checked_zone(saved.zone or zone), start=start, repeat=saved.repeat, notice=notice)
    return timing.columns() | {"text": saved.text, "next_at": next_at}


def _notification(saved: SavedNotification) -> dict[str, Any]:
    return saved.model_dump(include={"text", "due", "late"}) | {
        "reminder_uid": saved.reminder_uid or uuid4(),
        "shown": True,
    }
