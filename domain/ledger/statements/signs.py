"""Which way each row's money went."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import get_args

from ....language.categories import guess_category
from ..entries import EARNED
from .rows import Direction, Row
from .statement import Spending
from .words import has, is_just, plain, starts

_SAMPLE = 300
_SIGNS: dict[str, Direction] = {"/": "neither", "+": "in", "-": "out"}


@lru_cache(maxsize=256)
def direction_of(cell: str) -> Direction:
    for name in get_args(Direction):
        if name and is_just(plain(cell), f"directions.{name}"):
            return name
    return _SIGNS.get(cell, "")


def follow_marks(rows: list[Row]) -> None:
    """A row whose sign differs from most of those marked like it is a reversal: a negative expense is a refund."""
    negative = Counter(row.direction for row in rows if row.value < 0)
    positive = Counter(row.direction for row in rows if row.value > 0)
    for row in rows:
        if row.direction in ("in", "out") and negative[row.direction] and positive[row.direction]:
            usually_negative = negative[row.direction] > positive[row.direction]
            if (row.value < 0) != usually_negative:
                row.direction = "refund" if row.direction == "out" else "out"


def follow_unsigned(rows: list[Row]) -> bool:
    """Where no amount is negative, settle all rows by plus signs, their first words, or the running balance."""
    if any(row.value < 0 for row in rows):
        return False
    readings: list[list[Direction]] = [[_said(row, first=True) for row in rows]]
    if any(row.plus for row in rows):
        readings.insert(0, ["in" if row.plus else "out" for row in rows])
    for step in (1, -1):
        # A balance that only rises could be a debt. The oldest row has no balance before it.
        if "out" in (found := _by_balance(ordered := rows[::step])):
            found.insert(0, _said(ordered[0]) or _bought(ordered[0]))
            readings.append(found[::step])
    for directions in filter(all, readings):
        for row, direction in zip(rows, directions, strict=True):
            row.direction = direction
        return True
    return False


def spending_sign(rows: list[Row], *, card: bool) -> Spending | None:
    """Banks write spending as negative and many cards as positive. None where the rows don't show which."""
    if len(typed := {row.value > 0 for row in rows if row.kind == "income"}) == 1:
        return "negative" if True in typed else "positive"
    sample = rows[:: len(rows) // _SAMPLE + 1]
    # A refund can read just like its purchase, which came first and is no smaller.
    first = {row.words: row for row in sorted(sample, key=lambda row: (row.date, -abs(row.value)), reverse=True)}
    voters = [row for row in sample if not row.words or row.value * first[row.words].value > 0]
    votes = Counter((row.value < 0) == (said == "out") for row in voters if (said := _said(row) or _bought(row)))
    for_negative, for_positive = votes[True], votes[False]
    negative, positive = sum(row.value < 0 for row in rows), sum(row.value > 0 for row in rows)
    kept_by_bank = not card and any(row.plus or row.balance is not None for row in rows)
    if not negative:
        if for_positive and not for_negative and (card or 2 * for_positive >= len(sample)):
            return "positive"
        rising = kept_by_bank and not for_positive and "out" not in _by_balance(rows) + _by_balance(rows[::-1])
        return "negative" if for_negative == len(sample) or rising else None
    if negative > positive:
        return "negative"
    if for_positive > 2 * for_negative or (card and positive > negative and not for_negative):
        return "positive"
    if for_negative != for_positive:
        return "negative" if for_negative > for_positive else None
    # On a card, what has the rarer sign is a payment, or a refund that reads like its purchase.
    bought = {row.words for row in rows if row.value > 0}
    like_card = all(row.words in bought or has(row.words, "rows.payment") for row in rows if row.value < 0)
    return "negative" if kept_by_bank or negative == positive or (2 * negative >= positive and not like_card) else None


def is_reversed(rows: list[Row]) -> bool:
    """Some cards write charges as positive even in OFX and QIF."""
    return any(row.value < 0 and has(row.words, "rows.card_paid") for row in rows)


def follow_signs(rows: list[Row], spending: Spending, *, unsigned: bool) -> None:
    """In a list of spending with no signs at all, a row that says it is a refund or a salary is still one."""
    # The balance is followed as far as it goes, so that an answer settles only what was open.
    known = max((["", *_by_balance(rows[::step])][::step] for step in (1, -1)), key=lambda found: -found.count(""))
    trusted = unsigned and "out" in known
    for row, shown in zip(rows, known, strict=True):
        if trusted and shown:
            row.direction = "in" if shown == "in" else "out"
            continue
        out = (row.value < 0) == (spending == "negative")
        row.direction = "out" if out and not (unsigned and _said(row) == "in") else "in"


def _by_balance(rows: list[Row]) -> list[Direction]:
    """For each row but the first."""
    found: list[Direction] = []
    for before, row in pairwise(rows):
        step = None if before.balance is None or row.balance is None else row.balance - before.balance
        found.append("in" if step == row.value else "out" if step == -row.value else "")
    return found


def _said(row: Row, *, first: bool = False) -> Direction:
    test = starts if first else has
    if row.kind in ("income", "refund") or any(has(plain(row.category), n) for n in ("rows.wages", "types.income")):
        return "in"
    if any(test(row.words, f"rows.{name}") for name in ("refund", "card_paid", "received")):
        return "in"
    return "out" if test(row.words, "rows.spent") else ""


def _bought(row: Row) -> Direction:
    if has(row.words, "rows.payment"):
        return ""
    guess = guess_category(row.words[:80]) or guess_category(row.category[:80])
    return "" if guess in (None, *EARNED, "gifts", "housing", "other") else "out"
