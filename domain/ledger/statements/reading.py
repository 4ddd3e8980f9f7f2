"""Reading a statement's rows into transactions, and accounting for each row that gives none."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta

from ....language.wording import Localizer
from ...core.refusals import Refusal, Unclear
from ..entries import MAX_NAME, MAX_NOTE, checked_amount
from .amounts import read_figure
from .conventions import Conventions
from .kinds import is_card, kind_of, reason_to_skip, reopen_refunded
from .rows import Row
from .spelling import Spelling, Unreadable
from .statement import Options, Reading, Statement, Transaction
from .tables import Table, bare_table, cell, headed_tables
from .words import has, plain

_REPORT_EVERY = 2000


def read_statement(
    statement: Statement,
    voice: Localizer,
    currency: str,
    options: Options,
    *,
    remembered: Mapping[str, Options],
    skip_unreadable: bool = False,
    advance: Callable[[int], None] = lambda rows: None,
) -> Reading:
    """`currency` is the user's own, `remembered` holds earlier options by layout, and `advance` counts rows read."""
    reading = Reading(skipped=[each for sheet in statement.sheets for each in sheet.skipped])
    tables = [table for sheet in statement.sheets for table in headed_tables(sheet)]
    tables = tables or list(filter(None, map(bare_table, statement.sheets)))
    read = set()
    for table in tables:
        earlier = remembered.get(table.layout, Options())
        conventions = Conventions(statement.name, table, voice, currency, options, earlier, reading)
        if _Reader(table, conventions, voice, reading).read(skip_unreadable, advance):
            read.add(table.sheet.name)
            reading.layouts[table.layout] = conventions.options
    if not reading.transactions and not reading.skipped:
        raise Refusal("statement.no_rows", name=statement.name)
    for sheet in statement.sheets:
        if sheet.lines and sheet.name and sheet.name not in read:
            reading.remark("sheet_left_out", sheet=sheet.name)
    return reading


@dataclass
class _Reader:
    table: Table
    conventions: Conventions
    voice: Localizer
    reading: Reading
    seen: Counter[str] = field(default_factory=Counter)

    def read(self, skip_unreadable: bool, advance: Callable[[int], None]) -> bool:
        if (spelling := self.conventions.spelling()) is None:
            return False
        columns = spelling.columns
        found = list(self._rows(spelling, skip_unreadable, advance))
        reopen_refunded(found)
        rows = []
        for row in found:
            if reason := reason_to_skip(row):
                self.reading.skipped.append((row.line, reason))
            else:
                rows.append(row)

        wallet = any(row.direction == "neither" or (row.direction and row.status and row.clock) for row in rows)
        titles = plain(" ".join([*self.table.header, *(" ".join(line.cells) for line in self.table.titles[:5])]))
        hinted = has(titles, "rows.card") or has(titles, "rows.any_card")
        spending = self.conventions.directions(rows, columns, wallet=wallet, card=hinted)
        reversed_ = spending == "positive" and columns.named and any(row.value < 0 for row in rows)
        card = self.table.sheet.card or (not wallet and is_card(rows, seems=reversed_ or has(titles, "rows.card")))
        self.reading.transactions += [self._transaction(row, card=card, wallet=wallet) for row in rows]
        for at in columns.fees:
            if any(figure and any(figure.values.values()) for figure in map(read_figure, self.table.values(at))):
                self.reading.remark("fees", heading=cell(self.table.header, at))
        return True

    def _rows(self, spelling: Spelling, skip_unreadable: bool, advance: Callable[[int], None]) -> Iterator[Row]:
        # A day's grace, for a bank in a later time zone.
        latest = self.voice.now.date() + timedelta(days=1)
        for count, line in enumerate(self.table.lines, 1):
            try:
                row = spelling.read(line)
                if isinstance(row, Row):
                    _check_amount(row)
            except Unreadable as fault:
                if not skip_unreadable:
                    raise self._unreadable(line.number, fault) from None
                row = "unreadable"
            if isinstance(row, Row) and row.date <= latest:
                yield row
            elif row:
                self.reading.skipped.append((line.number, "future" if isinstance(row, Row) else row))
            if count % _REPORT_EVERY == 0:
                advance(_REPORT_EVERY)

    def _transaction(self, row: Row, *, card: bool, wallet: bool) -> Transaction:
        amount, note = checked_amount(abs(row.value), row.currency), _note(row)
        # Excel rounds long numbers when it saves a file again, so they cannot tell rows apart.
        usable = not row.clock and not re.fullmatch(r"\d{15,}|[\d.]+E\+\d+", row.reference, re.IGNORECASE)
        said = row.reference if self.table.sheet.source.startswith("ofx") and row.reference else plain(note)
        reference = row.reference.lstrip("0").lower() if usable else ""
        facts = (
            f"{self.table.layout}|{row.date}|{row.clock}|{amount}|{row.currency}|{said.replace(' ', '')}|{reference}"
        )
        kind = kind_of(row, card=card, wallet=wallet)
        facts += "|-" if row.direction == "out" else "|+"
        self.seen[facts] += 1
        return Transaction(
            line=row.line,
            source=self.table.layout,
            kind=kind,
            amount=amount,
            currency=row.currency,
            date=row.date,
            note=note[:MAX_NOTE].strip(),
            merchant=row.merchant[:MAX_NAME].strip(),
            category=row.category,
            identity=f"{facts}|{self.seen[facts]}",
        )

    def _unreadable(self, line: int, fault: Unreadable) -> Unclear:
        what = self.voice.say(f"statement.faults.{fault.what}", value=fault.value[:60])
        return self.conventions.question(
            "unreadable", "unreadable", {"skip": self.voice.say("statement.skip")}, line=line, fault=what
        )


def _note(row: Row) -> str:
    """Its merchant and its description, but only one where that holds the other."""
    merchant, description = plain(row.merchant), plain(row.description)
    if merchant in description:
        return row.description
    return row.merchant if description in merchant else f"{row.merchant} {row.description}"


def _check_amount(row: Row) -> None:
    try:
        checked_amount(abs(row.value), row.currency)
    except Refusal:
        raise Unreadable("precision", f"{row.value} {row.currency}") from None
