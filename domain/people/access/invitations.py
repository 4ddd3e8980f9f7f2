"""Invitations: the only way in which a stranger becomes a user over the web. Each admits one person."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from unicodedata import normalize
from uuid import UUID, uuid4

from pydantic import BaseModel
from sqlalchemy import (
    Column,
    Connection,
    DateTime,
    ForeignKey,
    LargeBinary,
    Table,
    Text,
    Uuid,
    delete,
    func,
    insert,
    select,
)

from ....storage.schema import metadata
from ...core.refusals import Refusal
from ..users import OWNER, STUDIO, Role, Users, users
from .logins import keep_password_hash, member, set_role
from .secrets import digest, new_secret

LIFETIME = timedelta(days=7)
MAX_USERNAME = 40

_USERNAME = re.compile(rf"\w[\w.@-]{{0,{MAX_USERNAME - 1}}}")

invitations = Table(
    "invitations",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("invited_by", ForeignKey(users.c.id, ondelete="CASCADE"), nullable=False),
    Column("role", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("expires_at", DateTime(timezone=True), nullable=False),
)


class Invitation(BaseModel, frozen=True):
    id: UUID
    invited_by: str
    role: Role
    note: str
    """Whom it is for. Only administrators see it."""
    created_at: datetime
    expires_at: datetime


@dataclass(frozen=True)
class Invitations:
    connection: Connection
    now: datetime

    def make(self, by: str, role: Role = "member", note: str = "") -> tuple[Invitation, str]:
        """The invitation and its secret, which cannot be read again."""
        made = Invitation(
            id=uuid4(), invited_by=by, role=role, note=note, created_at=self.now, expires_at=self.now + LIFETIME
        )
        secret = new_secret()
        self.connection.execute(insert(invitations).values(digest=digest(secret), **dict(made)))
        return made, secret

    def pending(self) -> list[Invitation]:
        """Newest first."""
        query = select(invitations).where(invitations.c.expires_at > self.now)
        rows = self.connection.execute(query.order_by(invitations.c.created_at.desc(), invitations.c.id))
        return [Invitation(**row) for row in rows.mappings()]

    def revoke(self, id: UUID) -> bool:
        return bool(self.connection.execute(delete(invitations).where(invitations.c.id == id)).rowcount)

    def find(self, secret: str) -> Invitation:
        """It is good only while its maker may still invite."""
        query = select(invitations).where(invitations.c.digest == digest(secret), invitations.c.expires_at > self.now)
        if row := self.connection.execute(query.with_for_update()).mappings().first():
            maker = member(self.connection, row["invited_by"])
            if maker.role == "admin" and not maker.disabled:
                return Invitation(**row)
        raise Refusal("invitation.gone")

    def accept(
        self, secret: str, username: str, password_hash: str, accounts: Users, reserved: Collection[str] = ()
    ) -> str:
        """Create the user and return their id. `reserved` are ids that are somebody's before their first use."""
        invitation, user_id = self.find(secret), usual_username(username)
        if not _USERNAME.fullmatch(user_id):
            raise Refusal("username.unfit", most=MAX_USERNAME)
        # Two people may ask for one name at once, and the second must not be given the first one's account.
        self.connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(f"username {user_id}", 0))))
        exists = self.connection.scalar(select(users.c.id).where(func.lower(users.c.id) == user_id).limit(1))
        if exists or user_id in map(usual_username, (OWNER, STUDIO, *reserved)):
            raise Refusal("username.taken", name=user_id)
        accounts.user(self.connection, user_id, self.now)
        set_role(self.connection, user_id, invitation.role)
        keep_password_hash(self.connection, user_id, password_hash)
        self.revoke(invitation.id)
        return user_id

    def forget_expired(self) -> None:
        self.connection.execute(delete(invitations).where(invitations.c.expires_at <= self.now))


def usual_username(typed: str) -> str:
    """Phones begin a word with a capital and end it with a space."""
    return normalize("NFKC", typed).strip().lower()
