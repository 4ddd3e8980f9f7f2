"""A statement as its file holds it, what settles how to read it, and what reading it gives."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from ...core.text import Storable
from ..entries import Kind, Loan

MAX_ROWS = 200_000
MAX_COLUMNS = 200

DateOrder = Literal["dmy", "mdy", "ymd"]
Spending = Literal["negative", "positive"]
DecimalMark = Literal["point", "comma"]
Reason = Literal[
    "closed",
    "pending",
    "no_amount",
    "balance",
    "investment",
    "future",
    "unreadable",
    "authorisation",
    "left_out",
    "other_side",
    "exchange",
    "not_shared",
]
Kinds = Annotated[Storable, Field(max_length=2000, pattern=r"^([^=,]*= ?(expense|income|refund|transfer|skip)(,|$))*$")]
"""What the file's own words for a row mean, as in "claim=expense,gift card=skip"."""
CurrencyName = Annotated[Storable, Field(max_length=40)]
ColumnName = Annotated[Storable, Field(max_length=200)]
"""A column's heading, or its number counting from 1."""


class Number(str):
    """A spreadsheet's numeric cell. Its decimal mark is a point, whatever the text cells around it use."""

    __slots__ = ()


class Line(NamedTuple):
    number: int
    cells: list[str]


class Closing(NamedTuple):
    """What the account held as a statement's last day ended."""

    day: datetime.date
    amount: Decimal
    currency: str


@dataclass
class Sheet:
    lines: list[Line]
    name: str = ""
    names_type: bool = False
    """Its workbook has a sheet for each type of row."""
    signed: bool = False
    """Its format lays down that money going out is negative."""
    card: bool = False
    printed: bool = False
    """Its cells were worked out from where words stand on a page."""
    gaps: list[tuple[Decimal, str]] = field(default_factory=list)
    """By how much, and in which currency, each closing balance differs from its opening balance and its rows."""
    closing: Closing | None = None
    source: str = ""
    """The format and account, where the file names them."""
    skipped: list[tuple[int, Reason]] = field(default_factory=list)


@dataclass(frozen=True)
class Statement:
    name: str
    sheets: list[Sheet] = field(repr=False)
    locked: bytes = field(default=b"", repr=False)
    """The file itself, while it lacks its password and so has no sheets."""


class Options(BaseModel, frozen=True):
    """What a file can leave open."""

    date_order: DateOrder | None = None
    spending: Spending | None = None
    decimal: DecimalMark | None = None
    currency: CurrencyName | None = None
    date_column: ColumnName | None = None
    amount_column: ColumnName | None = None
    note_column: ColumnName | None = None
    kinds: Kinds | None = None
    member: ColumnName | None = None
    """In a list of shared bills, the user's own column."""

    @property
    def given(self) -> dict[str, str]:
        return self.model_dump(exclude_none=True)


@dataclass(slots=True)
class Transaction:
    line: int
    source: str
    kind: Kind
    amount: Decimal
    currency: str
    date: datetime.date
    note: str
    merchant: str
    category: str
    """The file's own word for it."""
    identity: str
    """The same for this row in every file that holds it, and different for an equal row of the same sheet."""
    aliases: tuple[str, ...] = ()
    """Identities that an earlier import may have recorded it under, such as those of a transfer's two rows."""
    kept_category: str = ""
    """From a file that the user filed themselves: a built-in category's key, or a name to keep as it is."""
    account: str = ""
    to_account: str = ""
    side: Literal["in", "out", ""] = ""
    """For a transfer that each of its accounts lists, which of the two rows this is."""
    tags: tuple[str, ...] = ()
    person: str = ""
    loan: Loan | None = None
    direction: str = ""
    """Whether it came "in" to the statement's account or went "out", where the file says."""
    billed_amount: None = None
    """A statement's amounts are as billed."""


@dataclass
class Part:
    """The transactions of one table, and what the file says of the account that they belong to."""

    layout: str
    rows: list[Transaction]
    accounts: set[str]
    """The names in its own column of accounts."""
    digits: str
    """The last four of its card's or account's number."""
    closing: Closing | None


class Remark(NamedTuple):
    """Something assumed or left out, by its key in the replies."""

    key: str
    values: dict[str, Any]


@dataclass
class Reading:
    transactions: list[Transaction] = field(default_factory=list)
    skipped: list[tuple[int, Reason]] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    extra: int = 0
    """How many transactions are no row of their own: fees, and who owes what of a shared bill."""
    layouts: dict[str, Options] = field(default_factory=dict)
    """Each that was read, with what is worth remembering of it."""
    parts: list[Part] = field(default_factory=list)

    def remark(self, key: str, **values: Any) -> None:
        if (remark := Remark(f"statement.{key}", values)) not in self.remarks:
            self.remarks.append(remark)
