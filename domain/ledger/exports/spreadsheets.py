"""CSV and XLSX. A note is the user's text, or a stranger's from a statement, and must never run as a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from babel.numbers import get_currency_precision

from ....language.wording import Localizer
from ..entries import Entry, category_name

_WIDTHS = {"date": 12, "kind": 10, "amount": 12, "currency": 9, "category": 14, "note": 40, "merchant": 20}
_WIDTHS |= {"tags": 14, "account": 14, "to_account": 14, "person": 12, "id": 7}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def as_csv(entries: Sequence[Entry], voice: Localizer) -> bytes:
    """Excel takes a CSV file for UTF-8 only if it has a byte order mark."""
    text = io.StringIO()
    # Quoted, so that an Excel that splits at semicolons does not start a cell in the middle of a note.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(_header(voice))
    writer.writerows([_defused(each) if isinstance(each, str) else each for each in _row(e, voice)] for e in entries)
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(entries: Sequence[Entry], voice: Localizer) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet(voice.say("exports.sheet"))
    sheet.freeze_panes = "A2"
    for number, width in enumerate(_WIDTHS.values(), 1):
        sheet.column_dimensions[get_column_letter(number)].width = width

    def text(value: str) -> Any:
        cell = WriteOnlyCell(sheet, _NOT_XML.sub(" ", value))
        cell.data_type = "s"
        return cell if value else None

    sheet.append(_header(voice))
    for entry in entries:
        day, kind, amount, *rest = [text(each) if isinstance(each, str) else each for each in _row(entry, voice)]
        money = WriteOnlyCell(sheet, amount)
        money.number_format = f"#,##0.{'0' * get_currency_precision(entry.currency)}".rstrip(".")
        sheet.append([day, kind, money, *rest])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _header(voice: Localizer) -> list[str]:
    return [voice.say(f"exports.columns.{name}") for name in _WIDTHS]


def _row(entry: Entry, voice: Localizer) -> list[Any]:
    worded = {
        "kind": voice.say(f"kinds.{entry.kind}"),
        # Only this says which way a loan went.
        "category": entry.heading(voice) if entry.loan else category_name(entry.category, voice),
        "tags": " ".join(entry.tags),
    }
    return [worded[name] if name in worded else getattr(entry, name) for name in _WIDTHS]


def _defused(text: str) -> str:
    text = re.sub(r"(?<=[;\t\r\n])(?=[ \"]*[=+@-])", "'", text)
    return f"'{text}" if unicodedata.normalize("NFKC", text).lstrip().startswith(("=", "+", "-", "@")) else text
