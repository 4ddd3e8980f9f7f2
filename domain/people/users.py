"""Users and their profiles."""

from dataclasses import dataclass, replace
from datetime import datetime, time
from typing import Any, ClassVar, Literal, get_args
from zoneinfo import ZoneInfo

from babel.numbers import is_currency
from pydantic import Field
from sqlalchemy import Boolean, Column, Connection, DateTime, Row, Table, Text, Time, bindparam, exists, select, update
from sqlalchemy.dialects.postgresql import ARRAY, insert

from ...language import read_currency
from ...language.lexicon import LANGUAGES
from ...language.places import read_zone, region_of
from ...language.wording import Localizer
from ...storage.errors import StorageError
from ...storage.schema import metadata
from ..core.changes import counters
from ..core.records import Record, record_table, revisions
from ..core.refusals import Refusal

OWNER = "owner"
"""The person at this machine: the user of the terminal, and of a run that names no other."""
STUDIO = "studio"
"""Whoever calls `langgraph dev` with no token, which any account on the machine can do."""

Role = Literal["admin", "member"]
ProfileField = Literal["name", "assistant_name", "assistant_emoji", "language", "timezone", "currency"]

users = Table(
    "users",
    metadata,
    Column("id", Text, primary_key=True),
    Column("role", Text, nullable=False),
    Column("current_thread", Text),
    Column("last_language", Text, nullable=False),
    Column("extension_names", ARRAY(Text), nullable=False, server_default="{}"),
    Column("created_at", DateTime(timezone=True), nullable=False),
)

profiles = record_table(
    "profiles",
    Column("name", Text),
    Column("assistant_name", Text, nullable=False, server_default="Daykeeper"),
    Column("assistant_emoji", Text, nullable=False, server_default=""),
    Column("language", Text, nullable=False),
    Column("language_chosen", Boolean, nullable=False, server_default="false"),
    Column("timezone", Text, nullable=False),
    Column("currency", Text, nullable=False),
    Column("default_hour", Time, nullable=False, server_default="09:00"),
)

READ_USER = (
    select(profiles, users.c.role, users.c.last_language, users.c.current_thread, users.c.extension_names)
    .join_from(users, profiles)
    .where(users.c.id == bindparam("user"))
)
# The profile is locked too, after the user, so that it is read as the writer before left it.
_LOCK = READ_USER.with_for_update(key_share=True, of=[users, profiles])
_IF_UNLOCKED = (
    select(users.c.id).where(users.c.id == bindparam("user")).with_for_update(key_share=True, skip_locked=True)
)
_NOTE_LANGUAGE = update(users).where(users.c.id == _IF_UNLOCKED.scalar_subquery())


class Erased(StorageError):
    """Work outlived its user. As a storage failure it ends the work, where any other would be recorded for them."""

    def __init__(self) -> None:
        super().__init__("This user has been deleted.")


class Profile(Record, frozen=True):
    table: ClassVar = profiles
    noun: ClassVar = "profile"
    domain: ClassVar = "memory"

    name: str | None
    assistant_name: str
    assistant_emoji: str
    language: str
    language_chosen: bool
    """Until the user chooses a language, replies follow the one that they last wrote in."""
    timezone: str
    currency: str
    default_hour: time
    id: int = Field(exclude=True)

    @property
    def label(self) -> str:
        return self.name or ""

    def detail(self, field: ProfileField, voice: Localizer) -> str:
        value = getattr(self, field)
        if field == "language":
            value = voice.say(f"profile.languages.{value}") if self.language_chosen else voice.say("profile.as_written")
        return voice.say(f"profile.fields.{field}", value=value or voice.say("profile.unset"))

    def details(self, voice: Localizer) -> list[str]:
        return [self.detail(field, voice) for field in get_args(ProfileField)]

    def line(self, voice: Localizer) -> str:
        return " · ".join(self.details(voice))


@dataclass(frozen=True)
class Defaults:
    """What a new user's profile starts from."""

    language: str
    timezone: str
    currency: str


@dataclass(frozen=True)
class User:
    id: str
    role: Role
    language: str
    current_thread: str | None
    profile: Profile
    extension_names: tuple[str, ...] = ()
    """See `domain/conversation/extension_names.py`."""

    @classmethod
    def of(cls, user_id: str, row: Row) -> "User":
        """From a row of `READ_USER`."""
        profile = Profile(**row._asdict())
        language = profile.language if profile.language_chosen else row.last_language
        return cls(user_id, row.role, language, row.current_thread, profile, tuple(row.extension_names))

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.profile.timezone)

    def reading(self, language: str | None) -> "User":
        """At a screen in this language, which stands in for the one last written in but not for a chosen one."""
        return replace(self, language=language) if language and not self.profile.language_chosen else self

    def voice(self, now: datetime) -> Localizer:
        return Localizer(self.language, now.astimezone(self.zone), region_of(self.profile.timezone))


@dataclass(frozen=True)
class Users:
    defaults: Defaults

    def user(
        self, connection: Connection, user_id: str, now: datetime, *, lock: bool = False, existing: bool = False
    ) -> User:
        """The user, created on first use unless `existing`. Writers take `lock`, so that they run one after another."""
        # No row comes either if an undo put the profile back while the lock was awaited. The next read finds it.
        while not (found := connection.execute(_LOCK if lock else READ_USER, {"user": user_id}).first()):
            if not existing:
                self._create(connection, user_id, now)
            elif not connection.scalar(select(exists().where(users.c.id == user_id))):
                raise Erased
        return User.of(user_id, found)

    def _create(self, connection: Connection, user_id: str, now: datetime) -> None:
        role = "admin" if user_id == OWNER else "member"
        user = insert(users).values(id=user_id, role=role, last_language=self.defaults.language, created_at=now)
        if connection.execute(user.on_conflict_do_nothing().returning(users.c.id)).first():
            first = {"id": 1, "revision": revisions.next_value(), "created_at": now, **vars(self.defaults)}
            connection.execute(insert(profiles).values(user_id=user_id, **first))


def note_current_thread(connection: Connection, user_id: str, thread_id: str) -> None:
    """This is no change that undo should revert."""
    connection.execute(update(users).where(users.c.id == user_id).values(current_thread=thread_id))


def note_language(connection: Connection, user_id: str, language: str) -> bool:
    """As the one that the user last wrote in. It does not wait: False if someone else has the user's lock."""
    return connection.execute(_NOTE_LANGUAGE, {"user": user_id, "last_language": language}).rowcount == 1


def is_anything_stored(connection: Connection) -> bool:
    """Whether there is more than an owner who has said and recorded nothing."""
    return bool(connection.scalar(select(select(counters).exists() | exists().where(users.c.id != OWNER))))


def checked_profile(words: dict[str, Any]) -> dict[str, Any]:
    """Profile values from the user's words for them."""
    values: dict[str, Any] = dict(words)
    if zone := words.get("timezone"):
        values["timezone"] = checked_zone(zone)
    if currency := words.get("currency"):
        values["currency"] = checked_currency(currency)
    if language := words.get("language"):
        if language not in LANGUAGES:
            raise Refusal("profile.unknown_language", language=language, known=", ".join(LANGUAGES))
        values["language_chosen"] = True
    return values


def checked_zone(words: str) -> str:
    if zone := read_zone(words):
        return zone
    raise Refusal("profile.unknown_zone", zone=words)


def checked_currency(words: str) -> str:
    code = read_currency(words) or words.strip().upper()
    if not is_currency(code):
        raise Refusal("profile.unknown_currency", currency=words)
    return code
