"""The conversations' part of an archive."""

from typing import Any
from uuid import uuid4

from pydantic import BaseModel
from sqlalchemy import insert

from ...conversation.conversations import Conversation, Conversations
from ...conversation.turns import turns
from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork
from .rows import Importer, Moment, Saved, Short, local, written


class SavedTurn(BaseModel):
    at: Moment
    text: Storable
    reply: Storable


class SavedConversation(Saved):
    title: Short = ""
    turns: tuple[SavedTurn, ...] = ()


class ConversationsSection(BaseModel):
    conversations: list[SavedConversation] = []


def export(unit: UnitOfWork) -> dict[str, Any]:
    conversations = Conversations(unit)

    def saved(conversation: Conversation) -> dict[str, Any]:
        said = conversations.transcript(conversation)
        return written(
            unit,
            conversation,
            "title",
            turns=[{"at": local(unit, t.at), "text": t.text, "reply": t.reply} for t in said],
        )

    return {"conversations": [saved(each) for each in sorted(conversations.listed(), key=lambda each: each.id)]}


def restore(importer: Importer, part: ConversationsSection) -> None:
    """Each gets a new thread, since its old one may be another user's here."""
    unit = importer.unit
    added = importer.add(
        Conversation, part.conversations, lambda saved: {"title": saved.title, "thread_id": str(uuid4())}
    )
    for conversation, saved in added:
        rows = [
            {"message_id": str(uuid4()), "text": t.text, "reply": t.reply, "received_at": t.at} for t in saved.turns
        ]
        if rows:
            unit.connection.execute(insert(turns).values(user_id=unit.user.id, thread_id=conversation.thread_id), rows)
