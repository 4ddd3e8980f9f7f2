"""From a file's bytes to sheets of text cells, whatever its format."""

import re

from ....charsets import decoded
from ...core.refusals import Refusal
from .delimited import delimited_sheet, html_sheet
from .exchange import ofx_sheets, qif_sheets
from .statement import MAX_ROWS, Sheet, Statement
from .workbooks import xls_sheets, xlsx_sheets

MAX_MEGABYTES = 50


def open_statement(name: str, content: bytes) -> Statement:
    if len(content) > MAX_MEGABYTES * 2**20:
        raise Refusal("import.too_large", name=name, limit=MAX_MEGABYTES)
    sheets = _sheets(name, content)
    if sum(len(sheet.lines) for sheet in sheets) > MAX_ROWS:
        raise Refusal("statement.too_long", name=name, limit=MAX_ROWS)
    return Statement(name, sheets)


def _sheets(name: str, content: bytes) -> list[Sheet]:
    if content.startswith(b"PK\x03\x04"):
        return xlsx_sheets(name, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return xls_sheets(name, content)
    if content.startswith(b"%PDF"):
        raise Refusal("statement.pdf", name=name)
    if (text := decoded(content)) is None:
        raise Refusal("statement.unknown_format", name=name)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    head = text[:5000].lower()
    if "<ofx>" in head or "ofxheader" in head:
        return ofx_sheets(name, text)
    if re.search(r"^\s*!(type:|account|option:)", head, re.MULTILINE):
        return qif_sheets(name, text)
    if head.lstrip().startswith("<") and re.search("<table", text, re.IGNORECASE):
        return [html_sheet(name, text)]
    return [delimited_sheet(name, text)]
