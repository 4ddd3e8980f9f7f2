"""The table in a PDF statement that has text: by its ruling, or else by where its words stand under its headings."""

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ....storage.cancellation import stop_if_abandoned
from ...core.refusals import Refusal
from .amounts import read_figure
from .archives import Locked
from .cells import lines_of, parsing
from .dates import read_date
from .statement import Sheet
from .tables import is_header
from .words import has, plain, plain_heading
from .years import with_year

MAX_PAGES = 200
MAX_UNPACKED_MEGABYTES = 30

_MONEY = re.compile(r".*\d[.,]\d\d(?!\d).{0,5}")
_UNSPACED_BREAK = re.compile(r"(?<=[\u3040-\u9fff])\n|\n(?=[\u3040-\u9fff])")


class _Phrase(NamedTuple):
    text: str
    left: float
    right: float


class _Printed(NamedTuple):
    phrases: list[_Phrase]
    follows: bool
    """It stands right under the line before it."""


def pdf_sheets(name: str, content: bytes, password: str) -> list[Sheet]:
    import pdfplumber

    for library in ("pypdf", "pdfminer"):  # They warn of every flaw that they read past.
        logging.getLogger(library).setLevel(logging.ERROR)
    with parsing(name):
        key = _checked(name, content, password)
    if key is None:
        raise Locked
    table, has_text = _Table(), False
    with parsing(name), pdfplumber.open(io.BytesIO(content), password=key) as document:
        for page in document.pages:
            stop_if_abandoned()
            has_text = has_text or bool(page.chars)
            _read_page(page, table)
            page.close()
    if not table.header:
        raise Refusal("statement.formats.pdf_without_table" if has_text else "statement.formats.scan", name=name)
    return [Sheet(lines_of(name, enumerate(table.with_sections(), 1)), printed=True)]


def unlocked_pdf(name: str, content: bytes, password: str) -> bytes:
    from pypdf import PdfReader, PdfWriter

    copy = io.BytesIO()
    with parsing(name):
        if (key := _checked(name, content, password)) is not None:
            PdfWriter(clone_from=PdfReader(io.BytesIO(content), password=key or None)).write(copy)
    if key is None:
        raise Locked
    return copy.getvalue()


def _checked(name: str, content: bytes, password: str) -> str | None:
    """The password that opens it, if any does. pdfminer unpacks without limit, so pypdf measures the file first."""
    from pypdf import PdfReader
    from pypdf.generic import IndirectObject, StreamObject

    reader = PdfReader(io.BytesIO(content))
    key = next((each for each in ("", password) if not reader.is_encrypted or reader.decrypt(each)), None)
    if key is None:
        return None
    if len(reader.pages) > MAX_PAGES:
        raise Refusal("statement.too_many_pages", name=name, limit=MAX_PAGES)
    size = 0
    for generation, numbers in list(reader.xref.items()):
        for number in list(numbers):
            found = reader.get_object(IndirectObject(number, generation, reader))
            if isinstance(found, StreamObject) and found.get("/Subtype") != "/Image":
                size += len(found.get_data())
            if size > MAX_UNPACKED_MEGABYTES * 2**20:
                raise Refusal("statement.unpacks_too_large", name=name, limit=MAX_UNPACKED_MEGABYTES)
    return key


def _read_page(page: Any, table: "_Table") -> None:
    """Ruled tables are taken cell by cell, in their place among the lines outside them."""
    words, top = page.extract_words(), 0.0
    for ruled in page.find_tables():
        rows = [[each or "" for each in row] for row in ruled.extract()]
        # With lines only between its columns, a table has many amounts in one cell.
        stacked = any(
            sum(bool(_MONEY.fullmatch(part)) for part in each.split("\n")) > 1 for row in rows for each in row
        )
        rows = [[_UNSPACED_BREAK.sub("", each).replace("\n", " ") for each in row] for row in rows]
        headed = any(map(is_header, rows))
        if not stacked and len(rows) > 1 and (headed or (table.ruled and len(rows[0]) == len(table.header))):
            for line in _lines([word for word in words if top <= word["top"] < ruled.bbox[1]]):
                table.add(line)
            table.add_ruled(rows)
            top = ruled.bbox[3]
    for line in _lines([word for word in words if word["top"] >= top]):
        table.add(line)


def _lines(words: list[dict[str, Any]]) -> Iterator[_Printed]:
    """Words with no more than a space between them are one phrase."""
    from pdfplumber.utils.clustering import cluster_objects

    bottom = None
    for line in cluster_objects(words, "top", 3):
        phrases: list[_Phrase] = []
        for word in sorted(line, key=lambda each: each["x0"]):
            if phrases and word["x0"] - phrases[-1].right < 0.7 * word["height"]:
                phrases[-1] = _Phrase(f"{phrases[-1].text} {word['text']}", phrases[-1].left, word["x1"])
            else:
                phrases.append(_Phrase(word["text"], word["x0"], word["x1"]))
        yield _Printed(phrases, bottom is not None and line[0]["top"] - bottom < 1.5 * line[0]["height"])
        bottom = line[0]["bottom"]


@dataclass
class _Table:
    rows: list[list[str]] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    ruled: bool = False
    _headings: list[_Phrase] = field(default_factory=list)
    _sections: dict[int, str] = field(default_factory=dict)
    """Titles such as "Deposits", by the row at which each begins."""
    _date: str = ""
    _open: bool = False
    """The last row is a transaction, which the next line may continue."""

    def add_ruled(self, rows: list[list[str]]) -> None:
        self.header = next(filter(is_header, rows), self.header)
        self.rows += rows
        self.ruled, self._headings = True, []

    def add(self, line: _Printed) -> None:
        texts = [each.text for each in line.phrases]
        if is_header(texts):
            self.header, self._headings, self.ruled, self._open = texts, line.phrases, False, False
            self.rows.append(texts)
            return
        cells = self._cells(line.phrases) if self._headings else texts
        dated = next((at for at, each in enumerate(self.header) if has(plain_heading(each), "headings.date")), 0)
        priced = any(_MONEY.fullmatch(each) and read_figure(each) for each in cells)
        if self._headings and read_date(with_year(cells[dated])):
            self._date, self._open = cells[dated], True
        elif self._headings and not cells[dated] and priced and not has(plain(" ".join(texts)), "rows.summary"):
            # Many banks print a day's date once, and a wrapped row's amount on its last line.
            if self._open and line.follows and not any(map(_MONEY.fullmatch, self.rows[-1][dated + 1 :])):
                self._continue(cells)
                return
            cells[dated], self._open = self._date, bool(self._date)
        elif self._headings and not cells[dated] and not priced and self._open and line.follows:
            self._continue(cells)
            return
        else:
            self._open = False
            if len(texts) == 1 and _is_section(texts[0]):
                self._sections[len(self.rows)] = texts[0]
        self.rows.append(cells)

    def with_sections(self) -> list[list[str]]:
        """Where money in and money out are listed under separate titles, the title is each row's type."""
        first = next(at for at, row in enumerate(self.rows) if is_header(row))
        if len({title for at, title in self._sections.items() if at >= first - 1}) < 2:
            return self.rows
        rows, title = [], ""
        for at, row in enumerate(self.rows):
            title = self._sections.get(at, title)
            rows.append(row if at < first else ["type" if is_header(row) else title, *row])
        return rows

    def _continue(self, cells: list[str]) -> None:
        self.rows[-1] = [f"{old} {new}".strip() for old, new in zip(self.rows[-1], cells, strict=True)]

    def _cells(self, phrases: list[_Phrase]) -> list[str]:
        """Each phrase goes under the heading that it overlaps most, or is nearest to."""
        cells = [""] * len(self._headings)
        for phrase in phrases:
            shared = [min(phrase.right, each.right) - max(phrase.left, each.left) for each in self._headings]
            at = shared.index(max(shared))
            cells[at] = f"{cells[at]} {phrase.text}".strip()
        return cells


def _is_section(text: str) -> bool:
    words = plain(text)
    names = ("headings.in", "headings.out", "rows.spent", "rows.payment", "headings.section")
    return len(words.split()) <= 6 and not re.search(r"\d", words) and any(has(words, name) for name in names)
