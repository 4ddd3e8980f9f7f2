"""The schedule's part of an archive: reminders, the inbox, destinations, quiet hours and briefings."""

from datetime import time, timedelta
from typing import Annotated, Any
from uuid import UUID, uuid4

from pydantic import BaseModel, Field

from ....language import Repeat
from ....language.times.leads import Lead
from ...core.refusals import Refusal
from ...core.text import Storable
from ...core.unit_of_work import UnitOfWork
from ...schedule import briefings
from ...schedule.calendars.reading import read_calendar
from ...schedule.calendars.sources import CalendarSource
from ...schedule.delivery.destinations import MOST_DESTINATIONS, Destination, Destinations, QuietHours
from ...schedule.delivery.subscriptions import Subscription
from ...schedule.events import MAX_TEXT, MOST_ALERTS
from ...schedule.inbox import Kind, Notification, notifications
from ...schedule.reminders import Priority, Reminder, Status
from ...schedule.schedule import SHORTEST_INTERVAL
from ...schedule.timing import Timing
from ..users import checked_zone
from .rows import Importer, Moment, Rows, Saved, Short, every, local, written

UPCOMING = 10
_MOMENTS = ("again_at", "fired_at", "done_at", "moved_from", "fired_for", "snoozed_to", "last_done_at")

Seconds = Annotated[int, Field(ge=0, le=10**10)]


class SavedReminder(Saved):
    text: Annotated[Storable, Field(max_length=MAX_TEXT)]
    list_name: Short | None = None
    deadline: Moment | None = None
    priority: Priority | None = None
    source_uid: UUID | None = None
    status: Status = "active"
    repeats: bool = False
    upcoming: tuple[Moment, ...] = ()
    zone: Short | None = None
    start: Moment | None = None
    repeat: Repeat | None = None
    notice_seconds: Seconds = 0
    nag_seconds: Seconds = 0
    calendar: Storable | None = None
    hour: time = time(9)
    skipped: tuple[tuple[Moment, Moment], ...] = ()
    again_at: Moment | None = None
    fired_at: Moment | None = None
    done_at: Moment | None = None
    length_seconds: Annotated[int, Field(ge=0, le=10**9)] = 0
    all_day: bool = False
    place: Short = ""
    alerts: Annotated[tuple[Lead, ...], Field(max_length=MOST_ALERTS)] = ()
    breaks: tuple[tuple[Moment, Moment], ...] = ()
    series_uid: UUID | None = None
    moved_from: Moment | None = None
    fired_for: Moment | None = None
    snoozed_to: Moment | None = None
    last_done_at: Moment | None = None


class SavedCalendar(Saved):
    name: Short
    host: Short | None = None
    """Of a subscription, whose address is a secret."""


class SavedNotification(Saved):
    text: Annotated[Storable, Field(max_length=100 * MAX_TEXT)]
    due: Moment
    late: bool = False
    reminder_uid: UUID | None = None
    kind: Kind = "reminder"
    event_at: Moment | None = None


class SavedDestination(Saved):
    name: Short = ""
    service: Short
    url: Annotated[Storable, Field(min_length=1, max_length=2000)] | None = None
    """None where it is a secret. Files of earlier releases have it."""


class SavedQuietHours(Saved):
    start: time
    end: time


class SavedBriefing(Saved):
    kind: briefings.Kind
    repeat: Repeat
    enabled: bool = True


class ScheduleSection(BaseModel):
    reminders: Rows[SavedReminder] = []
    calendars: Rows[SavedCalendar] = []
    notifications: Rows[SavedNotification] = []
    destinations: Annotated[Rows[SavedDestination], Field(max_length=MOST_DESTINATIONS)] = []
    quiet_hours: Annotated[Rows[SavedQuietHours], Field(max_length=1)] = []
    briefings: Rows[SavedBriefing] = []


def export(unit: UnitOfWork) -> dict[str, Any]:
    def notification(each: Notification) -> dict[str, Any]:
        return written(unit, each, "text", "late", "reminder_uid", "kind", **_moments(unit, each, "due", "event_at"))

    # A browser's subscription works only with this server's key, and for one session.
    places = [each for each in every(unit, Destination) if not Subscription.in_url(each.url)]
    return {
        "reminders": [_written_reminder(unit, each) for each in every(unit, Reminder)],
        "calendars": [written(unit, each, "name", "host") for each in every(unit, CalendarSource)],
        "notifications": [notification(each) for each in notifications(unit.connection, unit.user.id)],
        "destinations": [written(unit, each, "name", "service", url=_harmless_url(each)) for each in places],
        "quiet_hours": [written(unit, each, "start", "end") for each in every(unit, QuietHours)],
        "briefings": [
            written(unit, each, "kind", "repeat", enabled=each.enabled) for each in every(unit, briefings.Briefing)
        ],
    }


def restore(importer: Importer, part: ScheduleSection) -> None:
    unit = importer.unit
    fired = {(each.reminder_uid, each.due) for each in notifications(unit.connection, unit.user.id)}
    places = Destinations(unit).listed()
    urls, named = {each.url for each in places}, {(each.name, each.service) for each in places}
    kinds = {each.kind for each in every(unit, briefings.Briefing)}
    has_hours = Destinations(unit).quiet_hours()

    def notification(saved: SavedNotification) -> dict[str, Any] | None:
        values = saved.model_dump(include={"text", "due", "late", "kind", "event_at"})
        values |= {"reminder_uid": saved.reminder_uid or uuid4(), "shown": True, "dismissed": True}
        return None if (saved.reminder_uid, saved.due) in fired else values

    def destination(saved: SavedDestination) -> dict[str, Any] | None:
        if not saved.url or saved.url in urls or len(urls) >= MOST_DESTINATIONS:
            return None
        urls.add(saved.url)
        return saved.model_dump(include={"name", "service", "url"})

    def hours(saved: SavedQuietHours) -> dict[str, Any] | None:
        return None if has_hours or saved.start == saved.end else saved.model_dump(include={"start", "end"})

    def briefing(saved: SavedBriefing) -> dict[str, Any] | None:
        if saved.kind in kinds:
            return None
        kinds.add(saved.kind)
        values = briefings.columns(unit, saved.kind, saved.repeat, saved.created_at or unit.moment)
        return values | {"enabled": saved.enabled} | ({} if saved.enabled else {"next_at": None})

    importer.add(Reminder, part.reminders, lambda saved: _reminder(unit, saved))
    calendars = importer.add(CalendarSource, part.calendars, lambda saved: {"name": saved.name})
    if followed := [saved.name for _, saved in calendars if saved.host]:
        importer.remarks.append(unit.voice.say("calendar_source.subscribe_again", names=unit.voice.listing(followed)))
    importer.add(Notification, part.notifications, notification)
    importer.add(Destination, [each for each in part.destinations if each.url], destination)
    if missing := [d.name or d.service for d in part.destinations if not d.url and (d.name, d.service) not in named]:
        importer.remarks.append(unit.voice.say("import.add_destinations", names=unit.voice.listing(missing)))
    importer.add(QuietHours, part.quiet_hours, hours)
    importer.add(briefings.Briefing, part.briefings, briefing)


def _harmless_url(destination: Destination) -> str | None:
    """Any address lets its holder send there, or even read along. A bare word, such as "desktop", does not."""
    return destination.url if destination.url.isalpha() else None


def _moments(unit: UnitOfWork, record: object, *names: str) -> dict[str, str]:
    return {name: local(unit, moment) for name in names if (moment := getattr(record, name))}


def _written_reminder(unit: UnitOfWork, reminder: Reminder) -> dict[str, Any]:
    more = {
        "repeats": reminder.repeats,
        **reminder.model_dump(mode="json", include={"list_name", "deadline", "priority"}, exclude_none=True),
        **({"source_uid": str(reminder.source_uid)} if reminder.source_uid else {}),
        "upcoming": [local(unit, moment) for moment in reminder.upcoming(UPCOMING)],
        "notice_seconds": int(reminder.notice.total_seconds()),
        "nag_seconds": int(reminder.nag.total_seconds()) if reminder.nag else 0,
        "skipped": [[local(unit, moment) for moment in stretch] for stretch in reminder.skipped],
        "breaks": [[local(unit, moment) for moment in stretch] for stretch in reminder.breaks],
        "length_seconds": int(reminder.length.total_seconds()),
        "all_day": reminder.all_day,
        "place": reminder.place,
        "alerts": reminder.columns()["alerts"],
        "hour": reminder.hour.isoformat(),
        **_moments(unit, reminder, *_MOMENTS),
        **({"series_uid": str(reminder.series_uid)} if reminder.series_uid else {}),
        **({"calendar": reminder.calendar} if reminder.calendar else {}),
    }
    return written(unit, reminder, "text", "status", "zone", "start", "repeat", **more)


def _reminder(unit: UnitOfWork, saved: SavedReminder) -> dict[str, Any]:
    """One that came due since the export fires at once, marked late."""
    notice, nag = timedelta(seconds=saved.notice_seconds), timedelta(seconds=saved.nag_seconds)
    next_at = saved.upcoming[0] if saved.upcoming and saved.status == "active" else None
    is_todo = not saved.start and (saved.status in ("todo", "done", "paused") or saved.again_at)
    start = None if is_todo else saved.start or (next_at and next_at + notice)
    if not (start or is_todo) or (saved.repeats and not (saved.repeat or saved.calendar)):
        raise Refusal("import.no_timing")
    zone = checked_zone(saved.zone or unit.user.profile.timezone)
    same = {name: getattr(saved, name) for name in ("repeat", "hour", "skipped", "breaks", "all_day", "alerts")}
    timing = Timing(zone=zone, start=start, notice=notice, length=timedelta(seconds=saved.length_seconds), **same)
    if saved.calendar:  # Read again, because the file may have been edited into a rule with no bound.
        events = read_calendar(saved.calendar, saved.text, unit.now.date()).events
        if len(events) != 1:
            raise Refusal("import.no_timing")
        found = {"calendar": events[0].calendar, "start": events[0].first, "last": events[0].last}
        timing = timing.model_copy(update=found)
    state = saved.model_dump(include={"text", "place", "series_uid", *_MOMENTS})
    state |= saved.model_dump(include={"list_name", "deadline", "priority", "source_uid"})
    state |= {"paused": saved.status == "paused", "nag": max(nag, SHORTEST_INTERVAL) if nag else None}
    return timing.columns() | state | {"next_at": next_at}
