"""The user's money: entries and their totals."""

from .entries import Category, Entry, Kind
from .ledger import Ledger
from .summary import Summary

__all__ = ["Category", "Entry", "Kind", "Ledger", "Summary"]
