"""Excel workbooks, new and old. Their libraries are imported only when one is read."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from decimal import Decimal
from math import isfinite
from typing import Any

from ...core.refusals import Refusal
from .cells import lines_of, parsing
from .statement import MAX_COLUMNS, Number, Sheet

MAX_UNPACKED_MEGABYTES = 300


def xlsx_sheets(name: str, content: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    with parsing(name):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
        # Python's zipfile reads no more of a member than its declared size.
        if sum(member.file_size for member in members) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise Refusal("statement.unpacks_too_large", name=name, limit=MAX_UNPACKED_MEGABYTES)
        with closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)) as book:
            return [_xlsx_sheet(name, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]


def xls_sheets(name: str, content: bytes) -> list[Sheet]:
    import xlrd

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode) if cell.value >= 1 else ""
        return "#ERROR" if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def rows(sheet: Any) -> Iterator[list[str]]:
        return ([_text(value(cell)) for cell in row] for row in sheet.get_rows())

    with parsing(name):
        book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO(), ragged_rows=True)
        shown = [sheet for sheet in book.sheets() if not sheet.visibility]
        return [Sheet(lines_of(name, enumerate(rows(sheet), 1)), sheet.name) for sheet in shown]


def _xlsx_sheet(name: str, sheet: Any) -> Sheet:
    sheet.reset_dimensions()  # Many programs write wrong ones, which would cut the sheet short.
    rows = (map(_text, row[:MAX_COLUMNS]) for row in sheet.iter_rows(values_only=True))
    return Sheet(lines_of(name, enumerate(rows, 1)), sheet.title)


def _text(value: Any) -> str:
    if isinstance(value, date):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value):
        # Excel keeps 15 digits, and a formula can leave noise in the last few.
        return Number(f"{Decimal(f'{round(value, 8):.15g}'):f}")
    return "" if value is None else str(value)
