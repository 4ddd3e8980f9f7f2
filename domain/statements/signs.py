"""Which way each row's money went."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import get_args

from ...language.categories import guess_category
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
    """Where no amount has a sign, settle all rows by plus signs, the running balance, or their first words."""
    if any(row.value < 0 for row in rows):
        return False
    by_words: list[Direction] = [_said(row, first=True) for row in rows]
    by_plus: list[Direction] = ["in" if row.plus else "out" for row in rows] if any(r.plus for r in rows) else by_words
    for directions in (by_plus, _by_balance(rows), _by_balance(rows[::-1])[::-1]):
        settled: list[Direction] = [found or said for found, said in zip(directions, by_words, strict=True)]
        if all(settled):
            for row, direction in zip(rows, settled, strict=True):
                row.direction = direction
            return True
    return False


def spending_sign(rows: list[Row]) -> Spending | None:
    """Banks write spending as negative and many cards as positive. None where the rows don't show which."""
    sample = rows[:: len(rows) // _SAMPLE + 1]
    votes = Counter((row.value < 0) == (said == "out") for row in sample if (said := _said(row) or _bought(row)))
    negative, positive = sum(row.value < 0 for row in rows), sum(row.value > 0 for row in rows)
    if not negative:
        if votes[False] and not votes[True] and 2 * votes[False] >= len(sample):
            return "positive"
        return "negative" if votes[True] == len(sample) else None
    if not positive:
        return "negative"
    if votes[False] > 2 * votes[True] and positive >= negative:
        return "positive"
    kept_by_bank = any(row.plus or row.balance is not None for row in rows)
    if votes[True] > votes[False] or (votes[True] == votes[False] and (2 * negative >= positive or kept_by_bank)):
        return "negative"
    return "negative" if negative > positive else None


def is_reversed(rows: list[Row]) -> bool:
    """Some cards write charges as positive even in OFX and QIF."""
    return any(row.value < 0 and has(row.words, "rows.card_paid") for row in rows)


def follow_signs(rows: list[Row], spending: Spending, *, unsigned: bool) -> None:
    """In a list of spending with no signs at all, a row that says it is a refund or a salary is still one."""
    for row in rows:
        out = (row.value < 0) == (spending == "negative")
        row.direction = "out" if out and not (unsigned and _said(row) == "in") else "in"


def _by_balance(rows: list[Row]) -> list[Direction]:
    found: list[Direction] = [""]
    for before, row in pairwise(rows):
        step = None if before.balance is None or row.balance is None else row.balance - before.balance
        found.append("in" if step == row.value else "out" if step == -row.value else "")
    # The first row has no balance before it.
    found[0] = _said(rows[0]) or _bought(rows[0])
    return found if len(rows) > 1 else [""]


def _said(row: Row, *, first: bool = False) -> Direction:
    test = starts if first else has
    if any(test(row.words, f"rows.{name}") for name in ("refund", "card_paid", "received")):
        return "in"
    return "out" if test(row.words, "rows.spent") else ""


def _bought(row: Row) -> Direction:
    return "" if guess_category(row.words[:80]) in (None, "salary", "gifts", "housing", "other") else "out"
