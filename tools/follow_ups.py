"""What follows from a call in the product's own domains, whichever tool made it. The executor is handed this module."""

from collections.abc import Sequence
from uuid import UUID

from ..domain.conversation.channels.origins import newly_scheduled, note_origin
from ..domain.core.journal import Change
from ..domain.core.unit_of_work import UnitOfWork
from ..language.reader.reading import Question
from .ledger.matches import question_about
from .runtime.call import Context
from .schedule.reminders import question_after


def after_changes(unit: UnitOfWork, context: Context, changes: Sequence[Change]) -> Question | None:
    """A new reminder will return to the chat that set it, and a new time zone or a likely duplicate is asked about."""
    note_origin(unit, context.options, newly_scheduled(changes))
    return question_after(unit, list(changes)) or question_about(unit, changes)


def after_task_start(unit: UnitOfWork, context: Context, task: UUID) -> None:
    """A task's result will return to the chat that started it."""
    note_origin(unit, context.options, [task])
