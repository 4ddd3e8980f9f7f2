"""Reading a statement's rows into transactions, and accounting for each row that gives none."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal

from ....language.wording import Localizer
from ....storage.cancellation import stop_if_abandoned
from ...core.refusals import Refusal, Unclear
from ..entries import checked_amount
from .amounts import read_figure, value_of
from .checks import balance_breaks, closing_balance, missed_totals
from .conventions import Conventions
from .fees import Fees, written_fees
from .kinds import reason_to_skip, reopen_refunded, settle_kinds
from .roles import Roles, find_roles
from .row_types import RowTypes
from .rows import Row
from .shares import Share, share_of
from .spelling import Spelling, Unreadable
from .statement import Options, Part, Reading, Statement, Transaction
from .tables import Table, bare_table, cell, headed_tables, last_digits
from .transactions import Transactions
from .transfers import bill_exchanged, join_sides
from .words import has, plain

_REPORT_EVERY = 2000
_JOURNAL_ACCOUNT = re.compile(r"(assets|liabilities|expenses|income):\S", re.IGNORECASE)


def read_statement(
    statement: Statement,
    voice: Localizer,
    currency: str,
    options: Options,
    *,
    remembered: Mapping[str, Options],
    name: str = "",
    skip_unreadable: bool = False,
    allow_unbalanced: bool = False,
    advance: Callable[[int], None] = lambda rows: None,
) -> Reading:
    """`currency` and `name` are the user's, `remembered` holds earlier options by layout, and `advance` counts rows."""
    reading = Reading(skipped=[each for sheet in statement.sheets for each in sheet.skipped])
    tables = [table for sheet in statement.sheets for table in headed_tables(sheet)]
    tables = tables or list(filter(None, map(bare_table, statement.sheets)))
    read = set()
    for table in tables:
        if _is_journal(table):
            raise Refusal("statement.journal", name=statement.name)
        earlier = remembered.get(table.layout, Options())
        conventions = Conventions(statement.name, table, voice, currency, options, earlier, reading)
        if spelling := conventions.spelling():
            member = conventions.member(spelling.columns, name) if spelling.columns.members else None
            roles = find_roles(table, spelling.columns)
            _Reader(spelling, roles, conventions, member, skip_unreadable, allow_unbalanced).read(advance)
            read.add(table.sheet.name)
            reading.layouts[table.layout] = conventions.to_remember
    if not reading.transactions and not reading.skipped:
        raise Refusal("statement.no_rows", name=statement.name)
    join_sides(reading)
    for sheet in statement.sheets:
        if sheet.lines and sheet.name and sheet.name not in read:
            reading.remark("sheet_left_out", sheet=sheet.name)
    return reading


@dataclass
class _Reader:
    spelling: Spelling
    roles: Roles
    conventions: Conventions
    member: int | None
    skip_unreadable: bool
    allow_unbalanced: bool
    shares: dict[int, Share] = field(default_factory=dict)
    """By line."""

    def read(self, advance: Callable[[int], None]) -> None:
        reading, found = self.conventions.reading, list(self._rows(advance))
        reopen_refunded(found)
        for row in found if not self.roles.own_export else ():
            row.skip = row.skip or reason_to_skip(row)
        if self.member is None:
            self._settle(_kept(found))
        rows = _kept(found)
        fees = Fees(self.spelling, rows)
        maker = Transactions(self.spelling, self.roles, rows, fees)
        earlier = len(reading.transactions)
        for row in rows:
            share = self.shares.get(row.line)
            made: list[Transaction] = list(maker.of_shared(row, share) if share else maker.of(row))
            reading.transactions += made
            reading.extra += len(made) - 1
        reading.skipped.extend((row.line, row.skip) for row in found if row.skip)

        def moved(row: Row) -> Decimal:
            return row.moved - (0 if fees.included else fees.cost(row))

        if self.member is None:
            self._check(found, moved)
        if guessed := [line for line, share in self.shares.items() if share.estimated]:
            reading.remark("equal_payers", count=len(guessed), line=guessed[0])
        table, accounts = self.spelling.table, {self.roles.account_of(row) for row in rows} - {""}
        closing = table.sheet.closing or closing_balance(rows, moved)
        reading.parts.append(Part(table.layout, reading.transactions[earlier:], accounts, last_digits(table), closing))

    def _settle(self, rows: list[Row]) -> None:
        """Which way each row's money went, and what kind of entry it is."""
        table, columns = self.spelling.table, self.spelling.columns
        wallet = any(
            row.direction == "neither" or (row.direction and row.status and row.clock and row.value) for row in rows
        )
        types = RowTypes(self.roles, self.conventions, has_status=bool(columns.texts["status"]))
        types.follow(rows)
        rows = _kept(rows)
        titles = plain(" ".join([*table.header, *(" ".join(line.cells) for line in table.titles[:5])]))
        hinted = has(titles, "rows.card") or has(titles, "rows.any_card")
        spending = self.conventions.directions(rows, columns, wallet=wallet, card=hinted)
        types.follow_refunded(rows)
        reversed_ = spending == "positive" and columns.named and any(row.value < 0 for row in rows)
        seems_card = reversed_ or has(titles, "rows.card")
        settle_kinds(rows, self.roles, card=table.sheet.card, seems_card=seems_card, wallet=wallet)
        bill_exchanged(rows)

    def _check(self, found: list[Row], moved: Callable[[Row], Decimal]) -> None:
        """Files are often filtered, so a difference is only told. In a PDF it may be a misreading, and is asked."""
        reading, voice, table = self.conventions.reading, self.conventions.voice, self.spelling.table
        rows, faults = _kept(found), []
        if breaks := balance_breaks(found, self.roles, moved):
            faults.append(voice.say("statement.balance_breaks", count=len(breaks), line=breaks[0]))
        for totals in missed_totals(rows, self.spelling):
            stated, read = (voice.money(each, rows[0].currency) for each in totals)
            faults.append(voice.say("statement.total_differs", stated=stated, read=read))
        faults += [voice.say("statement.closing_differs", gap=voice.money(*gap)) for gap in table.sheet.gaps[:3]]
        if faults and table.sheet.printed and not self.allow_unbalanced:
            labels = {"import": voice.say("statement.import_anyway")}
            raise self.conventions.question("unbalanced", "unbalanced", labels, fault=faults[0])
        for fault in faults:
            reading.remark("check", fault=fault)
        if not any(row.kind == "refund" for row in rows) and (lines := self._said_to_be_refunded(rows)):
            reading.remark("refund_not_listed", count=len(lines), line=lines[0])

    def _said_to_be_refunded(self, rows: list[Row]) -> list[int]:
        """By a status, a column of refunds, or a remark beside the amount."""
        spelling = self.spelling
        columns = [at for at, each in enumerate(spelling.table.headings) if has(each, "headings.refunded")]

        def says_so(row: Row) -> bool:
            figure = read_figure(cell(row.cells, spelling.columns.amount))
            in_column = any(value_of(cell(row.cells, at), spelling.mark) for at in columns)
            return in_column or bool(figure and figure.refunded) or has(row.status, "rows.refund")

        return [row.line for row in rows if row.kind == "expense" and says_so(row)]

    def _rows(self, advance: Callable[[int], None]) -> Iterator[Row]:
        # A day's grace, for a bank in a later time zone.
        latest = self.conventions.voice.now.date() + timedelta(days=1)
        for count, line in enumerate(self.spelling.table.lines, 1):
            stop_if_abandoned()
            try:
                row = self.spelling.read(line)
                if isinstance(row, Row):
                    self._read_amounts(row)
            except Unreadable as fault:
                if not self.skip_unreadable:
                    raise self._unreadable(line.number, fault) from None
                row = "unreadable"
            if isinstance(row, Row) and row.date <= latest:
                yield row
            elif row:
                self.conventions.reading.skipped.append((line.number, "future" if isinstance(row, Row) else row))
            if count % _REPORT_EVERY == 0:
                advance(_REPORT_EVERY)

    def _read_amounts(self, row: Row) -> None:
        amounts = [(row.value, row.currency), *(fee[:2] for fee in written_fees(self.spelling, row))]
        if self.member is not None:
            self.shares[row.line] = share = share_of(row, self.spelling, self.member)
            row.skip = None if share.spent or share.loans else "not_shared"
        for value, currency in (each for each in amounts if each[0]):
            try:
                checked_amount(abs(value), currency)
            except Refusal:
                raise Unreadable("precision", f"{value} {currency}") from None

    def _unreadable(self, line: int, fault: Unreadable) -> Unclear:
        voice = self.conventions.voice
        what = voice.say(f"statement.faults.{fault.what}", value=fault.value[:60])
        return self.conventions.question(
            "unreadable", "unreadable", {"skip": voice.say("statement.skip")}, line=line, fault=what
        )


def _kept(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row.skip]


def _is_journal(table: Table) -> bool:
    """Double-entry books list each payment twice in one column of accounts, once under what it was spent on."""
    for at in range(table.width):
        roots = {found[1].lower() for found in map(_JOURNAL_ACCOUNT.match, table.values(at)) if found}
        if roots & {"assets", "liabilities"} and roots & {"expenses", "income"}:
            return not table.sheet.signed
    return False
