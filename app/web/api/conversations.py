"""Finding, renaming and deleting conversations."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from ....domain.conversation.conversations import MAX_TITLE, Conversation
from ....domain.conversation.history import Overview, overviews
from ....domain.core.text import without_marks
from ..dependencies import Keeper, Visitor
from ..paging import Page, Paging
from ..rows import Body, Phrase, Row, RowId
from ..writes import Receipt, Writer

router = APIRouter(prefix="/conversations", tags=["Chat"])

EXCERPT = 120
_LEAD = 16


class ConversationRow(Row):
    thread: str
    title: str
    used_at: datetime
    excerpt: str = Field(description="From its latest turn, or with a search from around the latest match.")


class Renaming(Body):
    title: str = Field(min_length=1, max_length=MAX_TITLE)


@router.get("")
def list_conversations(
    keeper: Keeper,
    visitor: Visitor,
    paging: Paging,
    q: Annotated[Phrase, Query(description="Words in a title, a message or a reply.")] = "",
    thread: Annotated[Phrase, Query(description="Only the one on this thread.")] = "",
) -> Page[ConversationRow]:
    """The most recently used first."""
    words = q.strip()
    with keeper.unit(visitor.context) as unit:
        found = overviews(unit, words, thread, before=paging.after(tuple[int, int]), limit=paging.limit + 1)
    places = {each.conversation.id: (each.turn_id, each.conversation.id) for each in found}
    return paging.page([_row(each, words) for each in found], key=lambda row: places[row.id])


@router.patch("/{id}")
def rename_conversation(id: RowId, renaming: Renaming, writer: Writer) -> Receipt:
    arguments = {"conversation": str(id), "title": renaming.title}
    return Receipt.of(writer.change(Conversation, id, "conversation_rename", lambda _: arguments))


@router.delete("/{id}")
def delete_conversation(id: RowId, writer: Writer) -> Receipt:
    """The entries, reminders and memories that came of it stay. It can be undone for 7 days."""
    return Receipt.of(writer.change(Conversation, id, "conversation_delete", lambda _: {"conversation": str(id)}))


def _row(found: Overview, words: str) -> ConversationRow:
    said = [without_marks(each.replace("📎", "")) for each in (found.reply, found.text) if each]
    text = next((each for each in said if words.lower() in each.lower()), said[-1] if said else "")
    start = max(0, text.lower().find(words.lower()) - _LEAD)
    excerpt = ("…" if start else "") + text[start : start + EXCERPT]
    conversation = found.conversation
    return ConversationRow(**dict(conversation), thread=conversation.thread_id, used_at=found.at, excerpt=excerpt)
