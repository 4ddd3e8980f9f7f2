"""What a message finds when it arrives, in one statement: its user, its conversation and the turn before."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, true

from ..ledger.names import USUAL
from ..people.users import READ_USER, User, users
from .conversations import conversations
from .turns import LATEST_ANSWERED, turns

_ITS_CONVERSATION = (conversations.c.user_id == users.c.id) & (conversations.c.thread_id == bindparam("thread"))
_PREVIOUS = LATEST_ANSWERED.with_only_columns(turns.c.id, turns.c.answer["memo"].label("memo")).subquery()
_ARRIVAL = (
    READ_USER.add_columns(*conversations.c["title", "hidden", "deleted_through"])
    .add_columns(_PREVIOUS.c.id.label("previous_id"), _PREVIOUS.c.memo, *USUAL.values())
    .join(conversations, _ITS_CONVERSATION)
    .outerjoin(_PREVIOUS, true())
)


@dataclass(frozen=True)
class Arrival:
    user: User
    untitled: bool
    deleted: bool
    """The conversation was deleted, and nothing has been said in it since."""
    previous_id: int | None
    """Of the thread's latest answered turn."""
    memo: dict[str, Any]
    """What that turn left for the next, unless it has been deleted."""
    names: dict[str, list[str]]
    """Of the user's accounts and own categories."""


def arrival(connection: Connection, user_id: str, thread_id: str) -> Arrival | None:
    """None unless the user exists and the thread is theirs."""
    row = connection.execute(_ARRIVAL, {"user": user_id, "thread": thread_id}).first()
    if row is None:
        return None
    return Arrival(
        User.of(user_id, row),
        untitled=not row.title,
        deleted=row.hidden,
        previous_id=row.previous_id,
        memo=row.memo if row.memo and row.previous_id > row.deleted_through else {},
        names={kind: getattr(row, column.name) for kind, column in USUAL.items()},
    )
