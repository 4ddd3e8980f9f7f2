"""What a request can ask for, and the parts that its words can play."""

from typing import NamedTuple


class Act(NamedTuple):
    domain: str
    family: str
    """Acts of one family have the same sentence shapes, so what is learned of one serves the others."""


ACTS = {
    "chat": Act("conversation", "chat"),
    "undo": Act("conversation", "delete"),
    "expense": Act("ledger", "entry"),
    "income": Act("ledger", "entry"),
    "refund": Act("ledger", "entry"),
    "transfer": Act("ledger", "entry"),
    "loan": Act("ledger", "entry"),
    "balance": Act("ledger", "entry"),
    "fix_entry": Act("ledger", "change"),
    "delete_entry": Act("ledger", "delete"),
    "ledger_total": Act("ledger", "question"),
    "ledger_list": Act("ledger", "question"),
    "ledger_largest": Act("ledger", "question"),
    "budget_status": Act("ledger", "question"),
    "budget_set": Act("ledger", "budget"),
    "remind": Act("schedule", "remind"),
    "move_reminder": Act("schedule", "change"),
    "cancel_reminder": Act("schedule", "delete"),
    "skip_reminder": Act("schedule", "delete"),
    "list_reminders": Act("schedule", "question"),
    "remember": Act("memory", "remember"),
    "recall": Act("memory", "question"),
    "forget": Act("memory", "delete"),
    "list_memories": Act("memory", "question"),
    "set_profile": Act("memory", "profile"),
    "hard": Act("ledger", "hard"),
}
"""A `hard` request takes reasoning: a discount, change from a note, a time that hangs on an event."""

ENTRY_ACTS = ("expense", "income", "refund", "transfer")

ROLES = ("remark", "subject", "amount", "when", "quantity", "ways", "extra", "length")
"""The subject is an entry's note, a reminder's text, a fact, or the name of a stored row. A remark is not stored."""
