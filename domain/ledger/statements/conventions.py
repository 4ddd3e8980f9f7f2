"""What a table leaves open is settled by its own values first, then by the user's habits, and then by a question."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

from babel.numbers import get_currency_precision

from ....language.reader.reading import Choice
from ....language.wording import Localizer
from ...core.refusals import Unclear
from ...people.users import checked_currency
from ..entries import Kind
from .amounts import decimal_mark, read_figure, reads_two_ways
from .columns import Columns, WhichColumn, described, find_columns
from .dates import possible_orders, usual_orders
from .rows import Row
from .signs import follow_marks, follow_signs, follow_unsigned, is_reversed, spending_sign
from .spelling import Spelling, date_in
from .statement import DateOrder, DecimalMark, Options, Reading, Spending
from .tables import Table, cell
from .words import currency_named, has, plain
from .years import last_day

_DAY_FIRST_CURRENCIES = {"EUR", "GBP", "CHF", "AUD", "NZD", "INR", "HKD", "SGD", "MYR", "BRL", "MXN", "DKK", "NOK"}


@dataclass
class Conventions:
    name: str
    table: Table
    voice: Localizer
    own_currency: str
    options: Options
    earlier: Options
    """A remembered order or decimal mark yields to a file that shows another."""
    reading: Reading

    def spelling(self) -> Spelling | None:
        """None if the table has no column of dates or none of money."""
        if (columns := self._columns()) is None:
            return None
        currency = self._currency(columns)
        order, mark = self._order(columns, currency), self._mark(columns, currency)
        until = last_day(self.table.titles) if self.table.yearless else None
        if self.table.yearless and not until:
            self.reading.remark("no_year")
        return Spelling(self.table, columns, order, mark, currency, until or self.voice.now.date())

    def answer(self, value: str) -> str | None:
        """What the user has said that this word of the file means, now or for an earlier file."""
        key = _key(value)
        if key in self._answers and key not in _parsed(self.options.kinds):
            self.reading.remark("remembered", options=f"{key}={self._answers[key]}")
        return self._answers.get(key)

    def which_kind(self, value: str, rows: list[Row]) -> Unclear:
        """Each choice carries the answers so far, since an answer replaces its option."""
        given = _parsed(self.options.kinds)
        labels = {
            _written(given | {_key(value): kind}): self.voice.say(f"statement.answers.{kind}")
            for kind in (*get_args(Kind), "skip")
        }
        facts = {"value": value[:60], "count": len(rows), "line": rows[0].line, "example": self._example(rows[0])}
        return self.question("which_kind" if value else "no_kind", "kinds", labels, **facts)

    def member(self, columns: Columns, name: str) -> int:
        """Which column of a list of shared bills is the user's."""
        names = {at: plain(cell(self.table.header, at)) for at in columns.members}
        chosen = self._option("member")
        wanted = plain(chosen or name)
        found = [at for at, each in names.items() if wanted in (each, str(at + 1))]
        found = found or [at for at, each in names.items() if each.split()[:1] == [wanted]]
        if len(found) != 1:
            labels = {each: each for each in (cell(self.table.header, at) for at in columns.members)}
            raise self.question("which_member", "member", labels)
        if not chosen:
            self.reading.remark("member", member=cell(self.table.header, found[0]))
        return found[0]

    @property
    def to_remember(self) -> Options:
        kinds = _written(self._answers) if self.options.kinds else None
        return self.options.model_copy(update={"kinds": kinds})

    @cached_property
    def _answers(self) -> dict[str, str]:
        return _parsed(self.earlier.kinds) | _parsed(self.options.kinds)

    def directions(self, rows: list[Row], columns: Columns, *, wallet: bool, card: bool) -> Spending | None:
        """Returns the sign of spending, where it went by signs."""
        follow_marks(rows)
        open_ = [row for row in rows if not row.direction]
        if not open_:
            return None
        marks = {row.direction for row in rows if row.value}
        unsigned = all(row.value > 0 for row in open_) and not self.table.sheet.signed
        spending = self._option("spending")
        if unsigned and len(marks) > 2 and wallet:
            for row in open_:
                row.direction = "neither"
            return None
        if not spending and unsigned and marks in ({"", "in"}, {"", "out"}):
            # Only the exceptions are marked "CR", or only the spending "DR".
            spending = "negative" if "out" in marks else "positive"
        elif not spending and self.table.sheet.signed and not (self.table.sheet.card and is_reversed(open_)):
            spending = "negative"
        elif not spending:
            if follow_unsigned(open_):
                return None
            spending = spending_sign(open_, card=card)
            if spending is None:
                raise self._which_sign(open_)
            if spending == "positive":
                self.reading.remark("positive")
            if not columns.named:
                self.reading.remark("two_columns", number=columns.money[spending == "positive"] + 1)
        follow_signs(open_, spending, unsigned=unsigned)
        return spending

    def question(self, key: str, slot: str, labels: Mapping[str, str], **values: object) -> Unclear:
        choices = [Choice(label=label, value=value) for value, label in labels.items()]
        return Unclear(f"statement.{key}", slot=slot, choices=choices, name=self.name, **values)

    def _option(self, name: str) -> Any:
        """As given now, or else as remembered."""
        if name in self.earlier.given and name not in self.options.given:
            self.reading.remark("remembered", options=f"{name}={self.earlier.given[name]}")
        return (self.earlier.given | self.options.given).get(name)

    def _columns(self) -> Columns | None:
        try:
            return find_columns(self.table, *map(self._option, ("date_column", "amount_column", "note_column")))
        except WhichColumn as which:
            labels = {
                str(at + 1): self.voice.say("statement.column", **described(self.table, at)) for at in which.columns
            }
            raise self.question("which_column", "amount_column", labels) from None

    def _currency(self, columns: Columns) -> str:
        """The one that the money's heading or a title names, for rows that name none themselves."""
        if chosen := self._option("currency"):
            return checked_currency(chosen)
        heading = cell(self.table.header, columns.money[0])
        places = re.findall(r"[(（\[]\s*(.+?)\s*[)）\]]", heading) + re.findall(
            r"(?<![A-Za-z])[A-Za-z]{3}$|[€£$¥]", heading
        )
        places += re.findall(r"^\w{2,3}[币幣元]", heading)
        for line in self.table.titles:
            words = plain(text := " ".join(line.cells))
            if has(f"{words} {words.replace(' ', '')}", "headings.currency"):
                places += re.findall(r"\b[A-Z]{3}\b|\w+[币幣元]", text)
            places += re.findall(r"(?<=\d\.\d\d)元", text)
        named = (currency_named(each, self.own_currency) or currency_named(each.upper(), "") for each in places)
        if found := next(filter(None, named), None):
            return found
        figures = (read_figure(each) for at in columns.money for each in self.table.values(at))
        if columns.currency is None and not any(each and each.unit for each in figures):
            self.reading.remark("own_currency", currency=self.own_currency)
        return self.own_currency

    def _order(self, columns: Columns, currency: str) -> DateOrder:
        if self.options.date_order:
            return self.options.date_order
        dates = list(filter(None, (date_in(line, columns) for line in self.table.lines)))
        dates = list({tuple(each.days.items()): each for each in dates}.values())
        # Another column of dates may show the order that this one leaves open.
        others = [date_in(line, Columns(at, [at])) for at in columns.dates[1:] for line in self.table.sample]
        today = self.voice.now.date()
        shown = possible_orders([*dates, *filter(None, others)], today)
        orders: list[DateOrder] = possible_orders(dates, today)
        orders = [each for each in orders if each in shown] or orders
        usual = usual_orders(self.voice.region)
        if all(len({each.days.get(order) for order in orders}) == 1 for each in dates):
            if len(orders) == 1 and orders[0] != usual[0] and not dates[0].dotted:
                # The next month's file may leave it open.
                self.options = self.options.model_copy(update={"date_order": orders[0]})
            return orders[0]
        if self.earlier.date_order in orders:
            return self._option("date_order")
        if columns.currency is not None:
            currency = self.table.values(columns.currency)[0].upper()
        elif figure := read_figure(self.table.values(columns.money[0])[0]):
            currency = currency_named(figure.unit, currency) or currency
        abroad = currency != self.own_currency and currency in _DAY_FIRST_CURRENCIES and "dmy" in orders
        order = "dmy" if abroad else min(orders, key=usual.index)
        why = "by_currency" if abroad else "by_region"
        self.reading.remark(why, order=self.voice.say(f"statement.orders.{order}"), currency=currency)
        return order

    def _mark(self, columns: Columns, currency: str) -> DecimalMark:
        if self.options.decimal:
            return self.options.decimal
        cells = [cell(line.cells, at) for line in self.table.lines for at in columns.money]
        balances = [] if columns.balance is None else self.table.values(columns.balance)
        if mark := decimal_mark(cells) or decimal_mark([*cells, *balances]) or self._option("decimal"):
            return mark
        example = next(each for each in cells if reads_two_ways(read_figure(each)))
        if self.table.sheet.source.startswith("ofx"):  # It has no thousands marks.
            return "comma" if "," in example else "point"
        if get_currency_precision(currency) == 0:
            return "point" if "," in example else "comma"
        figure = read_figure(example)
        assert figure
        labels = {mark: f"{abs(value).normalize():f}" for mark, value in figure.values.items()}
        raise self.question("which_decimal", "decimal", labels, value=example)

    def _which_sign(self, rows: list[Row]) -> Unclear:
        row = next(each for each in rows if each.value > 0)
        labels = {
            "positive": self.voice.say("statement.is_spending"),
            "negative": self.voice.say("statement.is_income"),
        }
        return self.question("which_sign", "spending", labels, line=row.line, example=self._example(row))

    def _example(self, row: Row) -> str:
        return f"{row.merchant or row.description} {self.voice.money(row.value, row.currency)}".strip()[-100:]


def _key(value: str) -> str:
    return plain(value)[:60].strip()


def _parsed(kinds: str | None) -> dict[str, str]:
    pairs = (each.partition("=") for each in (kinds or "").split(",") if each)
    return {_key(value): kind.strip() for value, _, kind in pairs}


def _written(answers: Mapping[str, str]) -> str:
    return ",".join(f"{value}={kind}" for value, kind in answers.items())
