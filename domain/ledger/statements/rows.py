"""A table's row with its date and amount read, before it is known which way the money went."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Direction = Literal["in", "out", "refund", "neither", ""]


@dataclass(slots=True)
class Row:
    line: int
    date: datetime.date
    clock: str
    value: Decimal
    """With the sign that it was written with."""
    currency: str
    direction: Direction
    plus: bool
    balance: Decimal | None
    merchant: str
    description: str
    category: str
    reference: str
    words: str
    """Its type, merchant and description, plain."""
    status: str
    """Plain."""
