"""The notifications that a page pops up: recent ones that the user has neither answered nor dismissed."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Row, Select, select, update

from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .inbox import Notification, occurrences
from .reminders import reminders

RECENT = timedelta(days=1)
MOST = 20

_OF_REMINDERS = ("reminder", "nag")
# Firing leaves a reminder's revision alone, and all revisions come from one sequence. So a higher one means that the
# user has since finished, snoozed or edited it, wherever that was done, and an undo makes it unanswered again.
_UNANSWERED = (
    (reminders.c.user_id == occurrences.c.user_id)
    & (reminders.c.uid == occurrences.c.reminder_uid)
    & (reminders.c.fired_at == occurrences.c.due)
    & (reminders.c.revision < occurrences.c.revision)
)


@dataclass(frozen=True)
class Alert:
    notification: Notification
    reminder_id: int | None
    """None where there is nothing to finish or snooze: it is no reminder's, or it has been answered."""
    reminder_revision: int | None


def alerts(unit: UnitOfWork) -> list[Alert]:
    """The latest first."""
    wanted = reminders.c.id.is_not(None) | occurrences.c.kind.not_in(_OF_REMINDERS)
    query = _alerts_of(unit).where(~occurrences.c.dismissed, occurrences.c.created_at > unit.moment - RECENT, wanted)
    return [_alert(row) for row in unit.connection.execute(query.order_by(occurrences.c.id.desc()).limit(MOST))]


def alert(unit: UnitOfWork, number: int) -> Alert:
    if row := unit.connection.execute(_alerts_of(unit).where(occurrences.c.id == number)).first():
        return _alert(row)
    raise Refusal("alert.no_such_id", id=number)


def mark_seen(unit: UnitOfWork, number: int, *, dismiss: bool = False) -> None:
    """A terminal will not ring for it either. There is nothing here to undo."""
    this = (occurrences.c.user_id == unit.user.id) & (occurrences.c.id == number)
    unit.connection.execute(
        update(occurrences).where(this).values(shown=True, dismissed=occurrences.c.dismissed | dismiss)
    )


def _alerts_of(unit: UnitOfWork) -> Select:
    query = select(occurrences, reminders.c.id.label("reminder_id"), reminders.c.revision.label("reminder_revision"))
    return query.outerjoin(reminders, _UNANSWERED).where(occurrences.c.user_id == unit.user.id)


def _alert(row: Row) -> Alert:
    return Alert(Notification(**row._mapping), row.reminder_id, row.reminder_revision)
