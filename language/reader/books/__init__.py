"""Rules for what a ledger keeps beside plain entries: budgets, loans, accounts, rates, categories, recurring entries.

Their words are in `books.toml`.
"""
