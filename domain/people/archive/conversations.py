"""The conversations' part of an archive."""

from typing import Annotated, Any
from uuid import UUID, uuid4, uuid5

from pydantic import BaseModel, FailFast, Field
from sqlalchemy import insert

from ....language.reader.reading import Pending
from ...conversation.conversations import Conversation, Conversations
from ...conversation.pending import keep_pending, open_pending
from ...conversation.turns import turns
from ...core.text import MAX_MESSAGE, Storable
from ...core.unit_of_work import UnitOfWork
from .rows import Importer, Moment, Rows, Saved, Short, every, local, written


class SavedTurn(BaseModel):
    at: Moment
    text: Storable
    reply: Storable
    pending: Annotated[Storable, Field(max_length=4 * MAX_MESSAGE)] = ""
    """What of it was offered or unread, and not settled. It comes back as unread: no file may bring calls to run."""


class SavedConversation(Saved):
    title: Short = ""
    turns: Annotated[tuple[SavedTurn, ...], FailFast()] = ()


class ConversationsSection(BaseModel):
    conversations: Rows[SavedConversation] = []


def export(unit: UnitOfWork) -> dict[str, Any]:
    conversations = Conversations(unit)
    pending = {each.id: {"pending": each.text} for each in open_pending(unit, limit=None)}

    def saved(conversation: Conversation) -> dict[str, Any]:
        said = conversations.transcript(conversation)
        return written(
            unit,
            conversation,
            "title",
            turns=[{"at": local(unit, t.at), "text": t.text, "reply": t.reply} | pending.get(t.id, {}) for t in said],
        )

    return {"conversations": [saved(each) for each in sorted(conversations.listed(), key=lambda each: each.id)]}


def restore(importer: Importer, part: ConversationsSection) -> None:
    """Each gets a new thread, since its old one may be another user's here."""
    unit = importer.unit
    if not part.conversations:
        return
    own = {each.uid: each for each in every(unit, Conversation)}

    def known_by(uid: UUID, saved: SavedConversation) -> UUID:
        """A deleted conversation keeps its row and its uid, so its return takes another."""
        while uid in own and _was_deleted(unit, own[uid], saved):
            uid = uuid5(uid, "imported again")
        return uid

    listed = zip(importer.uids_of(part.conversations), part.conversations, strict=True)
    renewed = [saved.model_copy(update={"uid": known_by(uid, saved)}) for uid, saved in listed]
    added = importer.add(Conversation, renewed, lambda saved: {"title": saved.title, "thread_id": str(uuid4())})
    for conversation, saved in added:
        rows = [
            {"message_id": str(uuid4()), "text": t.text, "reply": t.reply, "received_at": t.at} for t in saved.turns
        ]
        if rows:
            adding = insert(turns).values(user_id=unit.user.id, thread_id=conversation.thread_id)
            ids = unit.connection.scalars(adding.returning(turns.c.id, sort_by_parameter_order=True), rows)
            for id, turn in zip(ids.all(), saved.turns, strict=True):
                if turn.pending:
                    keep_pending(unit.connection, unit.user.id, Pending(id=id, text=turn.pending, said_at=turn.at))


def _was_deleted(unit: UnitOfWork, conversation: Conversation, saved: SavedConversation) -> bool:
    """Its thread may have been used again since, and then it begins with another turn."""
    if conversation.hidden or not (conversation.deleted_through and saved.turns):
        return conversation.hidden
    first = saved.turns[0]
    return (first.at, first.text) not in [(each.at, each.text) for each in Conversations(unit).transcript(conversation)]
