"""The ledger's toolset."""

from . import answers, balances, budgets, categories, entries, rates, recurring, sql

__all__ = ["answers", "balances", "budgets", "categories", "entries", "rates", "recurring", "sql"]
