"""One payment across several categories: splitting it, and adding entries up by their parts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Numeric, Subquery, Text, column, func, literal_column, select, true, union_all

from ...language.wording import Localizer
from ..core.refusals import Refusal
from .categories import Categories
from .entries import Entry, Split, category_name, entries
from .words import amount_from

_SHARED = entries.c["kind", "currency", "date", "note", "merchant", "tags", "account"]


def shares(*where: ColumnElement[bool]) -> Subquery:
    """Rows whose `amount` adds up rightly by `category`.

    Each entry is there whole. Each split part is taken from its entry's category and put in its own, so the many
    entries that are not split cost nothing more. `role` says which of the three a row is.
    """
    listed = func.jsonb_to_recordset(entries.c.splits).table_valued(column("category", Text), column("amount", Numeric))
    part = listed.render_derived(with_types=True)
    split = select(*_SHARED).select_from(entries.join(part, true())).where(entries.c.splits.is_not(None), *where)
    whole = select(*_SHARED, entries.c.category, entries.c.amount, literal_column("'whole'").label("role"))
    return union_all(
        whole.where(*where),
        split.add_columns(entries.c.category, -part.c.amount, literal_column("'taken'")),
        split.add_columns(part.c.category, part.c.amount, literal_column("'put'")),
    ).subquery()


def has_part_in(category: str) -> ColumnElement[bool]:
    return entries.c.splits.is_not(None) & entries.c.splits.contains([{"category": category}])


def split_columns(
    row: dict[str, Any], parts: Sequence[str], categories: Categories, voice: Localizer
) -> dict[str, Any]:
    """`category` and `splits` for parts such as "pets=20". What they leave over stays as it is filed."""
    if row["kind"] == "transfer":
        raise Refusal("split.transfer")
    given = []
    for name, _, words in (each.rpartition("=") for each in parts):
        if not name:
            raise Refusal("split.unreadable", words=words)
        amount, currency = amount_from(words, "", row["currency"])
        if currency != row["currency"]:
            raise Refusal("split.currency", currency=row["currency"])
        given.append(Split(category=categories.checked(name.strip(), voice), amount=amount))
    if sum(each.amount for each in given) < row["amount"]:
        named = {each.category for each in given}
        given = [*(each for each in row.get("splits") or () if each.category not in named), *given]
    if (rest := row["amount"] - sum(each.amount for each in given)) < 0:
        raise Refusal("split.too_much", amount=voice.money(row["amount"], row["currency"]))
    columns = columns_of([Split(category=row["category"], amount=rest), *given])
    if not columns["splits"] and rest:
        raise Refusal("split.one_category", name=category_name(row["category"], voice))
    return columns


def kept_splits(entry: Entry, values: dict[str, Any], voice: Localizer) -> dict[str, Any]:
    """Of a split entry that changes otherwise. A new amount changes the part in its own category."""
    if values["kind"] == "transfer":
        return {"splits": None}
    if values.get("currency", entry.currency) != entry.currency:
        raise Refusal("split.currency", currency=entry.currency)
    if values.get("amount", entry.amount) <= (others := entry.amount - entry.parts[0].amount):
        raise Refusal("split.too_little", amount=voice.money(others, entry.currency))
    return {"category": entry.category}


def columns_of(parts: Iterable[Split]) -> dict[str, Any]:
    """The first part with anything in it gives the entry's own category. Parts of one category are joined."""
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for each in parts:
        amounts[each.category] += each.amount
    first, *others = [name for name, amount in amounts.items() if amount]
    return {"category": first, "splits": [{"category": name, "amount": str(amounts[name])} for name in others] or None}
