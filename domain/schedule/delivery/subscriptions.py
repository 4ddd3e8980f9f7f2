"""A browser's Web Push subscription. It is a destination like any other, whose URL holds its address and keys."""

from dataclasses import asdict, dataclass
from typing import Self
from urllib.parse import parse_qsl, urlencode
from uuid import UUID

from sqlalchemy import delete

from ...core.changes import changes
from ...core.refusals import Refusal
from ...core.unit_of_work import UnitOfWork
from ...people.access.credentials import Credentials
from .destinations import MOST_DESTINATIONS, Destination, Destinations, destinations

SERVICE = "Web Push"
_PREFIX = "webpush:"


@dataclass(frozen=True)
class Subscription:
    endpoint: str
    p256dh: str
    auth: str
    session: str
    """It lasts as long as the session that made it, so a phone that is signed out gets no more reminders."""
    site: str
    """The page's origin, which the push service is given as a contact."""

    @classmethod
    def in_url(cls, url: str) -> Self | None:
        """None for any other kind of destination."""
        values = dict(parse_qsl(url.removeprefix(_PREFIX), keep_blank_values=True)) if url.startswith(_PREFIX) else {}
        return cls(**values) if values.keys() == cls.__annotations__.keys() else None

    @property
    def url(self) -> str:
        return _PREFIX + urlencode(asdict(self))

    def is_signed_in(self, unit: UnitOfWork) -> bool:
        sessions = Credentials(unit.connection, unit.moment).of(unit.user.id, "session")
        return any(str(each.id) == self.session for each in sessions)


def subscriptions(unit: UnitOfWork) -> list[tuple[Destination, Subscription]]:
    return [(each, found) for each in Destinations(unit).listed() if (found := Subscription.in_url(each.url))]


def subscribe(unit: UnitOfWork, new: Subscription, name: str) -> Destination:
    """It takes the place of the one that this browser had."""
    for destination, old in subscriptions(unit):
        if old == new:
            return destination
        if old.endpoint == new.endpoint or old.session == new.session or not old.is_signed_in(unit):
            drop(unit, destination.uid)
    if len(Destinations(unit).listed()) >= MOST_DESTINATIONS:
        raise Refusal("destination.too_many", limit=MOST_DESTINATIONS)
    return unit.journal.add(Destination, [{"name": name, "service": SERVICE, "url": new.url}])[0]


def drop(unit: UnitOfWork, uid: UUID) -> None:
    """For one that is dead. It leaves the journal too, since an undo could neither find it nor revive it."""
    this = (destinations.c.user_id == unit.user.id) & (destinations.c.uid == uid)
    number = unit.connection.scalar(delete(destinations).where(this).returning(destinations.c.id))
    noted = (changes.c.user_id == unit.user.id) & (changes.c.table_name == destinations.name)
    unit.connection.execute(delete(changes).where(noted, changes.c.row_id == number))
