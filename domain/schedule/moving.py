"""What becomes of reminders when their user moves to another time zone."""

from datetime import UTC
from zoneinfo import ZoneInfo

from ..core.unit_of_work import UnitOfWork
from .reminders import PENDING, Reminder, reminders
from .timing import Stretch


def left_behind(unit: UnitOfWork) -> list[Reminder]:
    """The reminders that follow another zone's clock."""
    elsewhere = (reminders.c.zone != unit.user.profile.timezone) & reminders.c.start.is_not(None)
    return unit.find(Reminder, PENDING, elsewhere, order=[reminders.c.id], limit=None)


def keep_clock_times(unit: UnitOfWork) -> list[Reminder]:
    """08:00 there becomes 08:00 here. A one-off for which that is past keeps its moment, so as not to be lost."""
    zone, moved = unit.user.zone, []
    for reminder in left_behind(unit):
        assert reminder.start
        start = reminder.start.astimezone(ZoneInfo(reminder.zone)).replace(tzinfo=zone).astimezone(UTC)
        if reminder.repeat:
            start = reminder.start if reminder.repeat.within_day else min(start, unit.moment)
        elif reminder.calendar or start - reminder.notice <= unit.moment:
            start = reminder.start
        old = zone if reminder.calendar else ZoneInfo(reminder.zone)
        left_out = {name: _on_the_same_clock(getattr(reminder, name), old, zone) for name in ("skipped", "breaks")}
        timing = reminder.model_copy(update={"zone": zone.key, "start": start, **left_out})
        next_at = None if reminder.paused else timing.next_fire(unit.moment, reminder.again_at) or reminder.next_at
        moved.append(unit.journal.change(reminder, **timing.columns(), next_at=next_at))
    return moved


def _on_the_same_clock(stretches: tuple[Stretch, ...], old: ZoneInfo, zone: ZoneInfo) -> tuple[Stretch, ...]:
    return tuple(
        (start.astimezone(old).replace(tzinfo=zone), end.astimezone(old).replace(tzinfo=zone))
        for start, end in stretches
    )
