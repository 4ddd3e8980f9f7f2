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
from .totals import amounts_in, find_total, label_of

_DATES = re.compile(
    r"(?<!\d)20\d\d ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?"
    r"|(?<![\d/-])\d\d?([-/.])\d\d?\1(?:20\d\d|\d\d(?=\d\d?:|(?![\d/-])))"
    r"|(?<!\d)\d\d?[-/ ]?[a-z]{3,9}[-/ ,.]{0,2}(?:20\d\d|\d\d(?![\d:.]))"
    r"|[a-z]{3,9}\.? ?\d\d?[, ]{1,2}20\d\d",
    re.IGNORECASE,
)
_HEADLINE = re.compile(r"([-+−–]?) ?([^\d\s]{0,3}) ?(\d[\d,]*\.\d\d) ?(元|[A-Z]{3})?")
_UNIT = re.compile(
    r"(?:(?<![A-Za-z])|(?<=TOTAL)|(?<=Total))"
    r"(RM|Rp|Rs|kr|zł|Kč|[A-Z]{0,2}\$|USD|EUR|GBP|CHF|MYR|SGD|HKD|RMB|CNY|JPY|KRW|THB|TWD|AUD|CAD|NZD|INR|IDR|PHP|VND|AED"
    r"|SEK|NOK|DKK|PLN|CZK|HUF|MXN|BRL|ZAR)(?![A-Za-z])|([€£¥₩₹฿₱₫₺円]|(?<=\d)[元원])"
)
_KANA = re.compile("[\u3041-\u30fa]{2}")
_NEGATIVE = re.compile(r"(?:[\s:$€£¥]|RM)[-−–][^\d\s-]{0,3}\d[\d,.]*$|\d[.,]\d\d ?-$|\([^\d\s]{0,3}[\d,]+\.\d\d\)$")
_REGISTRATION = re.compile(r"\s*(?:\([^()]*\d{4}[^()]*\)|#\s?\d+)")
_POSTCODE_OR_LINK = re.compile(r"\d{5}|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\d{3}[- ]\d{3}|www\.|https?:|\w@\w+\.")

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
    kind = "refund" if _is_return(lines) else "expense"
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


def _is_return(lines: Sequence[Line]) -> bool:
    """By its title or its total. What the small print says of refunds does not count."""
    totals = [
        at
        for at, line in enumerate(lines)
        if amounts_in(line.text, whole=True) and label_of(line) in ("final", "total")
    ]
    if any(line.is_just("return") for line in lines[: totals[0] if totals else None]):
        return True
    last = [lines[at] for at in totals[-1:]]
    named = any(lines[at].has("lines.refund_total") for at in totals)
    return named or any(_NEGATIVE.search(line.text) for line in last)


def _name(lines: Sequence[Line]) -> str:
    """The first line that is no greeting, address or number, or the name that a greeting holds."""
    for line in lines:
        if greeting := line.word("greeting"):
            line = Line([Box(line.text[greeting.end() :].strip(" !！,，*"), line.boxes[0].corners)])
        text = _REGISTRATION.sub("", line.text).strip(" *=-")
        letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
        if digits and line.word("street"):
            return ""  # What follows is the rest of the address.
        enough = letters >= (3 if text.isascii() else 2) and letters > 2 * digits and not amounts_in(text)
        enough = enough and not _POSTCODE_OR_LINK.search(text)
        labelled = (found := line.word("not_a_name")) and (digits or found.end() - found.start() > letters / 2)
        if enough and not (line.has("lines.not_a_name") or labelled or line.is_just("return")):
            return text
    return ""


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
    # It may stand only over the column of prices.
    alone = (_UNIT.fullmatch(box.text.strip(" ():")) for line in lines for box in line.boxes)
    bracketed = (_UNIT.fullmatch(each) for line in lines for each in re.findall(r"\((\w{2,3})\)", line.text))
    units = units or Counter(found[0] for found in (*alone, *bracketed) if found)
    unit = units.most_common(1)[0][0] if units else ""
    if unit == "¥" and any(_KANA.search(line.text) for line in lines):
        return "JPY"
    forms = (code for code in load_shared("receipts")["currencies"] if any(x.has(f"currencies.{code}") for x in lines))
    return next(forms, unit) if unit in ("", "$") else unit
