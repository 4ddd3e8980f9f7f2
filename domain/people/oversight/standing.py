"""How a user stands with the administrators: their account, their quota, and what they have spent of it today."""

from datetime import datetime
from zoneinfo import ZoneInfo

from pydantic import Field
from sqlalchemy import Connection, func, select

from ...conversation.turns import turns
from ...core.refusals import Refusal
from ..access.logins import Member, logins
from ..models.quotas import quota_of, tokens_spent
from ..users import OWNER, profiles, users


class Standing(Member, frozen=True):
    is_owner: bool = Field(description="Nobody can change the owner's role, or disable or delete them.")
    daily_tokens: int | None = Field(description="The quota in force. Null is no limit.")
    has_own_quota: bool
    tokens_today: int
    last_message_at: datetime | None


def standing_of(connection: Connection, member: Member, now: datetime) -> Standing:
    latest = select(turns.c.received_at).where(turns.c.user_id == member.id).order_by(turns.c.id.desc()).limit(1)
    facts = select(profiles.c.timezone, latest.scalar_subquery()).where(profiles.c.user_id == member.id)
    zone, last_message_at = connection.execute(facts).first() or ("UTC", None)
    quota = quota_of(connection, member.id)
    return Standing(
        **dict(member),
        is_owner=member.id == OWNER,
        daily_tokens=quota.daily_tokens,
        has_own_quota=quota.is_own,
        tokens_today=tokens_spent(connection, member.id, now.astimezone(ZoneInfo(zone)).date()),
        last_message_at=last_message_at,
    )


def check_not_last_admin(connection: Connection, user_id: str) -> None:
    """Call it in the transaction that removes their power. Its lock keeps two from removing each other at once."""
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended("administrators", 0))))
    active = select(users.c.id).outerjoin(logins).where(users.c.role == "admin", logins.c.disabled.is_not(True))
    if connection.scalars(active.limit(2)).all() == [user_id]:
        raise Refusal("admin.last")
