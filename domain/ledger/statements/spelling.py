"""How one table spells its dates and amounts, and reading its rows accordingly."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from .amounts import Figure, is_blank, read_figure, value_of
from .columns import Columns
from .dates import Spelled, read_date
from .rows import Direction, Row
from .signs import direction_of
from .statement import DateOrder, DecimalMark, Line, Reason
from .tables import Table, cell
from .words import currency_named, has, plain
from .years import dated

_SPLIT_NUMBER = re.compile(r"\d{3}(\.\d+)?|\d\d?")


class Unreadable(Exception):
    """A row that is meant as a transaction but cannot be read as one."""

    def __init__(self, what: str, value: str) -> None:
        self.what, self.value = what, value


def date_in(line: Line, columns: Columns) -> Spelled | None:
    """A row that lacks its own date, as a fee can, goes by its other one."""
    written = next((text for at in columns.dates if not is_blank(text := cell(line.cells, at))), "")
    return read_date(written, loosely=True)


@dataclass(frozen=True)
class Spelling:
    table: Table
    columns: Columns
    order: DateOrder
    mark: DecimalMark
    currency: str
    """For a row that names none."""
    until: date
    """The latest day that a date with no year can mean."""

    def read(self, line: Line) -> Row | Reason | None:
        """None for a line that is no transaction, such as a total or a footnote."""
        cells, columns = line.cells, self.columns
        spelled = date_in(line, columns)
        if spelled is None:
            return self._undated(line)
        if self.order not in spelled.days:
            raise Unreadable("date", cell(cells, columns.date))
        if not (money := self._money(line) or self._fee_alone(line)):
            return "no_amount"
        figure, value, direction = money
        merchant, description = self._text(cells, "merchant", first=True), self._text(cells, "description")
        for at in columns.directions:
            direction = direction or direction_of(cell(cells, at))
        direction = direction or figure.side
        return Row(
            line=line.number,
            date=dated(spelled.days[self.order], self.until),
            clock=spelled.clock,
            value=value,
            currency=self._currency(figure.unit, cell(cells, columns.currency)),
            direction="out" if figure.refunded and direction == "neither" else direction,
            plus=figure.plus,
            balance=None if columns.balance is None else value_of(cell(cells, columns.balance), self.mark),
            merchant=merchant,
            description=description or ("" if merchant else self._text(cells, "type")),
            category=self._text(cells, "category", first=True),
            reference=self._text(cells, "reference", first=True),
            words=plain(f"{self._text(cells, 'type')} {description} {merchant}"),
            status=plain(self._text(cells, "status")),
            cells=cells,
        )

    def _undated(self, line: Line) -> Reason | None:
        cells, written = line.cells, cell(line.cells, self.columns.date)
        if not any(read_figure(cell(cells, at)) for at in self.columns.money):
            if any(read_date(each) for each in cells) and len(cells) > self.table.width:
                raise Unreadable("columns", "")
            return None
        if has(plain(written), "statuses.pending") or has(plain(self._text(cells, "status")), "statuses.pending"):
            return "pending"
        words = plain(" ".join(each for each in cells if not read_figure(each)))
        if not re.match(r"\d", written) and (
            has(words, "rows.summary") or (not words and line is self.table.lines[-1])
        ):
            return None
        raise Unreadable("date", written)

    def _money(self, line: Line) -> tuple[Figure, Decimal, Direction] | None:
        cells, columns = line.cells, self.columns
        found = []
        for at in columns.money:
            if is_blank(written := cell(cells, at)):
                continue
            figure = read_figure(written)
            if figure is None or self.mark not in figure.values:
                raise Unreadable("amount", written)
            # An amount whose comma was not quoted has become two cells.
            spilled = self.table.header and len(cells) > len(self.table.header)
            if spilled and re.fullmatch(r"\D*\d+", written) and _SPLIT_NUMBER.fullmatch(cell(cells, at + 1)):
                raise Unreadable("columns", "")
            if value := figure.values[self.mark]:
                found.append((at, figure, value))
        if not found:
            return None
        at, figure, value = found[0]
        if len(found) > 1:
            raise Unreadable("both", " / ".join(cell(cells, each) for each in columns.money))
        if at == columns.amount:
            return figure, value, ""
        if not columns.named:
            return figure, -abs(value) if at == columns.out else abs(value), ""
        return figure, value, "out" if at == columns.out else "in"

    def _fee_alone(self, line: Line) -> tuple[Figure, Decimal, Direction] | None:
        """A plan's monthly charge can be a row with a fee and no amount."""
        figures = filter(None, (read_figure(cell(line.cells, at)) for at in self.columns.fees))
        return next(((each, Decimal(0), "out") for each in figures if each.values.get(self.mark)), None)

    def _currency(self, unit: str, written: str) -> str:
        named = self.currency if is_blank(written) else currency_named(written.upper(), self.currency)
        if named is None:
            raise Unreadable("currency", written)
        beside = currency_named(unit, named) or named
        if beside != named and not is_blank(written) and not unit.isalpha():
            raise Unreadable("two_currencies", f"{unit} / {written}")
        return beside

    def _text(self, cells: list[str], role: str, *, first: bool = False) -> str:
        texts = [text for at in self.columns.texts[role] if not is_blank(text := cell(cells, at))]
        return " ".join(texts[:1] if first else dict.fromkeys(texts))
