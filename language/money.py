"""Amounts of money and names of currencies."""

import re
from decimal import ROUND_HALF_UP, Decimal

from . import money_rules, number_rules
from .grammar import Grammar, Parse, phrase_tokens
from .money_rules import Money
from .numbers import Arithmetic
from .numerals import TERMINALS

__all__ = ["Money", "read_currency", "read_money"]

GRAMMAR = Grammar(["numbers", "currencies", "money"], [number_rules, money_rules], TERMINALS)
_PLAIN = re.compile(r"[1-9][0-9]{0,8}(\.[0-9]{1,2})?").fullmatch
"""Most amounts, for which the grammar is not needed."""


def read_money(text: str, places: int = 2) -> Money | None:
    """The money in a text that is just an amount or a sum, with or without a currency. A sum has `places`."""
    if _PLAIN(text):
        return money_rules.money(Decimal(text))
    parse = Parse(GRAMMAR, phrase_tokens(text), whole=True)
    return parse.all_as("amount_alone") or _sum(parse, places)


def read_currency(text: str) -> str | None:
    """The ISO code for a text that just names a currency."""
    codes = Parse(GRAMMAR, phrase_tokens(text), whole=True).all_as("currency_alone")
    return codes.split()[0] if codes else None


def _sum(parse: Parse, places: int) -> Money | None:
    """A sum whose currency words, wherever they stand, agree."""
    kept, currency, at = [], "", 0
    while at < len(parse):
        if found := parse.read("currency", at):
            at = max(found)
            if currency and found[at] != currency:
                return None
            currency = found[at]
        else:
            kept.append(parse[at])
            at += 1
    bare = Parse(GRAMMAR, kept, whole=True)
    # Without an operator, dropping the currency would join "5 usd 300" into one number; a percentage is no amount.
    if not any(set(bare.read("operator", at).values()) - {"%", "hundredths"} for at in range(len(kept))):
        return None
    try:
        amount = Arithmetic(bare).result()
    except ValueError:
        return None
    cents = amount.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return money_rules.money(amount if amount == cents else cents, currency)
