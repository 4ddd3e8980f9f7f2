"""Undoing one particular change, which later ones may have built on."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from psycopg.errors import UniqueViolation
from sqlalchemy.exc import IntegrityError

from ..ledger.balances import Account
from ..ledger.budgets import Budget
from ..ledger.categories import OwnCategory, key_of, learned_categories
from ..ledger.entries import BUILT_IN, Entry
from ..ledger.recurring import Recurring
from ..memory.knowledge.tables import Source
from .records import Record
from .refusals import Refusal
from .unit_of_work import UnitOfWork

_FILED = (Entry, Recurring, Budget)
_ONE_PER: dict[type[Record], Callable[[Any], object]] = {
    Budget: lambda budget: budget.category,
    OwnCategory: lambda category: key_of(category.name),
    Account: lambda account: key_of(account.name) or account.name,
    Source: lambda source: (source.base.lower(), source.path),
}


def undo_batch(unit: UnitOfWork, batch: str, rows: Sequence[str] = ()) -> None:
    """Revert a batch, or only these rows of it, unless that would contradict what has been done since."""
    try:
        unit.journal.revert(batch, rows)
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
    removed = {each.before.name for each in changes if isinstance(each.before, OwnCategory)}
    for name in sorted((needed | removed) - {"", *BUILT_IN, *learned_categories(unit).own}):
        if any(unit.newest(kind, kind.table.c.category == name, limit=1) for kind in _FILED):
            raise Refusal("undo.category_in_use" if name in removed else "undo.category_gone", name=name)
