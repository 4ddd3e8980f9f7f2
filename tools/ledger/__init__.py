"""The ledger's toolset."""

from . import (
    accounts,
    answers,
    attachments,
    balances,
    budgets,
    categories,
    entries,
    goals,
    imports,
    matches,
    rates,
    recurring,
    sql,
    statements,
)

__all__ = [
    "accounts",
    "answers",
    "attachments",
    "balances",
    "budgets",
    "categories",
    "entries",
    "goals",
    "imports",
    "matches",
    "rates",
    "recurring",
    "sql",
    "statements",
]
