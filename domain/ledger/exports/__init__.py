"""The ledger in formats that other programs read."""

import io
import zipfile
from pathlib import PurePath
from typing import Literal

from ...core.unit_of_work import UnitOfWork
from ..entries import Entry, entries
from ..finding import within
from ..imports.attachments import pictures
from ..words import period_from
from .beancount import as_beancount
from .spreadsheets import as_csv, as_xlsx

Format = Literal["csv", "xlsx", "beancount", "pictures"]
EXTENSIONS: dict[Format, str] = {"csv": "csv", "xlsx": "xlsx", "beancount": "beancount", "pictures": "zip"}


def export_ledger(unit: UnitOfWork, format: Format, period: str = "") -> tuple[bytes, int]:
    """The file, and how many entries it holds. `period` is in the user's words."""
    where = [within(period_from(unit, period))] if period else []
    found = unit.find(Entry, *where, order=[entries.c.date, entries.c.id], limit=None)
    if format == "pictures":
        return _pictures(unit, {entry.id: entry for entry in found})
    write = {"csv": as_csv, "xlsx": as_xlsx, "beancount": as_beancount}[format]
    return write(found, unit.voice), len(found)


def _pictures(unit: UnitOfWork, found: dict[int, Entry]) -> tuple[bytes, int]:
    file, shown = io.BytesIO(), set()
    with zipfile.ZipFile(file, "w") as archive:
        for number, picture in pictures(unit):
            if number is not None and number in found:
                suffix = "".join(filter(str.isalnum, PurePath(picture.name).suffix))
                archive.writestr(f"{found[number].date}-{number}-{picture.id[:6]}.{suffix or 'jpg'}", picture.content)
                shown.add(number)
    return file.getvalue(), len(shown)
