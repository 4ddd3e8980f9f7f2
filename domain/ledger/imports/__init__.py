"""Bringing statements and pictures into the ledger, each payment once."""
