"""Rows that are two sides of one thing: a transfer that both its accounts list, and the exchange behind a purchase."""

import re
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice

from .rows import Row
from .statement import Reading, Transaction

_DAYS_APART = (0, 1, -1, 2, 3, 4)
_TRIED = 50
_CLOCK = re.compile(r"\d\d?:\d\d")


def join_sides(reading: Reading) -> None:
    """Makes one transfer of the row that leaves an account and the row that arrives in another."""
    arriving: dict[tuple[Decimal, str, date], list[Transaction]] = defaultdict(list)
    for each in reading.transactions:
        if each.side == "in":
            arriving[each.amount, each.currency, each.date].append(each)
    leaving, joined = [each for each in reading.transactions if each.side == "out"], set()
    for days in _DAYS_APART:
        for out in (each for each in leaving if each.side):
            alike = arriving.get((out.amount, out.currency, out.date + timedelta(days=days)), [])
            if into := next((each for each in islice(alike, _TRIED) if _fit(out, each)), None):
                alike.remove(into)
                out.to_account, out.side = into.to_account, ""
                out.aliases += (into.identity, *into.aliases)
                joined.add(id(into))
                reading.skipped.append((into.line, "other_side"))
    reading.transactions = [each for each in reading.transactions if id(each) not in joined]
    _part_exchanges([each for each in reading.transactions if each.side])


def _fit(out: Transaction, into: Transaction) -> bool:
    named = out.to_account in ("", into.to_account) and into.account in ("", out.account)
    return named and out.account != into.to_account


def _part_exchanges(unjoined: list[Transaction]) -> None:
    """Where the two sides differ in currency or amount, each moves only its own account."""
    sides = {(each.side, each.date, each.account, each.to_account) for each in unjoined}
    for each in unjoined:
        if ("in" if each.side == "out" else "out", each.date, each.account, each.to_account) in sides:
            each.account, each.to_account = (each.account, "") if each.side == "out" else ("", each.to_account)


def bill_exchanged(rows: list[Row]) -> None:
    """A payment for which exactly its amount was exchanged, in the same minute, cost what was given for that."""
    exchanges: dict[tuple[date, str], list[Row]] = defaultdict(list)
    for row in rows:
        if row.exchange:
            exchanges[_moment(row)].append(row)
    for row in rows if exchanges else ():
        alike = exchanges.get(_moment(row), [])[:_TRIED] if row.kind != "transfer" else []
        near = next((each for each in alike if (each.currency, each.moved) == (row.currency, -row.moved)), None)
        far = [each for each in alike if each.currency != row.currency and each.moved * row.moved > 0]
        if near and far:
            given = min(far, key=lambda each, line=near.line: abs(each.line - line))
            row.billed = (abs(given.value), given.currency)
            for each in (near, given):
                each.skip = "exchange"
                exchanges[_moment(row)].remove(each)


def _moment(row: Row) -> tuple[date, str]:
    """The time of day may have a column of its own."""
    return row.date, row.clock or next((found[0] for found in map(_CLOCK.match, row.cells) if found), "")
