"""Actions for the rules in `spans.toml`."""

from decimal import Decimal
from math import prod

from .money_rules import Money, money

_LARGEST_DAY = 31
_MOST_WAYS = 20
_LARGEST_AMOUNT = 10**18


def counted(unit: str, number: Decimal | int = 1, halves: int = 0) -> tuple[Decimal, str]:
    return Decimal(number) + (Decimal(halves) / 2 if halves else 0), unit


def product(numbers: tuple[Decimal, ...], currency: str = "") -> Money | None:
    total = prod(numbers)
    return money(total, currency) if total < _LARGEST_AMOUNT else None


def total(numbers: tuple[Decimal, ...], currency: str = "") -> Money | None:
    return money(sum(numbers), currency)


def share(number: Decimal, ways: int, currency: str = "") -> Money | None:
    """412/4. Smaller numbers with a slash are dates, fractions or scores."""
    return money(round(number / ways, 2), currency) if number > _LARGEST_DAY and 1 < ways <= _MOST_WAYS else None
