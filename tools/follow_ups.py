"""What follows from a call in the product's own domains, whichever tool made it. The executor is handed this module."""

from collections.abc import Sequence
from uuid import UUID

from ..domain.conversation.channels.origins import newly_scheduled, note_origin
from ..domain.core.journal import Change
from ..domain.core.unit_of_work import UnitOfWork
from ..domain.memory import Memory
from ..domain.memory.forgetting import hide_copies, show_copies
from ..language.reader.reading import Question
from .ledger.matches import question_about
from .runtime.call import Caller, Context
from .schedule.reminders import question_after


def after_changes(unit: UnitOfWork, caller: Caller, changes: Sequence[Change]) -> Question | None:
    """A new reminder will return to the chat that set it, and a new time zone or a likely duplicate is asked about."""
    _follow_forgetting(unit, caller, changes)
    note_origin(unit, caller.context.options, newly_scheduled(changes))
    return question_after(unit, list(changes)) or question_about(unit, changes)


def after_task_start(unit: UnitOfWork, context: Context, task: UUID) -> None:
    """A task's result will return to the chat that started it."""
    note_origin(unit, context.options, [task])


def _follow_forgetting(unit: UnitOfWork, caller: Caller, changes: Sequence[Change]) -> None:
    """Undoing a forgetting shows the turns that it hid, and redoing it hides them again."""
    if restored := [each.after for each in changes if each.undone and isinstance(each.after, Memory)]:
        show_copies(unit, restored)
    removed = [each.before for each in changes if each.redone and not each.after and isinstance(each.before, Memory)]
    # A redo also takes away what it replaces, but that stays as history.
    kept = {each.id for each in unit.every(Memory)} if removed else set()
    if forgotten := [each for each in removed if each.id not in kept]:
        hide_copies(unit, forgotten, caller.turn_id)
