"""The schedule's toolset, a module for each part of it."""

from . import agenda, briefings, calendars, delivery, progress, reminders, subscriptions

MODULES = (reminders, progress, agenda, delivery, briefings, calendars, subscriptions)
