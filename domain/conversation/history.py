"""Conversations and their turns a page at a time, for a screen that shows them."""

from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import RowMapping, exists, func, select, true, tuple_

from ..core.matching import has_words
from ..core.unit_of_work import UnitOfWork
from .conversations import Conversation, conversations
from .turns import NOT_FORGOTTEN, turns

_SAID = (turns.c.thread_id == conversations.c.thread_id) & (turns.c.id > conversations.c.deleted_through)


class Overview(BaseModel, frozen=True):
    conversation: Conversation
    turn_id: int
    """Of its latest turn, or with a search its latest that matches. 0 if it has none."""
    at: datetime
    text: str
    reply: str


def overviews(
    unit: UnitOfWork, words: str, thread_id: str, *, before: tuple[int, int] | None, limit: int
) -> list[Overview]:
    """The most recently used first. `before` is the last one's `turn_id` and conversation's id."""
    titled = conversations.c.title.icontains(words, autoescape=True)
    said = turns.c.text.icontains(words, autoescape=True) | turns.c.reply.icontains(words, autoescape=True)
    wanted = titled | said | has_words(turns.c.text, words) if words else true()
    columns = (turns.c.id, turns.c.received_at, turns.c.text, turns.c.reply)
    latest = select(*columns).where(_SAID, NOT_FORGOTTEN, wanted).order_by(turns.c.id.desc()).limit(1).lateral()
    turn_id, at = func.coalesce(latest.c.id, 0), func.coalesce(latest.c.received_at, conversations.c.created_at)
    query = (
        select(conversations, turn_id.label("turn_id"), at.label("at"), latest.c.text, latest.c.reply)
        .outerjoin(latest, true())
        .where(conversations.c.user_id == unit.user.id, ~conversations.c.hidden)
        .where(conversations.c.thread_id == thread_id if thread_id else true())
        .where(latest.c.id.is_not(None) | (titled & (conversations.c.title != "")))
        .where(tuple_(turn_id, conversations.c.id) < before if before else true())
        .order_by(turn_id.desc(), conversations.c.id.desc())
    )
    return [
        Overview(
            conversation=Conversation(**row), turn_id=row.turn_id, at=row.at, text=row.text or "", reply=row.reply or ""
        )
        for row in unit.connection.execute(query.limit(limit)).mappings()
    ]


def turns_of(unit: UnitOfWork, thread_id: str, *, before: int | None = None, limit: int) -> list[RowMapping]:
    """The newest first, with those that are still being answered.

    A turn that forgot something names it, so it is there only until the next: long enough to read and to undo.
    """
    last = select(func.max(turns.c.id)).where(turns.c.thread_id == thread_id).correlate(None).scalar_subquery()
    is_shown = NOT_FORGOTTEN | (turns.c.forgets & (turns.c.id == last))
    query = select(turns).join(conversations, _SAID).where(turns.c.user_id == unit.user.id, is_shown)
    query = query.where(turns.c.thread_id == thread_id, turns.c.id < before if before else true())
    return list(unit.connection.execute(query.order_by(turns.c.id.desc()).limit(limit)).mappings())


def turn_for(unit: UnitOfWork, thread_id: str, message_id: str) -> RowMapping | None:
    this = (turns.c.user_id == unit.user.id) & (turns.c.thread_id == thread_id) & (turns.c.message_id == message_id)
    return unit.connection.execute(select(turns).where(this)).mappings().first()


def is_last_reply(unit: UnitOfWork, thread_id: str, turn_id: int) -> bool:
    """Whether this turn is the one that the thread's next message follows from."""
    answered = (turns.c.user_id == unit.user.id) & (turns.c.thread_id == thread_id) & turns.c.reply.is_not(None)
    shown = exists().where(_SAID)
    return unit.connection.scalar(select(func.max(turns.c.id)).where(answered, shown)) == turn_id
