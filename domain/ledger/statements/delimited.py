"""Tables in text: CSV with any usual separator, and the HTML that some banks save as ".xls"."""

import csv
import io
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import islice

from ...core.refusals import Refusal
from .cells import is_transaction, lines_of
from .statement import MAX_COLUMNS, Sheet
from .tables import is_header

_SEPARATORS = ",;\t|"
_SAMPLE = 150


def delimited_sheet(name: str, text: str) -> Sheet:
    start = "".join(islice(io.StringIO(text[:200_000]), _SAMPLE))
    separator = max(_SEPARATORS, key=lambda each: _fit(name, start, each))
    return Sheet(lines_of(name, _rows(name, text, separator)))


def html_sheet(name: str, text: str) -> Sheet:
    parser = _Tables()
    try:
        parser.feed(text)
    except AssertionError:  # How the standard parser rejects a malformed declaration.
        raise Refusal("statement.damaged", name=name) from None
    if "</table" not in text.lower().rpartition("<table")[2]:
        raise Refusal("statement.cut_off", name=name)
    return Sheet(lines_of(name, enumerate(parser.rows, 1)))


def _fit(name: str, text: str, separator: str) -> tuple[bool, int, int]:
    rows = (next(csv.reader([line[:10_000]], delimiter=separator), []) for line in text.split("\n"))
    lines = lines_of(name, enumerate(rows))
    found = [line for line in lines if is_transaction(line.cells)]
    return any(is_header(line.cells) for line in lines), len(found), sum(len(line.cells) for line in found)


def _rows(name: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator != "\t":
        text = re.sub(rf'(^|[{separator}])\t+(?="[^"\n]*")', r"\1", text, flags=re.MULTILINE)
    reader, number = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            # A quotation mark that is never closed swallows the rows after it.
            inner = (line for cell in row if "\n" in cell for line in cell.split("\n")[1:])
            if any(is_transaction([part.strip('" \t') for part in line.split(separator)]) for line in inner):
                raise Refusal("statement.open_quote", name=name, line=number)
            yield number, row
            number = reader.line_num + 1
    except csv.Error:
        raise Refusal("statement.open_quote", name=name, line=number) from None
    if re.search(rf'[{separator}]"[^"\n]+\Z', text[-500:]) and text.rpartition("\n")[2].count('"') % 2:
        raise Refusal("statement.cut_off", name=name)


class _Tables(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self._cell: int | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.rows.append([])
            self._cell = None
        elif tag in ("td", "th") and self.rows:
            span = dict(attrs).get("colspan") or ""
            self._cell = len(self.rows[-1])
            self.rows[-1] += [""] * (min(int(span), MAX_COLUMNS) or 1 if re.fullmatch(r"\d{1,4}", span) else 1)
        elif tag == "br":
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th"):
            self._cell = None

    def handle_data(self, data: str) -> None:
        if self._cell is not None:
            self.rows[-1][self._cell] += data
