"""Which column of a table is which, from its values first and its heading second."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import combinations, pairwise

from ...core.refusals import Refusal
from .amounts import decimal_mark, is_blank, read_figure, value_of
from .dates import read_date
from .signs import direction_of
from .tables import Table, cell
from .words import currency_named, has, is_just, plain_heading

_TEXTS = ("status", "reference", "category", "type", "merchant", "description")
_ROUNDING = Decimal("0.05")


class WhichColumn(Exception):
    """Several columns could hold the amount."""

    def __init__(self, columns: list[int]) -> None:
        self.columns = columns


@dataclass
class Columns:
    date: int
    dates: list[int]
    amount: int | None = None
    out: int | None = None
    into: int | None = None
    named: bool = True
    """Headings say which of `out` and `into` is which."""
    balance: int | None = None
    fees: list[int] = field(default_factory=list)
    members: list[int] = field(default_factory=list)
    """In a list of shared bills, one for each person: what they paid less their share."""
    currency: int | None = None
    directions: list[int] = field(default_factory=list)
    texts: dict[str, list[int]] = field(default_factory=lambda: {name: [] for name in _TEXTS})

    @property
    def money(self) -> list[int]:
        return [each for each in (self.amount, self.out, self.into) if each is not None]


def find_columns(
    table: Table, date_column: str | None, amount_column: str | None, note_column: str | None
) -> Columns | None:
    """None if there is no column of dates or none of money."""
    dates = _dates(table, date_column)
    if not dates:
        return None
    columns = Columns(dates[0], dates)
    rest = [at for at in range(table.width) if at not in dates]
    # A column that is headed just "Debit" holds money, however few of its cells can be read.
    sides = [at for at in rest if any(is_just(table.headings[at], f"headings.{name}") for name in ("out", "in"))]
    sides = [at for at in sides if not any(map(direction_of, set(table.values(at)) - {"-", "/"}))]
    sides = [at for at in sides if not _mostly(table, at, re.compile(r"[^\W\d]{2}\D*").fullmatch)]
    numeric = [at for at in rest if at in sides or _mostly(table, at, read_figure, empty=True)]
    columns.members = _members(table, numeric)
    rest, numeric = ([at for at in each if at not in columns.members] for each in (rest, numeric))
    columns.balance = next((at for at in numeric if has(table.headings[at], "headings.balance")), None)
    others = ("headings.balance", "headings.other_number")
    possible = [at for at in numeric if not any(has(table.headings[at], name) for name in others)]
    columns.fees = [at for at in possible if _is_fee(table.headings[at]) and not columns.members]
    possible = [at for at in possible if at not in columns.fees]
    if amount_column:
        columns.amount = _named(table, amount_column)
    elif not _money_by_heading(table, columns, possible):
        _money_by_values(table, columns, possible)
    if not columns.money:
        return None
    columns.fees = [at for at in columns.fees if at not in columns.money]
    rest = [at for at in rest if at not in columns.money and at != columns.balance]
    columns.currency = _currency(table, columns, rest)
    columns.directions = [at for at in rest if _is_direction(table, at)]
    _texts(table, columns, [at for at in rest if at != columns.currency and at not in columns.directions])
    if note_column:
        columns.texts |= {"merchant": [], "description": [_named(table, note_column)]}
    return columns


def _is_fee(heading: str) -> bool:
    with_fee = has(heading, "headings.with_fee") and has(re.sub("total", "", heading), "headings.amount")
    return has(heading, "headings.fee") and not has(heading, "headings.without_fee") and not with_fee


def _members(table: Table, numeric: list[int]) -> list[int]:
    """Columns headed by names, beside an amount, that come to nothing in most rows."""

    def is_name(at: int) -> bool:
        heading = table.headings[at]
        roles = ("amount", "balance", "fee", "other_number")
        sided = any(is_just(heading, f"headings.{side}") for side in ("out", "in"))
        return bool(heading) and not sided and not any(has(heading, f"headings.{role}") for role in roles)

    names = list(filter(is_name, numeric))
    # The amount's own heading may be in unknown words too.
    for some in (names, names[1:]):
        if 2 <= len(some) < len(numeric):
            rows = [row for row in zip(*(_numbers(table, at) for at in some), strict=True) if any(row)]
            if 2 * sum(abs(sum(row)) < _ROUNDING and max(row) > 0 for row in rows) > len(rows):
                return some
    return []


def _named(table: Table, name: str) -> int:
    if name.isdecimal() and 1 <= int(name) <= table.width:
        return int(name) - 1
    if (wanted := plain_heading(name)) and wanted in table.headings:
        return table.headings.index(wanted)
    raise Refusal("statement.no_such_column", column=name, count=table.width)


def _mostly(table: Table, column: int, test: Callable[[str], object], *, empty: bool = False) -> bool:
    values = [value for value in table.values(column) if not is_blank(value)]
    return 2 * sum(bool(test(value)) for value in values) >= len(values) if values else empty


def _dates(table: Table, date_column: str | None) -> list[int]:
    """The columns of dates, the one to use first."""

    def is_dated(at: int) -> bool:
        headed = has(table.headings[at], "headings.date")
        if not headed and any(has(table.headings[at], f"headings.{name}") for name in ("amount", "other_number")):
            return False
        loosely = headed and not any(has(table.headings[at], f"headings.{name}") for name in ("amount", "balance"))
        return _mostly(table, at, lambda value: read_date(value, loosely=loosely))

    def rank(at: int) -> tuple[bool, ...]:
        heading, values = table.headings[at], table.values(at)
        spelled = any(map(read_date, values))
        full = 2 * sum(map(is_blank, values)) <= len(values)
        own, later = has(heading, "headings.own_date"), has(heading, "headings.later_date")
        return spelled, full, own, not later, heading == "date"

    found = sorted(filter(is_dated, range(table.width)), key=rank, reverse=True)
    if not date_column:
        return found
    chosen = _named(table, date_column)
    return [chosen, *(at for at in found if at != chosen)]


def _money_by_heading(table: Table, columns: Columns, possible: list[int]) -> bool:
    def side(at: int) -> tuple[bool, bool]:
        heading = table.headings[at]
        if re.search("amount in .*currency", heading):
            return False, False
        # "Amount in EUR" is no money coming in, but "Amount in" beside "Amount out" is.
        opposed = "in" in heading.split() and re.sub(r"\bin\b", "out", heading) in table.headings
        return has(heading, "headings.out"), has(heading, "headings.in") or heading in ("in", "amount in") or opposed

    def rank(at: int) -> tuple[bool, ...]:
        heading = table.headings[at]
        return _is_used(table, at), not has(heading, "headings.foreign"), has(heading, "headings.billed")

    outs, ins = ([at for at in possible if side(at) == wanted] for wanted in ((True, False), (False, True)))
    plain = [at for at in possible if at not in outs + ins and _is_used(table, at)]
    amounts = [at for at in plain if has(table.headings[at], "headings.amount") or all(side(at))]
    # "Charges, Payments" and "Payments, Deposits": the other heading says what a payment is.
    paid = [at for at in possible if at not in outs + ins + amounts and has(table.headings[at], "rows.payment")]
    outs, ins = outs or (paid if ins else []), ins or (paid if outs else [])
    if outs and ins and any(_is_used(table, at) for at in outs + ins) and not any(rank(at)[2] for at in amounts):
        columns.out, columns.into = max(outs, key=rank), max(ins, key=rank)
    elif amounts:
        columns.amount = _best(table, amounts, rank)
    elif len(used := [at for at in outs + ins if _is_used(table, at)]) == 1:
        signed = any(value.startswith("-") for value in table.values(used[0]))
        if used[0] in outs:
            columns.out = used[0]
        elif signed:
            columns.amount = used[0]
        else:
            columns.into = used[0]
    return bool(columns.money)


def _best(table: Table, amounts: list[int], rank: Callable[[int], tuple[bool, ...]]) -> int:
    def full_rank(at: int) -> tuple[bool, ...]:
        filled = sum(map(bool, _numbers(table, at))) == max(sum(map(bool, _numbers(table, n))) for n in amounts)
        return filled, *rank(at), bool(re.match(r"amount|betrag|montant|金额|交易金额", table.headings[at]))

    best = [at for at in amounts if full_rank(at) == max(map(full_rank, amounts))]
    if len(_distinct(table, best)) > 1:
        raise WhichColumn(best)
    return best[0]


def _money_by_values(table: Table, columns: Columns, possible: list[int]) -> None:
    used = [at for at in possible if _is_used(table, at) and not _is_serial(table, at)]
    found = _distinct(table, [at for at in used if _is_spelled_as_money(table, at)] or used)
    numbers = {at: _numbers(table, at) for at in found}
    pairs = [(a, b) for a, b in combinations(found, 2) if _take_turns(numbers[a], numbers[b])]
    moves = [[a or b for a, b in zip(numbers[x], numbers[y], strict=True)] for x, y in pairs] + list(numbers.values())
    balances = [at for at in found if any(_is_balance(numbers[at], m) for m in moves if m is not numbers[at])]
    if balances and len(found) > 1:
        columns.balance = balances[-1]
        found.remove(balances[-1])
    if len(pairs) == 1 and set(pairs[0]) <= set(found):
        (columns.out, columns.into), columns.named = pairs[0], False
        return
    # A balance that skips rows, or a rate, beside the only column that has both signs.
    signed = [at for at in found if min(numbers[at]) < 0]
    if len(found) > 1 and signed != found[:1]:
        raise WhichColumn(found)
    columns.amount = next(iter(found), None)


def _numbers(table: Table, column: int) -> list[Decimal]:
    values = table.values(column)
    mark = decimal_mark(values) or "point"
    return [value_of(value, mark) or Decimal(0) for value in values]


def _is_used(table: Table, column: int) -> bool:
    return any(_numbers(table, column))


def _is_spelled_as_money(table: Table, column: int) -> bool:
    return any(read_figure(value) and not value.isdecimal() for value in table.values(column))


def _is_serial(table: Table, column: int) -> bool:
    """Account numbers and the like: long, or led by a zero."""
    return any(re.fullmatch(r"0\d+|\d{9,}", value) for value in table.values(column))


def _distinct(table: Table, columns: list[int]) -> list[int]:
    return sorted({tuple(_numbers(table, at)): at for at in reversed(columns)}.values())


def _take_turns(first: list[Decimal], second: list[Decimal]) -> bool:
    both = list(zip(first, second, strict=True))
    return not any(a and b for a, b in both) and 10 * sum(bool(a or b) for a, b in both) >= 8 * len(both)


def _is_balance(balances: list[Decimal], moves: list[Decimal]) -> bool:
    steps = [abs(after - before) for before, after in pairwise(balances)]
    fits = (sum(step == abs(move) != 0 for step, move in zip(steps, m, strict=False)) for m in (moves, moves[1:]))
    return bool(steps) and 2 * max(fits) >= len(steps)


def _currency(table: Table, columns: Columns, rest: list[int]) -> int | None:
    money = columns.money[0]

    def names_currencies(at: int) -> bool:
        if _mostly(table, at, lambda value: read_figure(value) or read_date(value)):
            return False
        if has(table.headings[at], "headings.currency"):
            return any(table.values(at)) and not has(table.headings[at], "headings.foreign")
        unnamed = not any(has(table.headings[at], f"headings.{name}") for name in (*_TEXTS, "foreign"))
        return unnamed and _mostly(table, at, lambda value: currency_named(value.upper(), ""))

    def rank(at: int) -> tuple[bool, int, int]:
        alike = has(table.headings[at], "headings.billed") == has(table.headings[money], "headings.billed")
        return alike, -min(abs(at - each) for each in columns.money), at

    return max(filter(names_currencies, rest), key=rank, default=None)


def _is_direction(table: Table, column: int) -> bool:
    """A column of nothing but "debit" and "credit". Lone letters need a heading, or both sides to occur."""
    heading = table.headings[column]
    values = [value for value in table.values(column) if value]
    said = [direction_of(value) for value in values]
    headed = (has(heading, "headings.out") and has(heading, "headings.in")) or bool(re.search("收 ?支|借 ?贷", heading))
    if table.sheet.signed or has(heading, "headings.category") or not any(said):
        return False
    if headed:
        return True
    sides = set(said) & {"in", "out"}
    return all(said) and bool(sides) and (len(sides) == 2 or not all(map(re.compile("[A-Za-z]").fullmatch, values)))


def _texts(table: Table, columns: Columns, rest: list[int]) -> None:
    unnamed = []
    for at in rest:
        heading = table.headings[at]
        role = next((name for name in _TEXTS if has(heading, f"headings.{name}")), None)
        if role in ("merchant", "description", None) and has(heading, "headings.other_text"):
            continue
        wordy = any(re.search(r"[^\W\d]{2}", value) and not read_figure(value) for value in table.values(at))
        if role:
            columns.texts[role].append(at)
        elif wordy and not any(re.fullmatch(r"[A-Z]{2}\d\d\w{10,}", value) for value in table.values(at)):
            unnamed.append(at)
    if not columns.texts["merchant"] and not columns.texts["description"]:
        columns.texts["description"] = unnamed


def described(table: Table, column: int) -> dict[str, object]:
    """What a user needs to recognise a column."""
    examples = [value for value in table.values(column) if value][:3]
    return {"number": column + 1, "heading": cell(table.header, column), "examples": " / ".join(examples)}
