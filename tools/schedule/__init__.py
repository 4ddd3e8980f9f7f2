"""The schedule's toolset."""

from . import agenda, briefings, calendars, delivery, lists, progress, reminders, subscriptions

__all__ = ["agenda", "briefings", "calendars", "delivery", "lists", "progress", "reminders", "subscriptions"]
