"""The names in a user's ledger, for the reader to know them in a message."""

from dataclasses import dataclass

from sqlalchemy import bindparam, func, select

from ...language.reader.reading import Named
from ..core.unit_of_work import UnitOfWork
from .balances import money_accounts
from .budgets import budgets
from .categories import lessons, own_categories
from .goals import savings_goals
from .loans import debts
from .recurring import recurring

_COLUMNS = {
    "category": own_categories.c.name,
    "merchant": lessons.c.words,
    "account": money_accounts.c.name,
    "budget": budgets.c.category,
    "goal": savings_goals.c.name,
    "recurring": recurring.c.note,
}
_QUERIES = {
    kind: select(column).where(column.table.c.user_id == bindparam("user")).distinct()
    for kind, column in _COLUMNS.items()
}
USUAL = {kind: func.array(_QUERIES[kind].scalar_subquery()).label(f"{kind}_names") for kind in ("account", "category")}
"""The two short lists that most messages about money are checked against, as columns for another statement."""


@dataclass
class Names:
    """Reads each kind once, unless it is `known` already."""

    unit: UnitOfWork
    known: dict[str, list[str]]

    def __call__(self, kind: Named) -> list[str]:
        if kind not in self.known:
            self.known[kind] = self._read(kind)
        return self.known[kind]

    def _read(self, kind: Named) -> list[str]:
        if kind in ("debtor", "creditor"):
            return [each.person for each in debts(self.unit) if (each.amount > 0) == (kind == "debtor")]
        return list(self.unit.connection.scalars(_QUERIES[kind], {"user": self.unit.user.id}))
