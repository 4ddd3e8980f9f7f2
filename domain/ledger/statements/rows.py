"""A table's row with its date and amount read, before it is known which way the money went."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from ..entries import Kind
from .statement import Reason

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
    cells: list[str]
    kind: Kind | None = None
    """At first, only where a column says it."""
    skip: Reason | None = None
    exchange: bool = False
    billed: tuple[Decimal, str] | None = None
    """The amount and currency to record, where other cells or rows correct its own."""

    @property
    def moved(self) -> Decimal:
        """What it added to its account. A row that says neither "in" nor "out" goes by its sign."""
        return {"out": -abs(self.value), "neither": self.value}.get(self.direction, abs(self.value))
