"""The user's money: entries and their totals.

To add many entries at once, as an import does:

    categories = learned_categories(unit)  # Two queries, however many rows follow.
    row = {"kind": kind, "amount": checked_amount(amount, currency), "currency": currency, "date": day, "note": note}
    row |= {"merchant": merchant, "category": categories.guess(note, kind, merchant, otherwise=the_files_own)}
    unit.journal.add(Entry, [row, ...])

`merchant`, `account` and `to_account` are plain names and `tags` is a list of them. Each may be left out, but then of
all the rows of one call. An account needs no row of its own.
"""

from .categories import Categories, learned_categories
from .entries import Category, Entry, Kind, checked_amount
from .ledger import Ledger
from .summary import Summary

__all__ = ["Categories", "Category", "Entry", "Kind", "Ledger", "Summary", "checked_amount", "learned_categories"]
