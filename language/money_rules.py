"""An amount of money, and the actions for the rules in `money.toml` that build one."""

from dataclasses import dataclass, replace
from decimal import Decimal

from .numbers import tidy


@dataclass(frozen=True)
class Money:
    amount: Decimal
    currency: str | None = None
    """The ISO code that the words usually mean; None if they had no unit."""
    alternatives: tuple[str, ...] = ()
    """Other currencies that go by the same word or sign."""

    def currency_for(self, default: str) -> str:
        """The currency meant by someone whose own is `default`: to a Canadian, $ is Canadian."""
        return default if self.currency is None or default in self.alternatives else self.currency


def money(number: Decimal | int = 1, currency: str = "", also: str = "") -> Money | None:
    """A currency is the codes that a word can mean, the usual one first. Two words narrow it down, as in "$5 CAD"."""
    codes = currency.split() or also.split()
    if currency and also:
        codes = [code for code in codes if code in also.split()]
        if not codes:
            return None
    return Money(tidy(Decimal(number)), codes[0] if codes else None, tuple(codes[1:]))


def with_change(
    number: Decimal | int = 0, currency: str = "", tenths: int = 0, hundredths: Decimal | int = 0
) -> Money | None:
    """Whole units and their subdivisions: 八块五毛, "three dollars and ten cents", "99p"."""
    if number % 1 or (number and tenths * 10 + hundredths >= 100):
        return None
    return money(number + Decimal(tenths) / 10 + Decimal(hundredths) / 100, currency)


def with_tail(number: Decimal, currency: str, tail: int) -> Money | None:
    """Change with its unit left out: one digit is tenths (8块5), two are hundredths."""
    return with_change(number, currency, hundredths=tail * 10 if tail < 10 else tail)


def spoken_price(units: int, hundredths: int, currency: str = "") -> Money | None:
    """A price said as two numbers: "twelve fifty"."""
    return with_change(units, currency, hundredths=hundredths) if units < 100 and hundredths >= 10 else None


def negative(amount: Money) -> Money:
    return replace(amount, amount=-amount.amount)


def narrowed(amount: Money, also: str) -> Money | None:
    """An amount with its currency said again, more exactly: 八块五人民币."""
    return money(amount.amount, " ".join((amount.currency or "", *amount.alternatives)), also)
