"""Keeping the schedule in step with the calendars that its items came from, and removing one whole."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from uuid import UUID, uuid4

from sqlalchemy import Connection, func, select, update

from ....storage import jobs
from ....storage.announcements import announce
from ...core.matching import has_words
from ...core.refusals import Refusal
from ...core.unit_of_work import Selection, UnitOfWork
from ...people.access.logins import is_disabled
from .. import moved
from ..reminders import Reminder, reminders
from .importing import OWN_SUFFIX, Tally, import_calendar, uid_of
from .reading import CalendarFile, Imported, Todo
from .sources import CalendarSource, sources

JOB = "refresh_calendar"
REFRESH = timedelta(hours=1)
MOST_SUBSCRIPTIONS = 20


def import_file(unit: UnitOfWork, file: CalendarFile) -> Tally:
    """Files with one name are one calendar. An event that a later file lacks stays, since a file may be a part."""
    known = unit.newest(CalendarSource, sources.c.url.is_(None), sources.c.name == file.name, limit=1)
    uid = known[0].uid if known else uuid4()
    tally = import_calendar(unit, file, uid)
    _claim(unit, uid, _items(file).values())
    if not known and item_counts(unit)[uid]:
        unit.journal.add(CalendarSource, [{"uid": uid, "name": file.name or unit.voice.say("calendar_source.noun")}])
    return tally


def subscribe(unit: UnitOfWork, url: str, name: str, file: CalendarFile) -> tuple[CalendarSource, Tally]:
    """An address that is already followed is refreshed."""
    followed = subscriptions(unit)
    source = next((each for each in followed if each.url == url), None)
    if source is None:
        if len(followed) >= MOST_SUBSCRIPTIONS:
            raise Refusal("calendar_source.too_many", limit=MOST_SUBSCRIPTIONS)
        [source] = unit.journal.add(CalendarSource, [{"name": name or file.name, "url": url}])
    return source, follow(unit, source, file)


def follow(unit: UnitOfWork, source: CalendarSource, file: CalendarFile) -> Tally:
    """Apply what the publisher changed since the last fetch. What they left alone keeps the user's own edits."""
    others = [each.uid for each in subscriptions(unit) if each.uid != source.uid]
    theirs = select(reminders.c.uid).where(reminders.c.user_id == unit.user.id, reminders.c.source_uid.in_(others))
    taken = set(unit.connection.scalars(theirs))
    items = {uid: item for uid, item in _items(file).items() if uid not in taken}
    digests = {str(uid): sha256(item.model_dump_json().encode()).hexdigest()[:16] for uid, item in items.items()}
    new = [item for uid, item in items.items() if digests[str(uid)] != source.digests.get(str(uid))]
    tally = Tally()
    with unit.journal.side_effects():
        if digests != source.digests:
            events, tasks = [x for x in new if isinstance(x, Imported)], [x for x in new if isinstance(x, Todo)]
            tally = import_calendar(unit, CalendarFile(events=events, tasks=tasks), source.uid)
            _claim(unit, source.uid, new)
            unit.journal.change(source, digests=digests)
        if missing := _missing(unit, source, items.keys(), file.unreadable):
            moved.remove(unit, missing)
    note_check(unit, source, None)
    return tally.model_copy(update={"removed": tally.removed + len(missing)})


def note_check(unit: UnitOfWork, source: CalendarSource, problem: str | None) -> None:
    """Outside the journal, so that a refresh which finds nothing new stands in the way of no undo."""
    this = (sources.c.user_id == unit.user.id) & (sources.c.id == source.id)
    unit.connection.execute(update(sources).where(this).values(checked_at=unit.moment, problem=problem))
    announce(unit.connection, unit.user.id, sources.name)


def subscriptions(unit: UnitOfWork) -> list[CalendarSource]:
    return unit.find(CalendarSource, sources.c.url.is_not(None), order=[sources.c.id], limit=None)


def select_calendars(unit: UnitOfWork, selection: Selection) -> list[CalendarSource]:
    named = [has_words(sources.c.name, selection.match)] if selection.match else []
    return unit.choose(CalendarSource, selection, *named)


def item_counts(unit: UnitOfWork) -> Counter[UUID]:
    """By calendar."""
    counts = select(reminders.c.source_uid, func.count()).where(reminders.c.user_id == unit.user.id)
    return Counter({row[0]: row[1] for row in unit.connection.execute(counts.group_by(reminders.c.source_uid))})


def remove_calendar(unit: UnitOfWork, source: CalendarSource) -> int:
    """With all its items, and returns how many those were."""
    items = unit.newest(Reminder, reminders.c.source_uid == source.uid, limit=None)
    unit.journal.remove([source])
    moved.remove(unit, items)
    return len(items)


def enqueue_due(connection: Connection, now: datetime) -> None:
    """Give a job to each subscription that is due a refresh."""
    due = select(sources.c.user_id, sources.c.id).where(
        sources.c.url.is_not(None), sources.c.checked_at.is_(None) | (sources.c.checked_at <= now - REFRESH)
    )
    for user_id, number in connection.execute(due).all():
        if not is_disabled(connection, user_id):
            key = f"{number}/{now.astimezone(UTC):%Y-%m-%dT%H}"
            jobs.enqueue(connection, JOB, {"id": number}, run_at=now, user_id=user_id, key=key)


def _items(file: CalendarFile) -> dict[UUID, Imported | Todo]:
    return {uid_of(each.key): each for each in (*file.events, *file.tasks)}


def _claim(unit: UnitOfWork, source: UUID, items: Iterable[Imported | Todo]) -> None:
    """Take over these items from the files that brought them earlier, and drop a file that is left with none.

    A subscription keeps its own. So does the user, whose reminders come back in a calendar that Daykeeper wrote.
    """
    uids = {uid_of(each.key) for each in items if not each.key.endswith(OWN_SUFFIX)}
    kept = [source, *(each.uid for each in subscriptions(unit))]
    free = reminders.c.source_uid.is_(None) | reminders.c.source_uid.not_in(kept)
    found = unit.connection.execute(
        select(reminders.c.uid, reminders.c.id).where(reminders.c.user_id == unit.user.id, free)
    )
    if not (numbers := [number for uid, number in found if uid in uids]):
        return
    claimed = unit.newest(Reminder, reminders.c.id.in_(numbers), limit=None)
    unit.journal.change_all(claimed, source_uid=source)
    emptied = {each.source_uid for each in claimed if each.source_uid} - item_counts(unit).keys()
    if files := unit.newest(CalendarSource, sources.c.uid.in_(emptied), limit=None):
        unit.journal.remove(files)


def _missing(
    unit: UnitOfWork, source: CalendarSource, present: Iterable[UUID], unreadable: list[str]
) -> list[Reminder]:
    """An event that has only become unreadable was not deleted."""
    own = (reminders.c.user_id == unit.user.id) & (reminders.c.source_uid == source.uid)
    gone = set(unit.connection.scalars(select(reminders.c.uid).where(own))).difference(present)
    found = unit.newest(Reminder, reminders.c.uid.in_(gone), limit=None) if gone else []
    return [each for each in found if each.text[:80] not in unreadable]
