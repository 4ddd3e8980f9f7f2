"""The outbox: one row for each notification and destination, from waiting to sent or failed.

The rows say what is owed. A job only wakes the sending for one destination, so a spare job does no harm.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal
from uuid import UUID

from pydantic import BaseModel
from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    Uuid,
    func,
    insert,
    null,
    select,
    tuple_,
    update,
)

from ....storage import jobs
from ....storage.schema import metadata
from ...conversation.channels.bindings import Binding, Bindings, find_binding
from ...conversation.channels.origins import chats_for
from ...core.records import owner
from ...core.unit_of_work import UnitOfWork
from ...people.access.logins import is_disabled
from ..inbox import LATE_AFTER, Notification, occurrences
from .destinations import Destination, Destinations, destinations

JOB = "send"
MOST_ATTEMPTS = 12
FIRST_BACKOFF, LONGEST_BACKOFF = timedelta(seconds=30), timedelta(hours=1)
KEPT = timedelta(days=30)
REASONS = (
    "private",
    "admin_only",
    "bad_url",
    "unreachable",
    "expired",
    "signed_out",
    "held",
    "no_channel",
    "no_grant",
    "disabled",
)
"""The errors that have a wording. Any other is shown as the sender gave it."""

Status = Literal["waiting", "sent", "failed", "dropped"]
"""One is dropped when its destination is removed, or when the same reminder fires again before it was sent."""

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    owner(primary_key=False),
    Column("destination_uid", Uuid, nullable=False),
    Column("notification_id", Integer),  # Null for a test.
    Column("reminder_uid", Uuid),
    Column("status", Text, nullable=False, server_default="waiting"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("error", Text),
    Column("created_at", DateTime(timezone=True), nullable=False),
    Column("at", DateTime(timezone=True), nullable=False),  # The next attempt, or else the last.
    Index("deliveries_waiting", "destination_uid", "at", postgresql_where="status = 'waiting'"),
    Index("deliveries_latest", "user_id", "id"),
)

_WAITING = deliveries.c.status == "waiting"


class Delivery(BaseModel, frozen=True):
    id: int
    destination: str
    text: str
    status: Status
    attempts: int
    error: str | None
    at: datetime


@dataclass(frozen=True)
class OutgoingDelivery:
    """A delivery that is ready to be sent."""

    id: int
    attempts: int
    is_test: bool
    url: str
    text: str
    trusted: bool
    notification: Notification | None
    chat: Binding | None
    """Where it goes, if not to the URL."""


def post(connection: Connection, fired: Sequence[Any], now: datetime) -> None:
    """Address new notifications to destinations and chats. Each is a user, a number and a reminder's uid."""
    users = {user for user, _, _ in fired}
    everything = select(destinations.c.user_id, destinations.c.uid, null()).where(destinations.c.user_id.in_(users))
    places = [*connection.execute(everything), *chats_for(connection, users, {uid for _, _, uid in fired})]
    owed = {
        (user, place, number, reminder): None
        for user, number, reminder in fired
        for owner_id, place, only in places
        if owner_id == user and only in (None, reminder)
    }
    rows: list[dict[str, Any]] = [
        dict(zip(("user_id", "destination_uid", "notification_id", "reminder_uid"), each, strict=True)) for each in owed
    ]
    if rows:
        # After quiet hours or an outage a reminder arrives once, not once for each time that it fired.
        names = ("user_id", "destination_uid", "reminder_uid")
        same = tuple_(*deliveries.c[names]).in_([tuple(row[name] for name in names) for row in rows])
        connection.execute(update(deliveries).where(_WAITING, same).values(status="dropped", at=now))
        connection.execute(insert(deliveries).values(created_at=now, at=now), rows)
        for user, place in {each[:2] for each in owed}:
            wake(connection, user, place, now)


def post_tests(unit: UnitOfWork, places: Iterable[Destination]) -> list[int]:
    """Returns the deliveries' ids. A test is tried once, and in quiet hours too."""
    ids = []
    for place in places:
        row = {"user_id": unit.user.id, "destination_uid": place.uid, "created_at": unit.moment, "at": unit.moment}
        ids.append(unit.connection.execute(insert(deliveries).values(row).returning(deliveries.c.id)).scalar_one())
        wake(unit.connection, unit.user.id, place.uid, unit.moment)
    return ids


def wake(connection: Connection, user_id: str, place: UUID, at: datetime, *, once: bool = False) -> None:
    """`once` is for a time still to come, at which one job is enough."""
    key = f"{place}/{at.timestamp()}" if once else None
    jobs.enqueue(connection, JOB, str(place), run_at=at, user_id=user_id, key=key)


def wake_all(unit: UnitOfWork) -> None:
    """Every destination and chat that the user has something waiting for."""
    places = select(deliveries.c.destination_uid).where(_WAITING, deliveries.c.user_id == unit.user.id).distinct()
    for place in unit.connection.scalars(places).all():
        wake(unit.connection, unit.user.id, place, unit.moment)


def next_letter(unit: UnitOfWork, place: UUID) -> OutgoingDelivery | None:
    """What to send to a destination now. If there is only something for later, a job is left for then."""
    connection, now, mine = unit.connection, unit.moment, _waiting_for(unit, place)
    destination = next(iter(unit.newest(Destination, destinations.c.uid == place, limit=1)), None)
    chat = None if destination else find_binding(connection, place)
    if not (destination or chat):
        connection.execute(update(deliveries).where(mine).values(status="dropped", at=now))
        return None
    if is_disabled(connection, unit.user.id):  # For good, so that enabling them sets off no flood of stale ones.
        connection.execute(update(deliveries).where(mine).values(status="failed", error="disabled", at=now))
        return None
    hours = Destinations(unit).quiet_hours()
    quiet_until = hours and hours.over_at(unit.now)
    allowed = [deliveries.c.notification_id.is_(None)] if quiet_until else []
    due = select(deliveries).where(mine, deliveries.c.at <= now, *allowed).order_by(deliveries.c.at, deliveries.c.id)
    if row := connection.execute(due.limit(1)).first():
        about = next(iter(unit.newest(Notification, occurrences.c.id == row.notification_id, limit=1)), None)
        text, trusted = _text(unit, about), unit.user.role == "admin"
        url = destination.url if destination else ""
        return OutgoingDelivery(row.id, row.attempts, not row.notification_id, url, text, trusted, about, chat)
    if later := connection.scalar(select(func.min(deliveries.c.at)).where(mine)):
        wake(connection, unit.user.id, place, max(later, (quiet_until or later).astimezone(UTC)), once=True)
    return None


def record(
    unit: UnitOfWork, place: UUID, delivery: OutgoingDelivery, error: str | None, *, final: bool = False
) -> None:
    """After a failure the destination's other deliveries wait too, so a dead one costs one attempt at a time."""
    now, attempts = unit.moment.astimezone(UTC), delivery.attempts + 1
    values: dict[str, Any] = {"status": "failed" if error else "sent", "at": now}
    if error and attempts < MOST_ATTEMPTS and not (delivery.is_test or final):
        values = {"at": now + min(FIRST_BACKOFF * 2**delivery.attempts, LONGEST_BACKOFF)}
    this = deliveries.c.id == delivery.id
    unit.connection.execute(update(deliveries).where(this).values(attempts=attempts, error=error, **values))
    if error:
        others = _waiting_for(unit, place) & (deliveries.c.at <= now) & deliveries.c.notification_id.is_not(None)
        unit.connection.execute(update(deliveries).where(others).values(at=now + FIRST_BACKOFF, error=error))


def latest(unit: UnitOfWork, limit: int, *, troubled: bool = False, to: Destination | None = None) -> list[Delivery]:
    """The newest first. `troubled` keeps to those that have failed or are being retried."""
    sent = (occurrences.c.user_id == deliveries.c.user_id) & (occurrences.c.id == deliveries.c.notification_id)
    query = select(deliveries, occurrences.c.text).outerjoin(occurrences, sent)
    query = query.where(deliveries.c.user_id == unit.user.id, *([deliveries.c.error.is_not(None)] if troubled else []))
    if to:
        query = query.where(deliveries.c.destination_uid == to.uid)
    names, say = {each.uid: each.label for each in Destinations(unit).listed()}, unit.voice.say
    names |= {each.id: each.label(unit.voice) for each in Bindings(unit).listed()}
    return [
        Delivery.model_validate(
            dict(row)
            | {
                "destination": names.get(row.destination_uid, say("delivery.removed")),
                "text": (row.text or say("delivery.test_name")).partition("\n")[0],
            }
        )
        for row in unit.connection.execute(query.order_by(deliveries.c.id.desc()).limit(limit)).mappings()
    ]


def prune_deliveries(connection: Connection, now: datetime) -> None:
    connection.execute(deliveries.delete().where(~_WAITING, deliveries.c.at < now - KEPT))


def _waiting_for(unit: UnitOfWork, place: UUID) -> ColumnElement[bool]:
    return _WAITING & (deliveries.c.user_id == unit.user.id) & (deliveries.c.destination_uid == place)


def _text(unit: UnitOfWork, about: Notification | None) -> str:
    if not about:
        return unit.voice.say("delivery.test")
    return about.model_copy(update={"late": unit.moment - about.due > LATE_AFTER}).line(unit.voice)
