"""CAMT.052, .053 and .054, and MT940, turned into one sheet for each account."""

import io
import logging
import re
from datetime import date
from decimal import Decimal
from typing import Any

from ...core.refusals import Refusal
from .cells import lines_of, parsing
from .statement import Closing, Line, Number, Sheet

_HEADER = ["date", "amount", "currency", "payee", "memo", "type"]


def camt_sheets(name: str, text: str) -> list[Sheet]:
    from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

    if not re.search(r"</(\w+:)?BkToCstmr\w+\s*>", text, re.IGNORECASE):
        raise Refusal("statement.cut_off", name=name)
    sheets: dict[str, Sheet] = {}
    with parsing(name):
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True)
        for report in etree.fromstring(text.lstrip().encode(), parser).iter("{*}Stmt", "{*}Rpt", "{*}Ntfctn"):
            sheet = _sheet(sheets, f"camt {_text(report, 'Acct/Id/IBAN', 'Acct/Id/Othr/Id')}")
            moved = Decimal(0)
            for entry in report.iterfind("{*}Ntry"):
                if _text(entry, "Sts/Cd", "Sts") in ("PDNG", "INFO", "FUTR"):
                    sheet.skipped.append((entry.sourceline, "pending"))
                    continue
                moved += _signed(entry)
                sheet.lines += lines_of(name, [(entry.sourceline, _camt_row(entry, _text(report, "Acct/Ccy")))])
            balances = {_text(each, "Tp/CdOrPrtry/Cd"): each for each in report.iterfind("{*}Bal")}
            opening, closing = balances.get("OPBD", balances.get("PRCD")), balances.get("CLBD")
            if opening is not None and closing is not None and (gap := _signed(closing) - _signed(opening) - moved):
                sheet.gaps.append((abs(gap), closing.find("{*}Amt").get("Ccy", "")))
            if closing is not None and (day := _text(closing, "Dt/Dt", "Dt/DtTm")[:10]):
                _close(sheet, date.fromisoformat(day), _signed(closing), closing.find("{*}Amt").get("Ccy", ""))
    return list(sheets.values())


def _camt_row(entry: Any, currency: str) -> list[str]:
    """A batch is one row, as it is one movement on the account."""
    amount = _signed(entry)
    party = f"NtryDtls/TxDtls/RltdPties/{'Cdtr' if amount < 0 else 'Dbtr'}"
    single = len(entry.findall(_path("NtryDtls/TxDtls"))) == 1
    said = " ".join(each.text or "" for each in entry.iterfind(_path("NtryDtls/TxDtls/RmtInf/Ustrd")))
    return [
        _text(entry, "BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")[:10] or "?",
        Number(f"{amount:f}"),
        entry.find("{*}Amt").get("Ccy", currency),
        _text(entry, f"{party}/Nm", f"{party}/Pty/Nm") if single else "",
        said or _text(entry, "NtryDtls/TxDtls/AddtlTxInf", "AddtlNtryInf"),
        "reversal" if _text(entry, "RvslInd") in ("true", "1") else _text(entry, "AddtlNtryInf"),
    ]


def _signed(element: Any) -> Decimal:
    amount = Decimal(_text(element, "Amt"))
    if not amount.is_finite() or abs(amount.adjusted()) > 18:
        raise ValueError(amount)
    return {"CRDT": amount, "DBIT": -amount}[_text(element, "CdtDbtInd")]


def _text(element: Any, *paths: str) -> str:
    """At the first path that has any."""
    return next(filter(None, (element.findtext(_path(path), "").strip() for path in paths)), "")


def _path(path: str) -> str:
    return "/".join(f"{{*}}{step}" for step in path.split("/"))


def mt940_sheets(name: str, text: str) -> list[Sheet]:
    import mt940

    logging.getLogger("mt940").setLevel(logging.CRITICAL)  # It logs the lines that it cannot read, which are private.
    text = re.sub(r"(?m)^[ \t]+(?=:\d\d[A-Z]?:)", "", text.replace("{4::20:", "{4:\n:20:"))
    numbers = [number for number, line in enumerate(text.split("\n"), 1) if line.startswith(":61:")]
    sheets: dict[str, Sheet] = {}
    with parsing(name):
        # As a stream, because the library takes a string for the name of a file if there is one.
        statements: list[Any] = mt940.parse_statements(io.StringIO(text), options=mt940.Options.all())
        if sum(map(len, statements)) != len(numbers):
            raise Refusal("statement.damaged", name=name)
        lines = iter(numbers)
        for statement in statements:
            facts, rows = statement.data, [each.data for each in statement]
            opening, closing = (_balance(facts, end) for end in ("opening", "closing"))
            if opening and not closing:
                raise Refusal("statement.cut_off", name=name)
            sheet = _sheet(sheets, f"mt940 {facts.get('account_identification', '')}")
            sheet.lines += lines_of(name, [(next(lines), _mt940_row(row)) for row in rows])
            if opening and (gap := closing.amount - opening.amount - sum(row["amount"].amount for row in rows)):
                sheet.gaps.append((abs(gap), closing.currency))
            if final := facts.get("final_closing_balance"):
                _close(sheet, date.fromordinal(final.date.toordinal()), closing.amount, closing.currency)
    return list(sheets.values())


def _balance(facts: dict[str, Any], end: str) -> Any:
    found = (facts.get(f"{kind}{end}_balance") for kind in ("final_", "intermediate_", ""))
    return next((each.amount for each in found if each), None)


def _mt940_row(row: dict[str, Any]) -> list[str]:
    said = next(filter(None, map(row.get, ("purpose", "transaction_details", "extra_details"))), "")
    return [
        row["date"].isoformat(),
        Number(f"{row['amount'].amount:f}"),
        row["amount"].currency or "",
        row.get("applicant_name") or "",
        said,
        "reversal" if row["status"].upper().startswith("R") else row.get("posting_text") or "",
    ]


def _close(sheet: Sheet, day: date, amount: Decimal, currency: str) -> None:
    if not sheet.closing or sheet.closing.day <= day:
        sheet.closing = Closing(day, amount, currency)


def _sheet(sheets: dict[str, Sheet], source: str) -> Sheet:
    return sheets.setdefault(source, Sheet([Line(0, _HEADER)], signed=True, source=source))
