"""The ledger's entries, their totals, and the ledger as a file."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Depends, Query, Response
from pydantic import Field

from ....domain.ledger.browsing import Search, browse
from ....domain.ledger.entries import EARLIEST_DAY, Entry, Kind, Loan, Split
from ....domain.ledger.exports import EXTENSIONS, Format, export_ledger
from ....domain.ledger.ledger import Clearable
from ....domain.ledger.payees import others_to_refile
from ....domain.ledger.summary import By, Figure, Summary, summarise
from ....domain.ledger.words import Period
from ....tools.runtime.outcome import Outcome
from ....tools.runtime.parameters import Ids
from ..dependencies import Keeper, Visitor
from ..paging import Page, Paging
from ..rows import Body, Day, Phrase, Row, RowId, find_row, get_row
from ..transfers import Download
from ..writes import Receipt, Writer, Written

router = APIRouter(prefix="/ledger", tags=["Ledger"])

Amount = Annotated[str, Field(description='A number, or a sum such as "412/4".', examples=["12.50"])]
_END_OF_TIME = datetime.date(2200, 1, 1)


class EntryRow(Row):
    kind: Kind
    amount: Decimal
    currency: str
    date: datetime.date
    category: str
    note: str
    merchant: str
    tags: list[str]
    account: str
    to_account: str
    person: str
    loan: Loan | None
    splits: list[Split] | None = Field(description="Its parts in other categories. The rest is in `category`.")
    billed_amount: Decimal | None = Field(description="What the account was billed, or what a transfer brought.")
    billed_currency: str | None


class AddedEntry(Written[EntryRow]):
    duplicate_id: int | None = Field(
        default=None, description="Instead of `item`, if it waits as a possible duplicate."
    )

    @classmethod
    def of_outcome(cls, writer: Writer, outcome: Outcome) -> "AddedEntry":
        first = outcome.data[0] if isinstance(outcome.data, list) else outcome.data
        if "likeness" in first:
            return cls(receipt=outcome.text, change_id=outcome.change_id, item=None, duplicate_id=first["id"])
        return cls(**dict(writer.written(outcome, Entry, EntryRow.of)))


class NewSplit(Body):
    category: str
    amount: Amount


class EntryChange(Body):
    """What is left out stays. An empty text or list empties its field."""

    amount: Annotated[Amount, Field(min_length=1)] | None = None
    kind: Kind | None = None
    date: Day | None = None
    category: str | None = None
    currency: str | None = None
    note: str | None = None
    merchant: str | None = None
    tags: list[str] | None = None
    account: str | None = None
    to_account: str | None = None
    billed: str | None = Field(default=None, examples=["59.20 USD"])
    splits: list[NewSplit] | None = None

    def arguments(self) -> dict[str, Any]:
        given = self.model_dump(exclude={"date", "splits"}, exclude_none=True)
        split = [f"{each.category}={each.amount}" for each in self.splits or ()]
        return given | {"when": self.date and self.date.isoformat(), "split": split}


class NewEntry(EntryChange):
    """By default an expense, today, in your currency, filed by its note."""

    amount: Annotated[Amount, Field(min_length=1)]  # pyright: ignore[reportIncompatibleVariableOverride, reportGeneralTypeIssues]


class ChangedEntry(Written[EntryRow]):
    others: int = Field(default=0, description="After a new category: entries from its payee that are filed elsewhere.")


class Several(Body):
    ids: Annotated[Ids, Field(min_length=1)]


class SeveralChange(Several):
    """What is left out stays."""

    category: str = ""
    tags: list[str] = Field(default=[], description="Added to those that each has.")
    account: str = ""
    date: Day | None = None
    alike: bool = Field(default=False, description="Change all other entries from their payees too.")


@dataclass
class Filters:
    start: Day | None = None
    end: Annotated[Day | None, Query(description="The day after the last.")] = None
    q: Annotated[Phrase, Query(description="Parts of words, an amount or a category.")] = ""
    kind: Kind | None = None
    category: Phrase = ""
    tag: Phrase = ""
    account: Phrase = ""
    currency: Phrase = ""
    person: Phrase = ""
    over: Annotated[Phrase, Query(description="An amount. Other currencies count only where they have a rate.")] = ""
    under: Phrase = ""
    without: Annotated[Phrase, Query(description="A category or words to leave out.")] = ""

    @property
    def period(self) -> Period:
        return Period(self.start or EARLIEST_DAY, self.end or _END_OF_TIME)

    @property
    def search(self) -> Search:
        given = {name: value for name, value in vars(self).items() if name not in ("start", "end", "q", "without")}
        return Search(text=self.q, without=(self.without,) if self.without else (), **given)


Filtered = Annotated[Filters, Depends()]


@router.get("/entries")
def list_entries(keeper: Keeper, visitor: Visitor, filters: Filtered, paging: Paging) -> Page[EntryRow]:
    """The latest day first."""
    with keeper.unit(visitor.context) as unit:
        after = paging.after(tuple[Day, int])
        found = browse(unit, filters.search, filters.period, after, paging.limit + 1)
        return paging.page([EntryRow.of(unit, each) for each in found], key=lambda row: (row.date, row.id))


@router.post("/entries", status_code=201)
def add_entry(entry: NewEntry, writer: Writer) -> AddedEntry:
    return AddedEntry.of_outcome(writer, writer.write("ledger_insert", entry.arguments()))


@router.get("/entries/{id}")
def get_entry(id: RowId, keeper: Keeper, visitor: Visitor) -> EntryRow:
    with keeper.unit(visitor.context) as unit:
        return EntryRow.of(unit, get_row(unit, Entry, id))


@router.patch("/entries/{id}")
def change_entry(id: RowId, change: EntryChange, writer: Writer) -> ChangedEntry:
    """A category that was guessed follows a new note, unless `category` is given too."""
    given = change.arguments()
    clear = [name for name in get_args(Clearable) if name in given and (name == "tags" or not given[name])]
    clear += [] if change.splits is None else ["splits"]
    with writer.keeper.unit(writer.context) as unit:
        before = find_row(unit, Entry, id)
    written = writer.written(writer.change(Entry, id, "ledger_update", given | {"clear": clear}), Entry, EntryRow.of)
    with writer.keeper.unit(writer.context) as unit:
        after = find_row(unit, Entry, id)
        return ChangedEntry(
            **dict(written), others=len(others_to_refile(unit, before, after)) if before and after else 0
        )


@router.post("/entries/change")
def change_entries(change: SeveralChange, writer: Writer) -> Receipt:
    """If more than one would change, this is a proposal."""
    given = change.model_dump(exclude={"date"}) | {"when": change.date and change.date.isoformat()}
    return Receipt.of(writer.write("ledger_update", given))


@router.post("/entries/delete")
def delete_entries(several: Several, writer: Writer) -> Receipt:
    """For more than one, this is a proposal."""
    return Receipt.of(writer.write("ledger_delete", several.model_dump()))


@router.delete("/entries/{id}")
def delete_entry(id: RowId, writer: Writer) -> Receipt:
    return Receipt.of(writer.change(Entry, id, "ledger_delete"))


@router.get("/summary")
def summarise_entries(
    keeper: Keeper, visitor: Visitor, filters: Filtered, by: By = "category", figure: Figure | None = None
) -> Summary:
    """Totals of the same entries, one for each currency. `parts` breaks down `figure`, `kind` or else spending."""
    with keeper.unit(visitor.context) as unit:
        return summarise(unit, filters.period, filters.search, figure or filters.kind or "expense", by)


@router.get("/export", response_class=Download)
def export_entries(
    keeper: Keeper,
    visitor: Visitor,
    format: Format = "csv",
    period: Annotated[Phrase, Query(description='In words, or as "2027-03-01/2027-04-01". By default all.')] = "",
) -> Response:
    with keeper.unit(visitor.context) as unit:
        content, _ = export_ledger(unit, format, period)
        return Download(content, f"ledger-{unit.now.date()}.{EXTENSIONS[format]}")
