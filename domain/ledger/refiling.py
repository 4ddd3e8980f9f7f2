"""Adding, renaming and deleting the user's own categories, with everything that is filed under them."""

from collections.abc import Sequence

from ..core.records import Record
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .budgets import Budget
from .categories import Lesson, OwnCategory, built_in_named, key_of, learned_categories
from .entries import REPLACEABLE, Entry, Split, category_name
from .finding import filed_under
from .recurring import Recurring
from .splits import columns_of


def add_category(unit: UnitOfWork, name: str) -> OwnCategory:
    [added] = unit.journal.add(OwnCategory, [{"name": _free(unit, name)}])
    _take_over(unit, name)
    return added


def rename_category(unit: UnitOfWork, name: str, new_name: str) -> OwnCategory:
    category = _own(unit, name)
    respelt = key_of(new_name) == key_of(category.name)
    renamed = unit.journal.change(category, name=new_name if respelt else _free(unit, new_name))
    _move(unit, category.name, renamed.name, (Entry, Recurring, Budget, Lesson))
    _take_over(unit, renamed.name)
    return renamed


def delete_category(unit: UnitOfWork, name: str) -> OwnCategory:
    """Its entries move to Other, and its budget and lessons go with it."""
    category = _own(unit, name)
    unit.journal.remove([category])
    _move(unit, category.name, "other", (Entry, Recurring))
    for kind in (Budget, Lesson):
        if rows := unit.newest(kind, kind.table.c.category == category.name, limit=None):
            unit.journal.remove(rows)
    return category


def _move(unit: UnitOfWork, old: str, new: str, kinds: Sequence[type[Record]]) -> None:
    for kind in kinds:
        rows = unit.newest(kind, kind.table.c.category == old, limit=None)[::-1]
        whole = (row for row in rows if not (isinstance(row, Entry) and row.splits))
        unit.journal.change_each([(row, {"category": new}) for row in whole])
    for entry in unit.newest(Entry, Entry.table.c.splits.is_not(None), filed_under(old), limit=None)[::-1]:
        parts = (Split(category=new, amount=each.amount) if each.category == old else each for each in entry.parts)
        unit.journal.change(entry, **columns_of(parts))


def _take_over(unit: UnitOfWork, name: str) -> None:
    """What the built-in category of this name holds, so that no total is split between two of one name."""
    if (built_in := built_in_named(name)) and built_in != name:
        _move(unit, built_in, name, (Entry, Recurring, Budget, Lesson))


def _free(unit: UnitOfWork, name: str) -> str:
    if not key_of(name):
        raise Refusal("own_category.needs_words")
    categories = learned_categories(unit)
    taken = built_in_named(name)
    if (taken and taken not in REPLACEABLE) or (taken := categories.named(name)) in categories.own:
        raise Refusal("own_category.exists", name=category_name(taken or name, unit.voice))
    return name


def _own(unit: UnitOfWork, words: str) -> OwnCategory:
    name = learned_categories(unit).checked(words, unit.voice)
    if found := unit.newest(OwnCategory, OwnCategory.table.c.name == name, limit=1):
        return found[0]
    raise Refusal("own_category.built_in", name=category_name(name, unit.voice))
