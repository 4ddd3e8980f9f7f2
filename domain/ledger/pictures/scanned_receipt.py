"""What a picture says of a payment, before anything about its user is taken into account."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from statistics import median
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from ....language.lexicon import load_shared
from ...core.text import made_storable
from ..entries import MAX_NAME
from ..statements.dates import read_date
from .lines import Box, Line, lines_of
from .totals import amounts_in, find_total

_DATES = re.compile(
    r"(?<!\d)20\d\d ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?"
    r"|(?<![\d/-])\d\d?([-/.])\d\d?\1(?:20\d\d|\d\d(?=\d\d?:|(?![\d/-])))"
    r"|(?<!\d)\d\d?[-/ ]?[a-z]{3,9}[-/ ,.]{0,2}(?:20\d\d|\d\d(?![\d:.]))"
    r"|[a-z]{3,9}\.? ?\d\d?[, ]{1,2}20\d\d",
    re.IGNORECASE,
)
_HEADLINE = re.compile(r"([-+−–]?) ?([^\d\s]{0,3}) ?(\d[\d,]*\.\d\d) ?(元|[A-Z]{3})?")
_UNIT = re.compile(
    r"(?:(?<![A-Za-z])(RM|Rp|[A-Z]{0,2}\$|USD|EUR|GBP|CHF|MYR|SGD|HKD|RMB|CNY)(?![A-Za-z])|([€£¥₩₹฿円]))"
)

Text = Annotated[str, AfterValidator(lambda text: made_storable(" ".join(text.split()))[:MAX_NAME])]


class ScannedReceipt(BaseModel, frozen=True):
    total: Decimal | None = None
    """None where it is unclear."""
    guesses: list[Decimal] = []
    dates: Annotated[list[Text], Field(max_length=10)] = []
    """As printed, the likeliest first."""
    merchant: Text = ""
    currency: Text = ""
    """A code or a sign."""
    kind: Literal["expense", "income", "refund", "failed", "none"] = "expense"
    """A "failed" payment did not go through, and with "none" the picture shows no payment."""
    screen: bool = False


def read_receipt(boxes: Sequence[Box]) -> ScannedReceipt:
    lines = lines_of(boxes)
    if not any(amounts_in(line.text, whole=True) for line in lines):
        return ScannedReceipt(kind="none")
    facts = {"dates": _dates(lines), "currency": _currency(lines)}
    if screen := _screen(lines):
        return ScannedReceipt.model_validate(facts | screen)
    total, guesses = find_total(lines)
    refund = any(line.has("screens.refund") and len(line.text) < 30 for line in lines)
    kind = "refund" if refund else "expense"
    return ScannedReceipt.model_validate(
        facts | {"total": total, "guesses": guesses, "merchant": _name(lines[:6]), "kind": kind}
    )


def _screen(lines: list[Line]) -> dict[str, object] | None:
    """A payment app shows one amount, alone on its line and larger than the rest."""

    def says(name: str) -> bool:
        return any(line.has(f"screens.{name}") for line in lines)

    usual = median(box.height for line in lines for box in line.boxes)
    large = [
        (at, _HEADLINE.fullmatch(line.text)) for at, line in enumerate(lines) if line.boxes[0].height > 1.25 * usual
    ]
    headlines = [(at, found) for at, found in large if found]
    if len(headlines) != 1 or not (says("paid") or says("failed")):
        return None
    at, found = headlines[0]
    arrived = found[1] == "+" or (not found[1] and (says("received") or says("refund")))
    kind = "failed" if says("failed") else "expense" if not arrived else "refund" if says("refund") else "income"
    payees = (line.boxes[-1].text for line in lines if line.has("screens.payee") and len(line.boxes) > 1)
    merchant = _name(lines[max(at - 1, 0) : at]) or next(payees, "")
    return {"total": Decimal(found[3].replace(",", "")), "merchant": merchant, "kind": kind, "screen": True}


def _name(lines: Sequence[Line]) -> str:
    def is_name(line: Line) -> bool:
        letters = sum(map(str.isalpha, line.text))
        enough = letters >= (4 if line.text.isascii() else 2) and letters > 2 * sum(map(str.isdigit, line.text))
        return enough and not line.has("lines.not_a_name")

    return next((line.text for line in lines if is_name(line)), "")


def _dates(lines: Sequence[Line]) -> list[str]:
    """A date counts for more with a label or a time of day beside it, and for each time that it is printed."""
    weights: Counter[str] = Counter()
    for line in lines:
        for found in _DATES.finditer(line.text):
            if read_date(found[0]) and not line.has("lines.other_date"):
                timed, with_year = re.search(r"\d:\d\d", line.text), re.search(r"20\d\d", found[0])
                weights[found[0]] += 1 + 2 * line.has("lines.dated") + 2 * bool(timed) + bool(with_year)
    return [text for text, _ in weights.most_common(10)]


def _currency(lines: Sequence[Line]) -> str:
    priced = (line.text for line in lines if amounts_in(line.text, whole=True))
    units = Counter(code or sign for text in priced for code, sign in _UNIT.findall(text))
    unit = units.most_common(1)[0][0] if units else ""
    forms = (code for code in load_shared("receipts")["currencies"] if any(x.has(f"currencies.{code}") for x in lines))
    return next(forms, unit) if unit in ("", "$") else unit
