"""From a file's bytes to sheets of text cells, whatever its format."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from ....charsets import decoded
from ...core.refusals import Refusal, Unclear
from .archives import Locked, members_of, package_of
from .bank_formats import camt_sheets, mt940_sheets
from .delimited import delimited_sheet, html_sheet
from .exchange import ofx_sheets, qif_sheets
from .pdfs import pdf_sheets, unlocked_pdf
from .row_types import meaning_of
from .statement import MAX_ROWS, Sheet, Statement
from .workbooks import xls_sheets, xlsx_sheets

MAX_MEGABYTES = 50
MAX_PARSED_MEGABYTES = 20
"""For CAMT, MT940 and PDF, whose parsers take many times a file's size."""

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHERS = {
    b"Rar!\x1a\x07": "rar",
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"\x1f\x8b\x08": "gzip",
    b"SQLite format 3\0": "database",
    b"{\\rtf": "document",
    b"PK\x05\x06": "empty_zip",
}


def open_statement(name: str, content: bytes) -> Statement:
    """One that needs a password is kept as it is, for `unlocked`."""
    try:
        return _opened(name, content, "")
    except Locked:
        return Statement(name, [], locked=content)


def unlocked(statement: Statement, password: str) -> Statement:
    if not statement.locked:
        return statement
    try:
        return _opened(statement.name, statement.locked, password)
    except Locked:
        key = "statement.wrong_password" if password else "statement.password"
        raise Unclear(key, slot="password", name=statement.name) from None


def without_password(name: str, content: bytes, password: str) -> bytes | None:
    """A copy of a locked ZIP or PDF file that needs none. None if the password is wrong, or none was needed."""
    if not content.startswith((_ZIP, b"%PDF")) or not open_statement(name, content).locked:
        return None
    try:
        return _unlocked_copy(name, content, password)
    except Locked:
        return None


def _unlocked_copy(name: str, content: bytes, password: str) -> bytes:
    if content.startswith(b"%PDF"):
        return unlocked_pdf(name, content, password)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for path, member in members_of(name, content, password, MAX_MEGABYTES):
            plain = unlocked_pdf(name, member, password) if member.startswith(b"%PDF") else member
            archive.writestr(zipfile.ZipInfo(path), plain, zipfile.ZIP_DEFLATED)
    return copy.getvalue()


def _opened(name: str, content: bytes, password: str) -> Statement:
    _check_size(name, content, MAX_MEGABYTES)
    is_archive = content.startswith(_ZIP) and not package_of(name, content)
    sheets = _unpacked(name, content, password) if is_archive else _sheets(name, content, password)
    _check_rows(name, sheets)
    by_type = any(meaning_of(sheet.name) in ("expense", "income") for sheet in sheets)
    for sheet in sheets:
        sheet.names_type = by_type
    return Statement(name, sheets)


def _unpacked(name: str, content: bytes, password: str) -> list[Sheet]:
    sheets = []
    for path, member in members_of(name, content, password, MAX_MEGABYTES):
        inner = PurePosixPath(path)
        for sheet in _sheets(f"{name}/{inner.name}", member, password):
            sheet.name = sheet.name or inner.stem
            sheets.append(sheet)
        _check_rows(name, sheets)
    return sheets


def _sheets(name: str, content: bytes, password: str) -> list[Sheet]:
    if content.startswith(_ZIP):
        if (package := package_of(name, content)) != "workbook":
            raise _is_a(name, package or "inner_zip")
        return xlsx_sheets(name, content)
    if content.startswith(_OLE):
        for stream, what in (("EncryptedPackage", "locked_workbook"), ("WordDocument", "document")):
            if stream.encode("utf-16-le") in content:
                raise _is_a(name, what)
        return xls_sheets(name, content)
    if content.startswith(b"%PDF"):
        _check_size(name, content, MAX_PARSED_MEGABYTES)
        return pdf_sheets(name, content, password)
    if what := next((what for start, what in _OTHERS.items() if content.startswith(start)), None):
        raise _is_a(name, what)
    if (text := decoded(content)) is None:
        raise Refusal("statement.unknown_format", name=name)
    return _text_sheets(name, content, text.replace("\r\n", "\n").replace("\r", "\n"))


def _text_sheets(name: str, content: bytes, text: str) -> list[Sheet]:
    head = text[:5000].lower()
    if "<ofx>" in head or "ofxheader" in head:
        return ofx_sheets(name, text)
    if re.search(r"^\s*!(type:|account|option:)", head, re.MULTILINE):
        return qif_sheets(name, text)
    if re.search(r"^[ \t]*:25:", head, re.MULTILINE) and ":20:" in head:
        _check_size(name, content, MAX_PARSED_MEGABYTES)
        return mt940_sheets(name, text)
    if re.search(r"<(\w+:)?bktocstmr", head):
        _check_size(name, content, MAX_PARSED_MEGABYTES)
        return camt_sheets(name, text)
    if head.lstrip().startswith("<") and "urn:schemas-microsoft-com:office:spreadsheet" in head and "<html" not in head:
        raise _is_a(name, "xml_workbook")
    if head.lstrip().startswith("<") and re.search("<table", text, re.IGNORECASE):
        return [html_sheet(name, text)]
    if head.lstrip().startswith(("<?xml", "<!doctype html", "<html")):
        raise _is_a(name, "web_page" if "<html" in head else "xml")
    return [delimited_sheet(name, text)]


def _is_a(name: str, what: str) -> Refusal:
    return Refusal(f"statement.formats.{what}", name=name)


def _check_size(name: str, content: bytes, megabytes: int) -> None:
    if len(content) > megabytes * 2**20:
        raise Refusal("import.too_large", name=name, limit=megabytes)


def _check_rows(name: str, sheets: list[Sheet]) -> None:
    if sum(len(sheet.lines) for sheet in sheets) > MAX_ROWS:
        raise Refusal("statement.too_long", name=name, limit=MAX_ROWS)
