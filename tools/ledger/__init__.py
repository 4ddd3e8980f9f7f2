"""The ledger's toolset."""

from . import answers, attachments, balances, budgets, categories, entries, matches, rates, recurring, sql, statements

__all__ = [
    "answers",
    "attachments",
    "balances",
    "budgets",
    "categories",
    "entries",
    "matches",
    "rates",
    "recurring",
    "sql",
    "statements",
]
