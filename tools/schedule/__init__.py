"""The schedule's toolset."""

from . import agenda, briefings, calendars, delivery, progress, reminders

__all__ = ["agenda", "briefings", "calendars", "delivery", "progress", "reminders"]
