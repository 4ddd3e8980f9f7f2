"""OFX and QIF, turned into sheets so that one set of rules reads every format.

Banks break the OFX specification freely, and version 1 is not XML, so it is scanned for tags rather than parsed.
"""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from ...core.refusals import Refusal
from .cells import lines_of
from .statement import Closing, Reason, Sheet

_TAG = re.compile(r"<(/?)([\w.]+)\s*>\s*(?:<!\[CDATA\[(.{0,2000}?)\]\]>|([^<]*))", re.DOTALL)
_HEADER = ["date", "amount", "currency", "payee", "memo", "type", "category", "transaction id"]
_STATEMENTS = {"STMTRS", "CCSTMTRS", "INVSTMTRS"}
_DEBITS = {"DEBIT", "FEE", "SRVCHG", "CHECK", "DIRECTDEBIT", "POS", "ATM", "PAYMENT"}
_QIF_ACCOUNTS = {"bank", "cash", "ccard", "oth a", "oth l"}


@dataclass
class _Account:
    name: str = ""
    card: bool = False
    currency: str = ""
    records: list[tuple[int, dict[str, str]]] = field(default_factory=list)
    skipped: list[tuple[int, Reason]] = field(default_factory=list)
    balance: dict[str, str] = field(default_factory=dict)

    @property
    def closing(self) -> Closing | None:
        """Not a card's, since banks differ in the sign that they give its debt."""
        amount, day = self.balance.get("BALAMT", ""), self.balance.get("DTASOF", "")[:8]
        with suppress(ValueError):
            if not self.card and re.fullmatch(r"[+-]?\d{1,15}([.,]\d{1,4})?", amount):
                return Closing(date.fromisoformat(day), Decimal(amount.replace(",", ".")), self.currency)
        return None

    def sheet(self, file: str, format: str, rows: list[tuple[int, list[str]]]) -> Sheet:
        lines = lines_of(file, [(0, _HEADER), *rows])
        source = f"{format} {self.name}"
        return Sheet(lines, signed=True, card=self.card, source=source, skipped=self.skipped, closing=self.closing)


def ofx_sheets(name: str, text: str) -> list[Sheet]:
    if not re.search(r"</ofx\s*>", text, re.IGNORECASE):
        raise Refusal("statement.cut_off", name=name)
    accounts, record = [_Account()], None
    for line, tag, value in _tags(text):
        account = accounts[-1]
        if tag in _STATEMENTS:
            accounts.append(_Account(card=tag == "CCSTMTRS"))
        elif tag == "STMTTRN":
            account.records.append((line, record := {}))
        elif tag in ("/STMTTRN", "/BANKTRANLIST"):
            record = None
        elif record is not None:
            record.setdefault(tag, value)
        elif tag in ("INVTRAN", "STMTTRNP"):
            account.skipped.append((line, "investment" if tag == "INVTRAN" else "pending"))
        elif tag == "CURDEF":
            account.currency = value.upper()
        elif tag in ("BALAMT", "DTASOF"):  # The ledger balance comes before the available one.
            account.balance.setdefault(tag, value)
        elif tag == "ACCTID":
            account.name = value
    return [each.sheet(name, "ofx", _ofx_rows(each)) for each in accounts if each.records or each.skipped]


def _tags(text: str) -> Iterator[tuple[int, str, str]]:
    line, at = 1, 0
    for found in _TAG.finditer(text):
        line, at = line + text.count("\n", at, found.start()), found.start()
        yield line, found[1] + found[2].upper(), (found[3] or html.unescape(found[4] or "")).strip()


def _ofx_rows(account: _Account) -> list[tuple[int, list[str]]]:
    unsigned = not any(record.get("TRNAMT", "").startswith("-") for _, record in account.records)

    def row(record: dict[str, str]) -> list[str]:
        amount, kind = record.get("TRNAMT") or "?", record.get("TRNTYPE", "").upper()
        if unsigned and kind in _DEBITS and not (account.card and kind != "DEBIT"):
            amount = f"-{amount.lstrip('+')}"
        # Inside ORIGCURRENCY, the symbol names what the amount has been converted from.
        currency = record.get("CURSYM", "") if "CURRENCY" in record else account.currency
        day = (record.get("DTUSER") or record.get("DTPOSTED") or "?")[:8]
        said = [record.get("NAME", ""), record.get("MEMO", ""), kind]
        return [day, amount, currency, *said, "", record.get("FITID", "")]

    return [(line, row(record)) for line, record in account.records]


def qif_sheets(name: str, text: str) -> list[Sheet]:
    accounts: list[_Account] = []
    section, account_name, first = "", "", 0
    record: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.lower().startswith(("!type:", "!account")):
            section, record = line.lower().removeprefix("!type:").strip(), {}
            accounts.append(_Account(account_name, card=section == "ccard"))
        elif line.startswith("^") and record:
            if section in _QIF_ACCOUNTS:
                accounts[-1].records.append((first, record))
            elif section == "invst":
                accounts[-1].skipped.append((first, "investment"))
            elif section == "!account":
                account_name = record.get("N", "")
            record = {}
        elif section and line and line[0] not in "!^":
            first = first if record else number
            record.setdefault(line[0].upper(), line[1:].strip())
    if record and section in _QIF_ACCOUNTS:
        raise Refusal("statement.cut_off", name=name)
    found = [each for each in accounts if each.records or each.skipped]
    return [each.sheet(name, "qif", [(line, _qif_row(record)) for line, record in each.records]) for each in found]


def _qif_row(record: dict[str, str]) -> list[str]:
    category = record.get("L", "")
    kind = "internal transfer" if category.startswith("[") else ""
    amount = record.get("T") or record.get("U") or "?"
    return [record.get("D") or "?", amount, "", record.get("P", ""), record.get("M", ""), kind, category, ""]
