"""What proves a request to be a user's: a browser's session, an API token, or a link that works once."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID, uuid4

from pydantic import BaseModel, Field
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    DateTime,
    ForeignKey,
    LargeBinary,
    Table,
    Text,
    Uuid,
    bindparam,
    delete,
    insert,
    select,
    update,
)

from ....storage.schema import metadata
from ...core.refusals import Refusal
from ..users import users
from .logins import check_governed, keep_password_hash
from .secrets import digest, new_secret

Kind = Literal["session", "token", "link", "binding"]
"""The last is the token of a bound chat app that calls the API itself."""

TOKEN_PREFIX = "dk_"
MAX_TOKENS = 50
MAX_SESSIONS = 100
SESSION_LIFETIME = timedelta(days=90)
"""Counted from its last use."""
LINK_LIFETIME = timedelta(hours=1)
BINDING_TOKEN_LIFETIME = timedelta(days=7)
MAX_BINDING_TOKENS = 5
_NOTED_EVERY = timedelta(minutes=5)  # Or every request would be a write.

credentials = Table(
    "credentials",
    metadata,
    Column("id", Uuid, primary_key=True),
    Column("user_id", ForeignKey(users.c.id, ondelete="CASCADE"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("used_at", DateTime(timezone=True)),
    Column("expires_at", DateTime(timezone=True)),
    Column("binding_id", Uuid, ForeignKey("bindings.id", ondelete="CASCADE")),
)

_IS_LIVE = credentials.c.expires_at.is_(None) | (credentials.c.expires_at > bindparam("now"))
_PRESENTED = (credentials.c.digest == bindparam("digest"), credentials.c.kind == bindparam("kind"), _IS_LIVE)
_FIND = select(credentials).where(*_PRESENTED)
_USE_UP = delete(credentials).where(*_PRESENTED).returning(credentials)


class Credential(BaseModel, frozen=True):
    id: UUID
    user_id: str = Field(exclude=True)
    kind: Kind = Field(exclude=True)
    name: str
    """A token's is the user's choice, and a session's is its browser."""
    created_at: datetime
    used_at: datetime | None
    expires_at: datetime | None
    binding_id: UUID | None = Field(default=None, exclude=True)


@dataclass(frozen=True)
class Credentials:
    connection: Connection
    now: datetime

    def open_session(self, user_id: str, browser: str) -> str:
        """The secret for its cookie. Past the limit, the session that has been idle longest ends."""
        idlest = sorted(self.of(user_id, "session"), key=lambda each: each.expires_at or self.now)
        for session in idlest[: 1 - MAX_SESSIONS]:
            self.revoke(user_id, "session", session.id)
        return self._issue(user_id, "session", browser, SESSION_LIFETIME)[1]

    def make_token(self, user_id: str, name: str, lifetime: timedelta | None = None) -> tuple[Credential, str]:
        if len(self.of(user_id, "token")) >= MAX_TOKENS:
            raise Refusal("token.too_many", limit=MAX_TOKENS)
        return self._issue(user_id, "token", name, lifetime)

    def make_binding_token(self, user_id: str, binding_id: UUID) -> str:
        """A binding may have several, for a phone and a computer. Past the limit, the oldest ends."""
        known = [each for each in self.of(user_id, "binding") if each.binding_id == binding_id]
        for old in known[MAX_BINDING_TOKENS - 1 :]:
            self.revoke(user_id, "binding", old.id)
        return self._issue(user_id, "binding", "", BINDING_TOKEN_LIFETIME, binding_id)[1]

    def make_link(self, user_id: str, lifetime: timedelta = LINK_LIFETIME) -> str:
        return self._issue(user_id, "link", "", lifetime)[1]

    def reset(self, user_id: str) -> str:
        """For a forgotten password: remove it, end every session, and return a link's secret to come back by."""
        check_governed(self.connection, user_id)
        keep_password_hash(self.connection, user_id, None)
        self.sign_out(user_id)
        return self.make_link(user_id)

    def use(self, kind: Kind, secret: str) -> Credential | None:
        """The credential with this secret, if it is still good. A link is used up."""
        presented = {"digest": digest(secret), "kind": kind, "now": self.now}
        if not (row := self.connection.execute(_USE_UP if kind == "link" else _FIND, presented).mappings().first()):
            return None
        found = Credential(**row)
        if not found.used_at or self.now - found.used_at > _NOTED_EVERY:
            expiry = self.now + SESSION_LIFETIME if kind == "session" else found.expires_at
            noting = update(credentials).values(used_at=self.now, expires_at=expiry)
            self.connection.execute(noting.filter_by(id=found.id))
        return found

    def of(self, user_id: str, kind: Kind) -> list[Credential]:
        """Those that are still good, newest first."""
        query = select(credentials).where(credentials.c.user_id == user_id, credentials.c.kind == kind, _IS_LIVE)
        newest_first = query.order_by(credentials.c.created_at.desc(), credentials.c.id)
        rows = self.connection.execute(newest_first, {"now": self.now})
        return [Credential(**row) for row in rows.mappings()]

    def revoke(self, user_id: str, kind: Kind, id: UUID) -> bool:
        return bool(self._delete(credentials.c.user_id == user_id, credentials.c.kind == kind, credentials.c.id == id))

    def sign_out(self, user_id: str, *, but: UUID | None = None) -> None:
        """End the user's sessions, and the links that could begin new ones. Tokens stay."""
        self._delete(credentials.c.user_id == user_id, credentials.c.kind != "token", credentials.c.id != but)

    def forget_expired(self) -> None:
        self._delete(credentials.c.expires_at <= self.now)

    def _delete(self, *where: ColumnElement[bool]) -> int:
        return self.connection.execute(delete(credentials).where(*where)).rowcount

    def _issue(
        self, user_id: str, kind: Kind, name: str, lifetime: timedelta | None, binding_id: UUID | None = None
    ) -> tuple[Credential, str]:
        secret, expiry = (TOKEN_PREFIX if kind == "token" else "") + new_secret(), lifetime and self.now + lifetime
        row = insert(credentials).values(
            id=uuid4(),
            user_id=user_id,
            kind=kind,
            digest=digest(secret),
            name=name,
            created_at=self.now,
            expires_at=expiry,
            binding_id=binding_id,
        )
        return Credential(**self.connection.execute(row.returning(credentials)).mappings().one()), secret
