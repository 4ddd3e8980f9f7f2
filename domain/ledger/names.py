"""The names in a user's ledger, for the reader to know them in a message."""

from sqlalchemy import bindparam, select

from ...language.reader.reading import Named
from ...storage import prebuilt
from ..unit import Unit
from .balances import money_accounts
from .budgets import budgets
from .categories import lessons, own_categories
from .loans import debts
from .recurring import recurring

_COLUMNS = {
    "category": own_categories.c.name,
    "merchant": lessons.c.words,
    "account": money_accounts.c.name,
    "budget": budgets.c.category,
    "recurring": recurring.c.note,
}
_QUERIES = {
    kind: select(column).where(column.table.c.user_id == bindparam("user")).distinct()
    for kind, column in _COLUMNS.items()
}


def names_of(unit: Unit, kind: Named) -> list[str]:
    if kind in ("debtor", "creditor"):
        return [each.person for each in debts(unit) if (each.amount > 0) == (kind == "debtor")]
    return [name for (name,) in prebuilt.run(unit.connection, _QUERIES[kind], {"user": unit.user.id})]
