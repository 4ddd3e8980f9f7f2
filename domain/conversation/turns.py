"""A turn: one message, what was planned for it, and its reply.

Plans are stored before they run, because a model words them differently when asked again. A retry replays them.
"""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    DateTime,
    ForeignKey,
    Identity,
    Index,
    Integer,
    RowMapping,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    bindparam,
    delete,
    exists,
    func,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSON, JSONB, insert
from sqlalchemy.exc import IntegrityError

from ...storage.schema import metadata
from ..core.records import owner
from ..people.users import Erased

turns = Table(
    "turns",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    owner(primary_key=False),
    Column("thread_id", Text, nullable=False),
    Column("message_id", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("received_at", DateTime(timezone=True), nullable=False),
    Column("routing", JSONB(none_as_null=True)),
    Column("reply", Text),  # Null until the turn is answered or stopped; after that it can write nothing.
    Column("answer", JSON(none_as_null=True)),  # Not JSONB, which would reorder the columns of a table.
    Column("model_calls", Integer, nullable=False, server_default="0"),
    Column("input_tokens", Integer, nullable=False, server_default="0"),
    Column("output_tokens", Integer, nullable=False, server_default="0"),
    # By the database's clock, for how long the reply took.
    Column("began_at", DateTime(timezone=True), server_default=func.now()),
    Column("ended_at", DateTime(timezone=True)),
    # The forgotten memories that it tells of, which hide it. Empty once its words are erased.
    Column("forgotten_with", ARRAY(Uuid)),
    Column("forgets", Boolean, nullable=False, server_default="false"),
    Column("shared", Boolean, nullable=False, server_default="false"),  # Administrators may read its words.
    UniqueConstraint("thread_id", "message_id"),
    Index("turns_by_thread", "thread_id", "id"),
    Index("turns_by_user", "user_id", "id"),
)

steps = Table(
    "steps",
    metadata,
    Column("turn_id", BigInteger, ForeignKey("turns.id", ondelete="CASCADE"), primary_key=True),
    Column("task", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("step", JSONB, nullable=False),
)

_RETRY_REACH = 1000

NOT_FORGOTTEN = turns.c.forgotten_with.is_(None)
_THIS = turns.c.id == bindparam("turn")
LATEST_ANSWERED = (
    select(turns)
    .where(turns.c.thread_id == bindparam("thread"), turns.c.reply.is_not(None))
    .order_by(turns.c.id.desc())
    .limit(1)
)
_BEGIN = insert(turns).on_conflict_do_nothing().returning(turns.c.id)
_USAGE = turns.c["model_calls", "input_tokens", "output_tokens"]
_FINISH = update(turns).where(_THIS, turns.c.reply.is_(None)).values(ended_at=func.clock_timestamp()).returning(*_USAGE)


class Begun(NamedTuple):
    id: int
    text: str
    received_at: datetime
    routing: Mapping[str, Any] | None
    answered: bool


class Finished(NamedTuple):
    reply: str
    answer: Mapping[str, Any]
    usage: dict[str, int]


def begin(
    connection: Connection,
    user_id: str,
    thread_id: str,
    message_id: str,
    text: str,
    now: datetime,
    routing: Mapping[str, Any] | None = None,
) -> Begun:
    """Store the turn, unless its message has one. The first routing to be given stands, with the text that it is of."""
    turn = {"thread_id": thread_id, "message_id": message_id, "text": text, "received_at": now, "routing": routing}
    try:
        if added := connection.execute(_BEGIN, turn | {"user_id": user_id}).first():
            return Begun(added.id, text, now, routing, answered=False)
    except IntegrityError:  # Only the user's key can fail.
        raise Erased from None
    this = (turns.c.user_id == user_id) & (turns.c.thread_id == thread_id) & (turns.c.message_id == message_id)
    if routing:
        unrouted = turns.c.routing.is_(None) & turns.c.reply.is_(None)
        connection.execute(update(turns).where(this, unrouted).values(text=text, routing=routing))
    columns = turns.c["id", "text", "received_at", "routing"]
    if row := connection.execute(select(*columns, turns.c.reply.is_not(None)).where(this)).first():
        return Begun(*row)
    raise Erased


def of_message(connection: Connection, thread_id: str, message_id: str) -> RowMapping | None:
    return connection.execute(select(turns).filter_by(thread_id=thread_id, message_id=message_id)).mappings().first()


def latest_answered(connection: Connection, user_id: str, thread_id: str, before: str = "") -> RowMapping | None:
    """`before` is the id of a message. If that has a turn, only earlier ones count."""
    query = LATEST_ANSWERED.filter_by(user_id=user_id)
    if own := before and of_message(connection, thread_id, before):
        query = query.where(turns.c.id < own.id)
    return connection.execute(query, {"thread": thread_id}).mappings().first()


def thread_of_retry(connection: Connection, user_id: str, message_id: str, text: str) -> str | None:
    """Where one of the user's latest messages had this id and text. Their current conversation may be another now."""
    latest = select(turns).where(turns.c.user_id == user_id).order_by(turns.c.id.desc()).limit(_RETRY_REACH).subquery()
    before_files = func.btrim(func.split_part(latest.c.text, "📎", 1))
    same = (latest.c.message_id == message_id) & (before_files == text.partition("📎")[0].strip(" "))
    return connection.scalar(select(latest.c.thread_id).where(same).order_by(latest.c.id.desc()).limit(1))


def keep_step(connection: Connection, turn_id: int, task: int, number: int, step: Mapping[str, Any]) -> dict[str, Any]:
    """Store it unless the turn has that step, and return the one that stands."""
    added = insert(steps).values(turn_id=turn_id, task=task, number=number, step=step)
    kept = added.on_conflict_do_update(constraint=steps.primary_key, set_={"step": steps.c.step})
    return connection.execute(kept.returning(steps.c.step)).scalar_one()


def kept_step(connection: Connection, turn_id: int, task: int, number: int) -> dict[str, Any] | None:
    this = (steps.c.turn_id == turn_id) & (steps.c.task == task) & (steps.c.number == number)
    return connection.scalar(select(steps.c.step).where(this))


def count_model_call(connection: Connection, turn_id: int, input_tokens: int, output_tokens: int) -> None:
    spent = {"model_calls": 1, "input_tokens": input_tokens, "output_tokens": output_tokens}
    totals = {name: turns.c[name] + amount for name, amount in spent.items()}
    connection.execute(update(turns).where(turns.c.id == turn_id).values(totals))


def finish(connection: Connection, turn_id: int, reply: str, answer: Mapping[str, Any]) -> Finished:
    """Store the reply unless the turn has one, and return the one that stands."""
    if usage := connection.execute(_FINISH, {"turn": turn_id, "reply": reply, "answer": answer}).first():
        return Finished(reply, answer, usage._asdict())
    if row := connection.execute(select(turns).where(_THIS), {"turn": turn_id}).mappings().first():
        return Finished(row.reply, row.answer, {each.name: row[each] for each in _USAGE})
    raise Erased


def is_latest(connection: Connection, thread_id: str, turn_id: int) -> bool:
    """Whether no later turn of its thread has been answered."""
    later = (turns.c.thread_id == thread_id) & (turns.c.id > turn_id) & turns.c.reply.is_not(None)
    return not connection.scalar(select(exists().where(later)))


def share(connection: Connection, user_id: str, turn_id: int, *, shared: bool) -> bool:
    """Let administrators read a turn's words, or stop them. False if the user has no such turn."""
    this = update(turns).where(turns.c.user_id == user_id, turns.c.id == turn_id)
    return connection.execute(this.values(shared=shared)).rowcount == 1


def forget_plans(connection: Connection, before: datetime) -> None:
    """An answered turn is never run again, so of an old one only the transcript need stay."""
    planned = (turns.c.received_at < before) & turns.c.reply.is_not(None) & turns.c.routing.is_not(None)
    connection.execute(delete(steps).where(steps.c.turn_id.in_(select(turns.c.id).where(planned))))
    connection.execute(update(turns).where(planned).values(routing=None))
