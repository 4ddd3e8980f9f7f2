"""Savings goals."""

from sqlalchemy import Column, Date, Numeric, Text

from ..core.records import record_table

savings_goals = record_table(
    "savings_goals",
    Column("name", Text, nullable=False),
    Column("amount", Numeric, nullable=False),
    Column("currency", Text, nullable=False),
    Column("deadline", Date),
    Column("saved", Numeric, nullable=False),
    Column("account", Text, nullable=False),
)
