"""Checking what was read against the file's own running balance and totals."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal

from .amounts import value_of
from .roles import Roles, text
from .rows import Row
from .spelling import Spelling, date_in
from .statement import Closing, Line
from .tables import cell
from .words import is_just, plain

# As Alipay, WeChat, JD and Meituan write them above the table.
_STATED = re.compile(r"^已?(收入|支出)[:：] ?\d+ ?笔[,， ]*([\d,]+\.\d\d) ?元")


def balance_breaks(rows: list[Row], roles: Roles, moved: Callable[[Row], Decimal]) -> list[int] | None:
    """The lines whose balance does not follow from another's. None if no two balances could be compared.

    A file may run either way, a card's balance may count its debt, and a day's rows may be in any order.
    """
    chains: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in rows:
        chains[roles.account_of(row), text(row, roles.product), row.currency].append(row)
    found = [
        min((list(_breaks(chain[::step], moved, sign)) for step in (1, -1) for sign in (1, -1)), key=len)
        for chain in chains.values()
        if sum(row.balance is not None for row in chain) > 1
    ]
    return sorted(line for lines in found for line in lines) if found else None


def _breaks(rows: list[Row], moved: Callable[[Row], Decimal], sign: int) -> Iterator[int]:
    balances, since, first = {row.balance for row in rows}, Decimal(0), True
    for row in rows:
        since += 0 if row.skip and row.skip != "exchange" else sign * moved(row)
        if row.balance is None:
            continue
        if row.balance - since not in balances and not row.skip and row.direction != "neither":
            # The oldest row has no balance before it.
            if not (first and row.date == rows[0].date):
                yield row.line
            first = False
        since = Decimal(0)


def closing_balance(rows: list[Row], moved: Callable[[Row], Decimal]) -> Closing | None:
    """The one running balance that no row starts from, in whichever order the rows stand. A debt is negative."""
    if len({row.currency for row in rows}) != 1 or any(row.balance is None for row in rows):
        return None
    after, last_day = Counter(row.balance or Decimal(0) for row in rows), max(row.date for row in rows)
    for sign in (1, -1):
        ends = after - Counter((row.balance or 0) - sign * moved(row) for row in rows)
        if ends.total() == 1:
            return Closing(last_day, sign * next(iter(ends)), rows[0].currency)
    return None


def missed_totals(rows: list[Row], spelling: Spelling) -> Iterator[tuple[Decimal, Decimal]]:
    """Each total that the file states and its rows do not come to, with what they do come to."""
    if len({row.currency for row in rows}) != 1:
        return
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for row in rows:
        sums["back" if row.kind == "refund" else row.direction] += abs(row.value)
    # Files differ in which side their refunds count on.
    sides = {"out": (sums["out"], sums["out"] - sums["back"]), "in": (sums["in"] + sums["back"], sums["in"])}
    for line in spelling.table.titles:
        if found := _STATED.search(" ".join(line.cells)):
            stated, read = Decimal(found[2].replace(",", "")), sides["out" if found[1] == "支出" else "in"]
            if stated not in read:
                yield stated, read[0]
    columns, totals = spelling.columns, [line for line in spelling.table.lines if _is_total(line, spelling)]
    net = abs(sums["in"] + sums["back"] - sums["out"])
    by_column = {
        columns.out: sides["out"],
        columns.into: sides["in"],
        columns.amount: (net, sum(sums.values()), *sides["out"]),
    }
    for at in columns.money if len(totals) == 1 else ():
        if (stated := value_of(cell(totals[0].cells, at), spelling.mark)) and abs(stated) not in by_column[at]:
            yield abs(stated), by_column[at][0]


def _is_total(line: Line, spelling: Spelling) -> bool:
    return not date_in(line, spelling.columns) and any(is_just(plain(each), "rows.total") for each in line.cells)
