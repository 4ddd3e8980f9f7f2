"""Reading bank, card and wallet statements. Nothing here touches the database."""

from .files import open_statement, unlocked, without_password
from .reading import read_statement
from .statement import Options, Reading, Statement, Transaction

__all__ = [
    "Options",
    "Reading",
    "Statement",
    "Transaction",
    "open_statement",
    "read_statement",
    "unlocked",
    "without_password",
]
