"""Calls that wait for the user's yes, with the revision of every row that they would change."""

from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import BigInteger, Column, Connection, DateTime, ForeignKey, Table, Text, delete, select, update
from sqlalchemy.dialects.postgresql import JSONB, insert

from ....storage.schema import metadata
from ....tool_call import also_stored_as
from ...conversation.pending import still_pending
from ...conversation.turns import turns
from ..records import owner

LIFETIME = timedelta(days=1)

Status = Literal["open", "applied", "rejected"]

proposals = Table(
    "proposals",
    metadata,
    owner(),
    Column("id", Text, primary_key=True),
    Column("turn_id", BigInteger, ForeignKey("turns.id", ondelete="CASCADE"), index=True),
    Column("orders", JSONB, nullable=False),
    Column("revisions", JSONB, nullable=False),
    Column("status", Text, nullable=False),
    Column("made_at", DateTime(timezone=True), nullable=False),
)


class Proposal(BaseModel, frozen=True):
    id: str
    turn_id: int | None
    tool_calls: list[dict[str, Any]] = also_stored_as("tool_calls", "orders", serialization_alias="orders")
    revisions: dict[str, int]
    made_at: datetime
    status: Status = "open"


def keep_proposal(connection: Connection, user_id: str, proposal: Proposal) -> None:
    """A retry of the request that made a proposal replaces it, unless it was answered meanwhile."""
    values = proposal.model_dump(by_alias=True)
    keeping = insert(proposals).values(user_id=user_id, **values)
    still_open = proposals.c.status == "open"
    connection.execute(keeping.on_conflict_do_update(constraint=proposals.primary_key, set_=values, where=still_open))


def find_proposal(connection: Connection, user_id: str, proposal_id: str) -> Proposal | None:
    this = select(proposals).where(proposals.c.user_id == user_id, proposals.c.id == proposal_id)
    row = connection.execute(this).mappings().first()
    return Proposal(**row) if row else None


def close_proposal(connection: Connection, user_id: str, proposal_id: str, status: Status) -> bool:
    """False if there is no such proposal, or it was closed the other way."""
    this = (proposals.c.user_id == user_id) & (proposals.c.id == proposal_id)
    closing = update(proposals).where(this, proposals.c.status.in_(["open", status])).values(status=status)
    return connection.execute(closing).rowcount == 1


def reject_in_thread(connection: Connection, user_id: str, thread_id: str) -> None:
    in_thread = proposals.c.turn_id.in_(select(turns.c.id).where(turns.c.thread_id == thread_id))
    still_open = (proposals.c.user_id == user_id) & (proposals.c.status == "open")
    connection.execute(update(proposals).where(still_open, in_thread).values(status="rejected"))


def forget_proposals(connection: Connection, before: datetime) -> None:
    unneeded = proposals.c.turn_id.is_(None) | proposals.c.turn_id.not_in(still_pending())
    connection.execute(delete(proposals).where(proposals.c.made_at < before, unneeded))
