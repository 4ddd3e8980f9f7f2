"""The one-time codes that bind a chat, and the limit on what strangers may try."""

import re
import secrets
import unicodedata
from datetime import datetime, timedelta

from sqlalchemy import Column, Connection, DateTime, Integer, LargeBinary, Table
from sqlalchemy.dialects.postgresql import insert

from ....storage.schema import metadata
from ...core.records import owner
from ...core.refusals import Refusal
from ...core.unit_of_work import UnitOfWork
from ...people.access.attempts import count_in_window
from ...people.access.secrets import digest
from .bindings import MOST_BINDINGS, Bindings, bind

LIFETIME = timedelta(minutes=10)
WINDOW = timedelta(minutes=15)
MOST_GUESSES = 5
MOST_HINTS = 2

_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # None that looks like another. Ten of them are 49 bits.
_CODE = re.compile(rf"(?:/START|/?BIND|绑定)?[\s:]*([{_LETTERS}]{{5}})[\s\-–—]?([{_LETTERS}]{{5}})")
_BUCKETS = 2**14

binding_codes = Table(
    "binding_codes",
    metadata,
    owner(),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("expires_at", DateTime(timezone=True), nullable=False),
)

# Strangers share a fixed number of rows, so that no number of them can make the table grow.
strangers = Table(
    "strangers",
    metadata,
    Column("bucket", Integer, primary_key=True, autoincrement=False),
    Column("tries", Integer, nullable=False),
    Column("ends_at", DateTime(timezone=True), nullable=False),
)


def new_code(unit: UnitOfWork) -> str:
    """It replaces the user's last one."""
    if len(Bindings(unit).listed()) >= MOST_BINDINGS:
        raise Refusal("channel.too_many", limit=MOST_BINDINGS)
    code = "".join(secrets.choice(_LETTERS) for _ in range(10))
    values = {"digest": digest(code), "expires_at": unit.moment + LIFETIME}
    adding = insert(binding_codes).values(user_id=unit.user.id, **values)
    unit.connection.execute(adding.on_conflict_do_update(index_elements=["user_id"], set_=values))
    return f"{code[:5]}-{code[5:]}"


def code_in(text: str) -> str | None:
    """The code that a message consists of, however a phone's keyboard has spelt it."""
    found = _CODE.fullmatch(unicodedata.normalize("NFKC", text[:100]).strip(" \n.。").upper())
    return found[1] + found[2] if found else None


def try_code(connection: Connection, code: str, channel: str, identity: str, name: str, now: datetime) -> bool:
    """A good code is used up, and binds the stranger's chat. False if they have guessed too often to try one."""
    if count_try(connection, channel, identity, now, guess=True) > MOST_GUESSES:
        return False
    live = (binding_codes.c.digest == digest(code)) & (binding_codes.c.expires_at > now)
    if user_id := connection.scalar(binding_codes.delete().where(live).returning(binding_codes.c.user_id)):
        bind(connection, user_id, channel, identity, name, now)
    return True


def count_try(connection: Connection, channel: str, identity: str, now: datetime, *, guess: bool) -> int:
    """How many guesses, or else other messages, this stranger has sent in the present window."""
    bucket = int.from_bytes(digest(f"{channel} {identity}")) % _BUCKETS * 2 + guess
    return count_in_window(connection, strangers.c.bucket, bucket, now, WINDOW).tries


def forget_codes(connection: Connection, now: datetime) -> None:
    connection.execute(binding_codes.delete().where(binding_codes.c.expires_at <= now))
    connection.execute(strangers.delete().where(strangers.c.ends_at <= now))
