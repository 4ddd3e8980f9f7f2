"""How each user stands: their role, their password's hash, and whether they are shut out."""

from datetime import datetime

from pydantic import BaseModel
from sqlalchemy import Boolean, Column, Connection, ForeignKey, Table, Text, bindparam, func, select, update
from sqlalchemy.dialects.postgresql import insert

from ....storage.schema import metadata
from ...core.refusals import Refusal
from ..users import OWNER, READ_USER, Role, User, profiles, users

logins = Table(
    "logins",
    metadata,
    Column("user_id", ForeignKey(users.c.id, ondelete="CASCADE"), primary_key=True),
    Column("password_hash", Text),
    Column("disabled", Boolean, nullable=False, server_default="false"),
)

_MEMBERS = select(
    users.c.id,
    users.c.role,
    users.c.created_at,
    profiles.c.name,
    logins.c.password_hash.is_not(None).label("has_password"),
    func.coalesce(logins.c.disabled, False).label("disabled"),
).select_from(users.join(profiles).outerjoin(logins))
_DISABLED = select(logins.c.disabled).where(logins.c.user_id == bindparam("user"))
_ARRIVING = READ_USER.add_columns(_DISABLED.scalar_subquery().label("disabled"))


class Member(BaseModel, frozen=True):
    id: str
    """Also the name that they sign in with."""
    role: Role
    name: str | None
    created_at: datetime
    has_password: bool
    disabled: bool


def members(connection: Connection, *, after: str = "", limit: int | None = None) -> list[Member]:
    """Every user, by id."""
    rows = connection.execute(_MEMBERS.where(users.c.id > after).order_by(users.c.id).limit(limit))
    return [Member(**row) for row in rows.mappings()]


def member(connection: Connection, user_id: str) -> Member:
    if row := connection.execute(_MEMBERS.where(users.c.id == user_id)).mappings().first():
        return Member(**row)
    raise Refusal("user.no_such_id", id=user_id)


def is_disabled(connection: Connection, user_id: str) -> bool:
    return bool(connection.scalar(_DISABLED, {"user": user_id}))


def arriving(connection: Connection, user_id: str) -> tuple[User, bool] | None:
    """The user, and whether they are disabled. It is one statement, since every request asks."""
    row = connection.execute(_ARRIVING, {"user": user_id}).first()
    return (User.of(user_id, row), bool(row.disabled)) if row else None


def set_disabled(connection: Connection, user_id: str, disabled: bool) -> None:
    """A disabled user keeps their data, sessions and tokens, and none of those admits them."""
    check_governed(connection, user_id)
    _keep(connection, user_id, disabled=disabled)


def set_role(connection: Connection, user_id: str, role: Role) -> None:
    check_governed(connection, user_id)
    connection.execute(update(users).where(users.c.id == user_id).values(role=role))


def check_governed(connection: Connection, user_id: str) -> None:
    """Refuse unless administrators have a say over this user. They have none over the owner, who can always get in."""
    if user_id == OWNER:
        raise Refusal("user.is_owner")
    member(connection, user_id)


def password_hash(connection: Connection, user_id: str) -> str | None:
    return connection.scalar(select(logins.c.password_hash).where(logins.c.user_id == user_id))


def keep_password_hash(connection: Connection, user_id: str, hashed: str | None) -> None:
    _keep(connection, user_id, password_hash=hashed)


def _keep(connection: Connection, user_id: str, **values: object) -> None:
    row = insert(logins).values(user_id=user_id, **values)
    connection.execute(row.on_conflict_do_update(index_elements=[logins.c.user_id], set_=values))
