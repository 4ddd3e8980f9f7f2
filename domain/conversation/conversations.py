"""A user's conversations: who owns a thread, what it is called, and what was said in it."""

from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar
from uuid import uuid4

from pydantic import BaseModel, Field
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    Text,
    bindparam,
    delete,
    exists,
    func,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from ...language.reader.reading import Choice
from ...language.wording import Localizer
from ..core.changes import UNDO_WINDOW, reserve_ids
from ..core.matching import has_words
from ..core.records import Record, record_table, revisions
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import MAX_CHOICES, UnitOfWork
from ..people.models.log import erase_calls_about
from ..people.users import note_current_thread
from .turns import NOT_FORGOTTEN, turns

MAX_TITLE = 60

conversations = record_table(
    "conversations",
    Column("thread_id", Text, nullable=False, unique=True),
    Column("title", Text, nullable=False),
    # Deleting hides the turns so far. The row stays, so that the thread is still its owner's and can be used again.
    Column("deleted_through", BigInteger, nullable=False, server_default="0"),
    Column("deleted_at", DateTime(timezone=True)),
    Column("hidden", Boolean, nullable=False, server_default="false"),
)

_SAID = (turns.c.thread_id == conversations.c.thread_id) & (turns.c.id > conversations.c.deleted_through)
_LAST_TURN = select(func.max(turns.c.id)).where(_SAID).scalar_subquery()
_ON_THREAD = select(conversations).where(conversations.c.thread_id == bindparam("thread"))
_OWNER = _ON_THREAD.with_only_columns(conversations.c.user_id)


class NotYourThread(PermissionError):
    """The thread belongs to another user."""


class Conversation(Record, frozen=True):
    table: ClassVar = conversations
    noun: ClassVar = "conversation"
    domain: ClassVar = "conversation"

    thread_id: str
    title: str
    deleted_through: int = Field(exclude=True)
    hidden: bool = Field(exclude=True)

    @property
    def is_deleted(self) -> bool:
        return self.hidden

    @property
    def label(self) -> str:
        return self.title

    def details(self, voice: Localizer) -> list[str]:
        return [self.title or voice.say("conversation.untitled")]

    def cells(self, voice: Localizer) -> dict[str, str]:
        return {
            "title": self.details(voice)[0],
            "started": voice.day(self.created_at.astimezone(voice.now.tzinfo).date()),
        }


class Exchange(BaseModel, frozen=True):
    """One turn of a transcript."""

    id: int = Field(exclude=True)
    conversation: int
    at: datetime
    text: str
    reply: str


@dataclass(frozen=True)
class Conversations:
    unit: UnitOfWork

    def claim(self, thread_id: str) -> Conversation:
        """The conversation on this thread, which becomes the user's if it is nobody's yet."""
        connection = self.unit.connection
        row = connection.execute(_ON_THREAD, {"thread": thread_id}).mappings().first()
        if row is None:
            number = reserve_ids(connection, self.unit.user.id, conversations, 1)
            new = {"id": number, "thread_id": thread_id, "title": "", "revision": revisions.next_value()}
            adding = insert(conversations).values(user_id=self.unit.user.id, created_at=self.unit.moment, **new)
            connection.execute(adding.on_conflict_do_nothing())
            return self.claim(thread_id)
        if row.user_id != self.unit.user.id:
            raise NotYourThread(f"Thread {thread_id!r} belongs to another user.")
        return Conversation(**row)

    def name_after(self, thread_id: str, text: str) -> None:
        """A new or deleted conversation takes its title from its next message. There is nothing here to undo."""
        this = conversations.c.thread_id == thread_id
        self.unit.connection.execute(update(conversations).where(this).values(title=title_from(text), hidden=False))

    def start(self, title: str = "") -> Conversation:
        conversation = self.claim(str(uuid4()))  # A LangGraph server accepts only UUIDs as thread ids.
        self.name_after(conversation.thread_id, title)
        return self.switch(conversation.model_copy(update={"title": title}))

    def switch(self, conversation: Conversation) -> Conversation:
        note_current_thread(self.unit.connection, self.unit.user.id, conversation.thread_id)
        return conversation

    def current(self, thread_id: str | None = None) -> Conversation:
        """The conversation on the given thread, or else the one that the user last switched to."""
        thread_id = thread_id or self.unit.user.current_thread
        return self.claim(thread_id) if thread_id else self.start()

    def named(self, words: str) -> Conversation:
        """The conversation with this number, or with these words in its title."""
        number = words.removeprefix("#")
        is_number = number.isdecimal() and len(number) < 10
        found = self.listed(conversations.c.id == int(number) if is_number else has_words(conversations.c.title, words))
        if not found:
            raise Refusal("conversation.no_match", words=words)
        if len(found) > 1:
            choices = [Choice(label=each.line(self.unit.voice), value=str(each.id)) for each in found[:MAX_CHOICES]]
            raise Unclear("question.which", slot="conversation", choices=choices)
        return found[0]

    def listed(self, *where: ColumnElement[bool]) -> list[Conversation]:
        """The most recently used first."""
        order = [_LAST_TURN.desc().nulls_last(), conversations.c.id.desc()]
        return self.unit.find(Conversation, ~conversations.c.hidden, *where, order=order, limit=None)

    def rename(self, conversation: Conversation, title: str) -> Conversation:
        return self.unit.journal.change(conversation, title=title)

    def delete(self, conversation: Conversation) -> None:
        last = select(func.coalesce(func.max(turns.c.id), 0)).where(turns.c.thread_id == conversation.thread_id)
        hidden = {"deleted_through": last.scalar_subquery(), "deleted_at": self.unit.moment}
        self.unit.journal.change(conversation, title="", hidden=True, **hidden)
        said = select(turns.c.id).where(turns.c.thread_id == conversation.thread_id)
        erase_calls_about(self.unit.connection, self.unit.user.id, said)

    def transcript(self, conversation: Conversation, limit: int | None = None) -> list[Exchange]:
        """The latest turns, oldest first."""
        return self._exchanges(turns.c.thread_id == conversation.thread_id, limit)[::-1]

    def search(self, query: str, limit: int) -> list[Exchange]:
        """Turns in which the user or the assistant said these words, newest first."""
        return self._exchanges(has_words(turns.c.text, query) | has_words(turns.c.reply, query), limit)

    def _exchanges(self, where: ColumnElement[bool], limit: int | None) -> list[Exchange]:
        columns = (
            turns.c.id,
            conversations.c.id.label("conversation"),
            turns.c.received_at.label("at"),
            turns.c.text,
            turns.c.reply,
        )
        query = select(*columns).join_from(turns, conversations, _SAID)
        query = query.where(turns.c.user_id == self.unit.user.id, turns.c.reply.is_not(None), NOT_FORGOTTEN, where)
        rows = self.unit.connection.execute(query.order_by(turns.c.id.desc()).limit(limit)).mappings()
        return [Exchange(**row) for row in rows]


def title_from(text: str) -> str:
    return " ".join(text.split())[:MAX_TITLE]


def owner_of(connection: Connection, thread_id: str) -> str | None:
    return connection.scalar(_OWNER, {"thread": thread_id})


def purge_deleted(connection: Connection, now: datetime) -> set[str]:
    """Erase the turns whose deletion can no longer be undone. Returns the threads that are left with none."""
    recently = conversations.c.deleted_at >= now - UNDO_WINDOW
    kept = (turns.c.id > conversations.c.deleted_through) | recently
    purging = delete(turns).where(~exists().where(conversations.c.thread_id == turns.c.thread_id, kept))
    threads = set(connection.scalars(purging.returning(turns.c.thread_id)))
    return threads - set(connection.scalars(select(turns.c.thread_id).where(turns.c.thread_id.in_(threads))))
