"""Finding the tables in a sheet, among its titles and totals."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

from .amounts import read_figure
from .cells import is_transaction
from .dates import read_date
from .statement import Line, Sheet
from .words import has, is_just, plain, plain_heading
from .years import with_years

_SAMPLE = 300
_LABELLED_NUMBER = re.compile(r"([^\d]{2,30}?)(\d[\d*xX•-]{3,40}(?: \d{1,4}(?![\d/.-]))*)")
_MONEY = ("headings.amount", "headings.out", "headings.in")


@dataclass
class Table:
    sheet: Sheet
    header: list[str]
    """Empty if it has none."""
    titles: list[Line]
    lines: list[Line] = field(default_factory=list)
    yearless: bool = False

    @cached_property
    def sample(self) -> list[Line]:
        """Rows from all through the table that look like transactions, or any rows if none does."""
        spread = self.lines[:: len(self.lines) // _SAMPLE + 1]
        return [line for line in spread if is_transaction(line.cells)] or spread

    @cached_property
    def width(self) -> int:
        return max([len(self.header), *(len(line.cells) for line in self.sample)])

    @cached_property
    def headings(self) -> list[str]:
        return [plain_heading(cell(self.header, at)) for at in range(self.width)]

    @cached_property
    def layout(self) -> str:
        """What files of the same kind from the same bank have in common."""
        if self.header:
            shape = sorted(heading.replace(" ", "") for heading in self.headings if heading)
        else:
            dated = (at for at in range(self.width) if any(map(read_date, self.values(at))))
            numeric = (at for at in range(self.width) if any(map(read_figure, self.values(at))))
            shape = [f"date {next(dated, None)}", f"number {next(numeric, None)}"]
        return sha256(f"{self.sheet.source}{shape}".encode()).hexdigest()[:16]

    def values(self, column: int) -> list[str]:
        """A column's sampled cells."""
        return [cell(line.cells, column) for line in self.sample]


def cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def last_digits(table: Table) -> str:
    """Of the card or account, where the format, a title or a column of its own gives one number."""
    numbers = [table.sheet.source]
    for line in table.titles:
        for label in _LABELLED_NUMBER.finditer(" ".join(line.cells)):
            numbers += [label[2]] if has(plain(label[1]), "accounts.own_number") else []
    for at, heading in enumerate(table.headings):
        if is_just(heading, "accounts.own_number") and len(values := set(table.values(at)) - {""}) == 1:
            numbers += values
    found = (re.search(r"(\d{4})\D*$", re.sub(r"(?<=\d)[ .-](?=\d)", "", each)) for each in numbers)
    return next((each[1] for each in found if each), "")


def is_header(cells: list[str]) -> bool:
    if len(cells) < 2 or any(read_date(each) or read_figure(each) for each in cells):
        return False
    headings = [plain_heading(each) for each in cells if len(each) <= 60 and sum(map(str.isdigit, each)) < 3]
    dated = [each for each in headings if has(each, "headings.date")]
    return bool(dated) and any(has(each, name) for each in headings if each != dated[0] for name in _MONEY)


def headed_tables(sheet: Sheet) -> list[Table]:
    """A header that is only repeated, as on each printed page, continues its table."""
    tables: list[Table] = []
    titles: list[Line] = []
    for line in sheet.lines:
        if not is_header(line.cells):
            (tables[-1].lines if tables else titles).append(line)
        elif not tables or line.cells != tables[-1].header:
            tables.append(Table(sheet, line.cells, titles))
    for table in tables:
        table.lines, table.yearless = with_years(table.header, table.lines)
    return [table for table in tables if table.lines]


def bare_table(sheet: Sheet) -> Table | None:
    """The table of a sheet that has no header, or one in unknown words."""
    found = [line for line in sheet.lines[:_SAMPLE] if is_transaction(line.cells)]
    if not found:
        return None
    dated = Counter(at for line in found for at, each in enumerate(line.cells) if read_date(each)).most_common(1)[0][0]
    narrowest = min(len(line.cells) for line in found)

    def is_row(line: Line) -> bool:
        """A first row whose date or amount is damaged must not pass for a title."""
        date = cell(line.cells, dated)
        return len(line.cells) >= narrowest and bool(read_date(date) or any(map(read_figure, line.cells)))

    first = next(at for at, line in enumerate(sheet.lines) if is_row(line))
    above = sheet.lines[first - 1].cells if first else []
    header = above if len(above) >= narrowest else []
    return Table(sheet, header, sheet.lines[: first - bool(header)], sheet.lines[first:])
