"""Whether reminders are being fired and sent, judged by what is still waiting."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, func, select

from ....storage.jobs import jobs
from ..reminders import reminders
from .outbox import JOB

OVERDUE_AFTER = timedelta(minutes=2)


def overdue_since(connection: Connection, now: datetime) -> datetime | None:
    """When the oldest reminder or send fell due, if a working process would have taken it by now."""
    unfired = select(func.min(reminders.c.next_at))
    unsent = select(func.min(jobs.c.run_at)).where(jobs.c.finished_at.is_(None), jobs.c.kind == JOB)
    oldest = connection.scalar(select(func.least(unfired.scalar_subquery(), unsent.scalar_subquery())))
    return oldest if oldest and now - oldest > OVERDUE_AFTER else None
