"""Files that a user has handed over. A picture stays as long as its entry; anything else goes after a week."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Connection,
    DateTime,
    LargeBinary,
    Subquery,
    Table,
    Text,
    delete,
    null,
    select,
    union_all,
)
from sqlalchemy.dialects.postgresql import JSONB, insert

from ....storage.schema import metadata
from ...core.changes import UNDO_WINDOW, changes
from ...core.records import owner, revisions
from ...core.refusals import Refusal
from ...core.unit_of_work import UnitOfWork
from ..entries import Entry, entries
from ..pictures import ScannedReceipt
from .matches import matches, sources

attachments = Table(
    "attachments",
    metadata,
    owner(),
    Column("id", Text, primary_key=True),  # From its content. It is also the source of the entry that a picture gives.
    Column("name", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Column("slip", JSONB(none_as_null=True)),  # Null for all but pictures.
    Column("position", BigInteger, nullable=False),
    Column("received_at", DateTime(timezone=True), nullable=False),
)


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes = field(repr=False)
    scanned: ScannedReceipt | None = None

    @property
    def id(self) -> str:
        return sha256(self.content).hexdigest()[:24]


def keep(unit: UnitOfWork, file: Attachment) -> None:
    latest = {
        "name": file.name,
        "slip": file.scanned and file.scanned.model_dump(mode="json"),
        "position": revisions.next_value(),
        "received_at": unit.moment,
    }
    adding = insert(attachments).values(user_id=unit.user.id, id=file.id, content=file.content, **latest)
    again = {name: adding.excluded[name] for name in latest}
    unit.connection.execute(adding.on_conflict_do_update(constraint=attachments.primary_key, set_=again))


def attached(unit: UnitOfWork, id: str, *, picture: bool) -> Attachment:
    """With no id, the latest of its kind."""
    query = select(attachments).where(attachments.c.user_id == unit.user.id, attachments.c.slip.is_not(None) == picture)
    query = query.where(attachments.c.id == id) if id else query.order_by(attachments.c.position.desc()).limit(1)
    if not (row := unit.connection.execute(query).first()):
        raise Refusal("attachment.none")
    return Attachment(row.name, row.content, row.slip and ScannedReceipt(**row.slip))


def pictures(unit: UnitOfWork) -> Iterator[tuple[int | None, Attachment]]:
    """Each picture with the id of its entry, or None while it waits to be merged."""
    user, held = unit.user.id, matches.c
    links = _links(user)
    booked = (
        select(entries.c.id, links.c.source).join(links, links.c.uid == entries.c.uid).where(entries.c.user_id == user)
    )
    waiting = select(null(), held.source).where(held.user_id == user, ~held.merged)
    stored = set(unit.connection.scalars(select(attachments.c.id).where(attachments.c.user_id == user)))
    for query in (booked.order_by(entries.c.id), waiting):
        for entry_id, source in unit.connection.execute(query).all():
            if source in stored:
                yield entry_id, attached(unit, source, picture=True)


def pictures_of(unit: UnitOfWork, entry: Entry) -> dict[str, str]:
    """Their names, by id."""
    links = _links(unit.user.id)
    query = select(attachments.c.id, attachments.c.name).join(links, links.c.source == attachments.c.id)
    found = unit.connection.execute(query.where(attachments.c.user_id == unit.user.id, links.c.uid == entry.uid))
    return {row.id: row.name for row in found}


def has_picture(unit: UnitOfWork) -> ColumnElement[bool]:
    links, kept = _links(unit.user.id), select(attachments.c.id).where(attachments.c.user_id == unit.user.id)
    return entries.c.uid.in_(select(links.c.uid).where(links.c.source.in_(kept)))


def _links(user: str) -> Subquery:
    """Each entry's `uid` with its own `source`, and with that of each row that was merged into it."""
    own = select(sources.c.entry_uid.label("uid"), sources.c.source).where(sources.c.user_id == user)
    merged = select(matches.c.entry_uid, matches.c.source).where(matches.c.user_id == user, matches.c.merged)
    return union_all(own, merged).subquery()


def forget_unused(connection: Connection, now: datetime) -> None:
    """Drop what no entry has, nor could have again after an undo."""
    gone = changes.c.before["uid"].astext == sources.c.entry_uid.cast(Text)
    live = select(entries.c.uid).where(entries.c.user_id == sources.c.user_id, entries.c.uid == sources.c.entry_uid)
    undoable = select(changes.c.row_id).where(changes.c.user_id == sources.c.user_id, gone)
    connection.execute(delete(sources).where(~live.exists(), ~undoable.exists()))

    user, id = attachments.c.user_id, attachments.c.id
    booked = select(sources.c.source).where(sources.c.user_id == user, sources.c.source == id)
    kept = select(entries.c.uid).where(entries.c.user_id == matches.c.user_id, entries.c.uid == matches.c.entry_uid)
    restorable = select(changes.c.row_id).where(
        changes.c.user_id == matches.c.user_id, changes.c.before["uid"].astext == matches.c.entry_uid.cast(Text)
    )
    connection.execute(delete(matches).where(matches.c.merged, ~kept.exists(), ~restorable.exists()))
    matched = select(matches.c.source).where(matches.c.user_id == user, matches.c.source == id)
    old = attachments.c.received_at < now - UNDO_WINDOW
    connection.execute(delete(attachments).where(old, ~booked.exists(), ~matched.exists()))
