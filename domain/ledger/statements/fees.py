"""Fees in a column of their own. Each is spending, whether its row's amount holds it or not."""

from decimal import Decimal
from typing import NamedTuple

from .amounts import is_blank, value_of
from .rows import Row
from .spelling import Spelling, Unreadable
from .tables import cell
from .words import currency_named, has


class Fee(NamedTuple):
    cost: Decimal
    """Negative where a fee is given back."""
    currency: str
    heading: str


class Fees:
    def __init__(self, spelling: Spelling, rows: list[Row]) -> None:
        self._spelling = spelling
        written = {row.line: found for row in rows if (found := written_fees(spelling, row))}
        charged = [row for row in rows if row.line in written]
        self.included = self._are_included(rows, {row.line: _sum(written[row.line], row) for row in charged})
        """Whether the rows' amounts hold them."""
        negative = any(fee.cost < 0 for found in written.values() for fee in found)
        self._by_line: dict[int, list[Fee]] = {}
        for row in charged:
            costs_less = negative or (self.included and row.kind == "refund")
            self._by_line[row.line] = [
                fee._replace(cost=-fee.cost if costs_less else fee.cost) for fee in written[row.line]
            ]

    def of(self, row: Row) -> list[Fee]:
        return self._by_line.get(row.line, [])

    def cost(self, row: Row) -> Decimal:
        """Of those in the row's own currency."""
        return _sum(self.of(row), row)

    def _are_included(self, rows: list[Row], costs: dict[int, Decimal]) -> bool:
        """By the running balance, and failing that by the amount's heading."""
        balances, votes = {row.balance for row in rows}, 0
        for row in rows:
            if row.balance is not None and (cost := abs(costs.get(row.line, 0))):
                votes += (row.balance - row.moved in balances) - (row.balance - row.moved + cost in balances)
        heading = self._spelling.table.headings[self._spelling.columns.money[0]]
        return votes > 0 if votes else has(heading, "headings.with_fee")


def written_fees(spelling: Spelling, row: Row) -> list[Fee]:
    """With the signs that they were written with. A fee's currency, if it has its own, is in the next column."""
    table, found = spelling.table, []
    for at in spelling.columns.fees:
        if is_blank(written := cell(row.cells, at)):
            continue
        if (value := value_of(written, spelling.mark)) is None:
            raise Unreadable("amount", written)
        beside = cell(table.headings, at + 1)
        own = has(beside, "headings.fee") and has(beside, "headings.currency")
        currency = (own and currency_named(cell(row.cells, at + 1).upper(), row.currency)) or row.currency
        if value:
            found.append(Fee(value, currency, cell(table.header, at)))
    return found


def _sum(fees: list[Fee], row: Row) -> Decimal:
    return sum((fee.cost for fee in fees if fee.currency == row.currency), Decimal(0))
