"""How many tokens a user may spend in a day: their own quota, or else the default one, or else any number."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import BigInteger, Column, Connection, Table, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from ....storage.schema import metadata
from ...core.records import owner
from ...core.shared_settings import read_shared, write_shared
from .log import model_calls

_DEFAULT = "daily_tokens"

quotas = Table("quotas", metadata, owner(), Column("daily_tokens", BigInteger))  # Null is no limit.


@dataclass(frozen=True)
class Quota:
    daily_tokens: int | None
    """None is no limit."""
    is_own: bool
    """Otherwise it is the default."""


def quota_of(connection: Connection, user_id: str) -> Quota:
    own = connection.execute(select(quotas.c.daily_tokens).where(quotas.c.user_id == user_id)).first()
    return Quota(own.daily_tokens, is_own=True) if own else Quota(default_quota(connection), is_own=False)


def tokens_spent(connection: Connection, user_id: str, day: date) -> int:
    spent = func.coalesce(func.sum(model_calls.c.input_tokens + model_calls.c.output_tokens), 0)
    that_day = (model_calls.c.user_id == user_id) & (model_calls.c.day == day)
    return connection.execute(select(spent).where(that_day)).scalar_one()


def set_quota(connection: Connection, user_id: str, daily_tokens: int | None) -> None:
    values = {"user_id": user_id, "daily_tokens": daily_tokens}
    connection.execute(insert(quotas).values(values).on_conflict_do_update(index_elements=["user_id"], set_=values))


def follow_default(connection: Connection, user_id: str) -> None:
    connection.execute(delete(quotas).where(quotas.c.user_id == user_id))


def default_quota(connection: Connection) -> int | None:
    return read_shared(connection, _DEFAULT)


def set_default_quota(connection: Connection, daily_tokens: int | None) -> None:
    write_shared(connection, _DEFAULT, daily_tokens)
