"""Which change an undo, a redo or "put it back" means, and reverting it unless later ones have built on it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from psycopg.errors import UniqueViolation
from sqlalchemy.exc import IntegrityError

from ..ledger.balances import Account
from ..ledger.budgets import Budget
from ..ledger.categories import OwnCategory, key_of, learned_categories
from ..ledger.entries import BUILT_IN, Entry
from ..ledger.recurring import Recurring
from ..ledger.splits import has_part_in
from ..memory.knowledge.tables import Source
from .changes import UNDO_WINDOW
from .journal import NotedBatch
from .records import Record
from .refusals import Refusal
from .unit_of_work import UnitOfWork

RESTORE_REACH = 5
"""How many of the latest changes "put it back" looks through for a deletion."""

_FILED = (Entry, Recurring, Budget)
_ONE_PER: dict[type[Record], Callable[[Any], object]] = {
    Budget: lambda budget: (budget.category, budget.month),
    OwnCategory: lambda category: key_of(category.name),
    Account: lambda account: key_of(account.name) or account.name,
    Source: lambda source: (source.base.lower(), source.path),
}


def to_undo(batches: Sequence[NotedBatch]) -> NotedBatch:
    """The latest change that stands."""
    if found := next((each for each in batches if not each.is_undo), None):
        return found
    raise Refusal("undo.nothing", days=UNDO_WINDOW.days)


def to_redo(batches: Sequence[NotedBatch]) -> NotedBatch:
    """The latest undo, unless a new change has followed it."""
    found = next((each for each in batches if not each.is_redo), None)
    if found and found.is_undo:
        return found
    raise Refusal("redo.nothing")


def to_restore(batches: Sequence[NotedBatch]) -> NotedBatch:
    """An undo that has just taken something away, or else a recent deletion, or else an edit that was just made."""
    if batches and batches[0].is_undo and not batches[0].added:
        return batches[0]
    standing = [each for each in batches if not each.is_undo][:RESTORE_REACH]
    if deletion := next((each for each in standing if each.deleted), None):
        return deletion
    if batches and batches[0].edited and not batches[0].is_undo:
        return batches[0]
    raise Refusal("undo.nothing_deleted")


def undo_batch(unit: UnitOfWork, batch: str, rows: Sequence[str] = (), *, keep_added: bool = False) -> None:
    """Revert a batch, or only these rows of it."""
    with _consistent(unit):
        unit.journal.undo(batch, rows, keep_added=keep_added)


def redo_batch(unit: UnitOfWork, undo: NotedBatch) -> None:
    with _consistent(unit):
        unit.journal.redo(undo)


@contextmanager
def _consistent(unit: UnitOfWork) -> Iterator[None]:
    """Refuses what is reverted within, if that contradicts what has been done since."""
    try:
        yield
    except IntegrityError as error:
        if isinstance(error.orig, UniqueViolation):
            raise Refusal("undo.made_again") from None
        raise
    _check_nothing_is_doubled(unit)
    _check_categories_exist(unit)


def _check_nothing_is_doubled(unit: UnitOfWork) -> None:
    for kind, key in _ONE_PER.items():
        if restored := [key(each.after) for each in unit.journal.changes if isinstance(each.after, kind)]:
            counts = Counter(map(key, unit.newest(kind, limit=None)))
            if any(counts[each] > 1 for each in restored):
                raise Refusal("undo.made_again")


def _check_categories_exist(unit: UnitOfWork) -> None:
    changes = unit.journal.changes
    needed = {each.after.category for each in changes if isinstance(each.after, _FILED)}
    needed |= {part.category for each in changes if isinstance(each.after, Entry) for part in each.after.parts}
    removed = {each.before.name for each in changes if isinstance(each.before, OwnCategory)}
    for name in sorted((needed | removed) - {"", *BUILT_IN, *learned_categories(unit).own}):
        is_used = any(unit.newest(kind, kind.table.c.category == name, limit=1) for kind in _FILED)
        if is_used or unit.newest(Entry, has_part_in(name), limit=1):
            raise Refusal("undo.category_in_use" if name in removed else "undo.category_gone", name=name)
