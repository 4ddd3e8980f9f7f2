"""The conversations' part of an archive."""

from typing import Annotated, Any
from uuid import UUID, uuid4, uuid5

from pydantic import BaseModel, FailFast
from sqlalchemy import insert

from ...conversation.conversations import Conversation, Conversations
from ...conversation.turns import turns
from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork
from .rows import Importer, Moment, Rows, Saved, Short, every, local, uids_of, written


class SavedTurn(BaseModel):
    at: Moment
    text: Storable
    reply: Storable


class SavedConversation(Saved):
    title: Short = ""
    turns: Annotated[tuple[SavedTurn, ...], FailFast()] = ()


class ConversationsSection(BaseModel):
    conversations: Rows[SavedConversation] = []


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
    own = {each.uid: each for each in every(unit, Conversation)}

    def known_by(uid: UUID, saved: SavedConversation) -> UUID:
        """A deleted conversation keeps its row and its uid, so its return takes another."""
        while uid in own and _was_deleted(unit, own[uid], saved):
            uid = uuid5(uid, "imported again")
        return uid

    listed = zip(uids_of(part.conversations), part.conversations, strict=True)
    renewed = [saved.model_copy(update={"uid": known_by(uid, saved)}) for uid, saved in listed]
    added = importer.add(Conversation, renewed, lambda saved: {"title": saved.title, "thread_id": str(uuid4())})
    for conversation, saved in added:
        rows = [
            {"message_id": str(uuid4()), "text": t.text, "reply": t.reply, "received_at": t.at} for t in saved.turns
        ]
        if rows:
            unit.connection.execute(insert(turns).values(user_id=unit.user.id, thread_id=conversation.thread_id), rows)


def _was_deleted(unit: UnitOfWork, conversation: Conversation, saved: SavedConversation) -> bool:
    """Its thread may have been used again since, and then it begins with another turn."""
    if conversation.hidden or not (conversation.deleted_through and saved.turns):
        return conversation.hidden
    first = saved.turns[0]
    return (first.at, first.text) not in [(each.at, each.text) for each in Conversations(unit).transcript(conversation)]
