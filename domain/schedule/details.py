"""An event's end, place and further alerts, from the user's words for them."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from ...language import Direction, When, read_duration, read_time
from ...language.times.leads import LONGEST_LEAD, Lead, read_leads
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .events import MOST_ALERTS, Event
from .timing import Timing

LONGEST_EVENT = timedelta(days=366)
OFF = "off"


@dataclass(frozen=True)
class Details:
    """Each is left as it is if empty, and taken away by "off"."""

    end: str = ""
    """A clock time, a last day or a length."""
    place: str = ""
    alerts: str = ""
    """All of them, or after a "+" some more."""

    @property
    def place_column(self) -> dict[str, str]:
        return {"place": "" if self.place == OFF else self.place} if self.place else {}

    def is_whole_days(self, unit: UnitOfWork, start: When) -> bool:
        """Whether an event with this start and its end names days only."""
        if not self.end or start.has_clock or start.usual_time or start.is_period:
            return False
        if (length := read_duration(self.end)) is not None:
            return not length % timedelta(days=1)
        end = read_time(self.end, start.start, Direction.FORWARD, unit.voice.region)
        return end is not None and not end.has_clock

    def applied(self, unit: UnitOfWork, timing: Timing) -> Timing:
        values: dict[str, Any] = {"length": self._length(unit, timing)} if self.end else {}
        return timing.model_copy(update=values | ({"alerts": self._leads(timing)} if self.alerts else {}))

    def _length(self, unit: UnitOfWork, timing: Timing) -> timedelta:
        if self.end == OFF:
            return timedelta(days=timing.all_day)
        event = next(timing.events_after(unit.moment), None) if timing.repeat else None
        start = event.start if event else timing.start
        assert start
        length = read_duration(self.end)
        if length is None:
            length = self._until(unit, start.astimezone(ZoneInfo(timing.zone)), all_day=timing.all_day)
        if not timedelta(0) < length <= LONGEST_EVENT:
            raise Refusal("reminder.bad_end")
        return timedelta(days=-(-length // timedelta(days=1))) if timing.all_day else length

    def _until(self, unit: UnitOfWork, start: datetime, *, all_day: bool) -> timedelta:
        """A clock time or a weekday is the first after the start. "Tomorrow" counts from now."""
        end = unit.time(self.end, Direction.FORWARD)
        if not end.has_day or end.end <= start:
            end = read_time(self.end, start, Direction.FORWARD, unit.voice.region) or end
        if all_day:
            return end.end.date() - start.date() + timedelta(days=end.has_clock)
        return (end.start if end.has_clock else end.end).astimezone(UTC) - start.astimezone(UTC)

    def _leads(self, timing: Timing) -> tuple[Lead, ...]:
        leads = [] if self.alerts == OFF else read_leads(self.alerts.removeprefix("+"))
        if leads is None:
            raise Refusal("reminder.bad_alert", words=self.alerts.removeprefix("+"))
        kept = {*leads, *(timing.alerts if self.alerts.startswith("+") else ())}
        if len(kept) > MOST_ALERTS:
            raise Refusal("reminder.many_alerts", limit=MOST_ALERTS)
        return tuple(sorted(kept, key=lambda lead: (-lead.before, str(lead.at))))


NO_DETAILS = Details()


def as_own(event: Event, zone: ZoneInfo) -> dict[str, Any]:
    """The fields of a `Timing` that lasts and fires as this imported occurrence does."""
    *early, last = event.alarms[-MOST_ALERTS - 1 :]
    if not event.all_day:
        alerts = (Lead(before=event.start - at) for at in early if timedelta(0) <= event.start - at <= LONGEST_LEAD)
        notice = max(event.start - last, timedelta(0))
        return {"length": event.length, "all_day": False, "notice": notice, "alerts": tuple(alerts)}
    day, none = event.start.astimezone(zone).date(), timedelta(0)
    *early, last = (at.astimezone(zone) for at in (*early, last))
    alerts = (Lead(before=max(day - at.date(), none), at=at.time()) for at in early)
    days = timedelta(days=max(round(event.length / timedelta(days=1)), 1))
    notice = max(day - last.date(), none)
    return {"length": days, "all_day": True, "hour": last.time(), "notice": notice, "alerts": tuple(alerts)}
