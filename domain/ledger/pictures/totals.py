"""What a receipt says was paid. One misread digit must not be booked, so a total needs the other figures' support."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

from ....language.lexicon import load_shared
from .lines import Line

_CENTS = re.compile(r"(?<![\d.,/-]\d)(?<![\d.,])(\d{1,3}(?:[,.']\d{3})+|\d{0,7}) ?[.,] ?(\d\d)(?![\d/]|[.,]\d| ?%)")
_WHOLE = re.compile(r"(?:[:¥$€£₩]|  |[\u4e00-\u9fff]) ?(\d{1,3}(?:[,.]\d{3})+|[1-9]\d{0,6}) ?[元円원]?$")
_ROUNDING = Decimal("0.05")
_TOTALS = ("final", "total")


@dataclass(frozen=True)
class _Figure:
    kind: str
    value: Decimal


def amounts_in(text: str, *, whole: bool = False) -> list[Decimal]:
    """Those with cents. With `whole`, also a whole number that ends the text."""
    text = re.sub(r"(?<![a-z])O(?=[.,]\d\d)|(?<=RM)O(?=\.)", "0", text)
    found = [Decimal(f"{re.sub(r'[^0-9]', '', units) or 0}.{cents}") for units, cents in _CENTS.findall(text)]
    if not found and whole and (last := _WHOLE.search(text)):
        return [Decimal(re.sub(r"\D", "", last[1]))]
    return found


def find_total(lines: Sequence[Line]) -> tuple[Decimal | None, list[Decimal]]:
    """The total if it is clear, and the amounts that it may be."""
    figures = _figures(lines)
    printed = Counter(value for line in lines for value in amounts_in(line.text))

    def of(*kinds: str) -> list[Decimal]:
        return [each.value for each in figures if each.kind in kinds and each.value]

    totals, tendered = of(*_TOTALS), of("tendered", "card")
    changes = [each.value for each in figures if each.kind == "change"][:1]
    paid = [given - change for change in changes for given in tendered if given > change]
    stated = of(*_TOTALS, "subtotal", "rounding", "amount")
    for value in paid:
        rounded = not value % _ROUNDING and any(abs(value - total) < _ROUNDING for total in totals)
        # With no change, cash minus change only repeats one figure.
        if value in stated or rounded or (printed[value] > (value in tendered) and value >= max(totals, default=0)):
            return value, [value]
    guesses = list(dict.fromkeys([*of("final")[::-1], *totals[::-1], *paid, *of("subtotal", "amount", "card")]))[:3]
    if not totals:
        return next((value for value in of("amount", "subtotal") if value in of("card")), None), guesses
    total = _last_total(figures)
    if near := [value for value in (*of("rounding"), *tendered) if 0 < abs(value - total) < _ROUNDING]:
        return (near[0] if not near[0] % _ROUNDING and not paid else None), guesses
    return (total if _is_borne_out(total, figures, printed, paid) else None), guesses


def label_of(line: Line) -> str:
    """What its words call its amount."""
    return next((kind for kind in load_shared("receipts")["labels"] if line.has(f"labels.{kind}")), "")


def _last_total(figures: list[_Figure]) -> Decimal:
    """Totals run on through rounding and tips, and end where the payment begins."""
    totals: list[_Figure] = []
    for figure in figures:
        if totals and figure.kind in ("tendered", "change"):
            break
        if figure.kind in _TOTALS and figure.value:
            totals.append(figure)
    return ([each for each in totals if each.kind == "final"] or totals)[-1].value


def _is_borne_out(total: Decimal, figures: list[_Figure], printed: Counter[Decimal], paid: list[Decimal]) -> bool:
    last = max(at for at, each in enumerate(figures) if each.kind in _TOTALS and each.value == total)
    later = figures[last + 1 :]
    if any(each.kind == "rounding" and 0 < each.value < _ROUNDING for each in later) and total % _ROUNDING:
        return False
    payments = [each.value for each in later if each.kind in ("tendered", "card") and each.value]
    if total in payments:
        return True
    parts = [each.value for each in figures[:last] if each.value and each.value != total]
    sums = {sum(some) for count in (2, 3) for some in combinations(parts[-6:], count)}
    sums |= {a - b for a, b in combinations(parts[-6:], 2)} | {
        sum(each.value for each in figures[:last] if not each.kind)
    }
    rivals = [each.value for each in figures if each.kind in (*_TOTALS, "subtotal") and each.value > total]
    if paid or (payments and max(payments) < total) or (rivals and total not in sums and figures[last].kind != "final"):
        return False
    sections = [each.value for each in figures[:last] if each.kind in _TOTALS and each.value != total]
    if total in map(sum, combinations(sections[-6:], 2)):
        return True
    subtotals = [each.value for each in figures if each.kind == "subtotal" and each.value]
    # No tax adds half, so such a total is the cash that was handed over, printed out of line.
    return not subtotals or (2 * total < 3 * max(subtotals) and (total in sums or printed[total] > 1))


def _figures(lines: Sequence[Line]) -> list[_Figure]:
    """Each line's last amount and what its words call it, down to the table of taxes."""
    figures: list[_Figure] = []
    whole = sum(bool(amounts_in(line.text)) for line in lines) < 2
    kinds = list(map(label_of, lines))
    for at, (line, kind) in enumerate(zip(lines, kinds, strict=True)):
        if kind == "summary" and any(each.kind in _TOTALS for each in figures):
            break
        values = amounts_in(line.text, whole=bool(kind) and (whole or not line.text.isascii()))
        if not values and kind in (*_TOTALS, "tendered", "change"):
            # A label and its amount are often printed half a line apart.
            beside = [lines[n].text for n in (at + 1, at - 1) if 0 <= n < len(lines)]
            values = next((amounts_in(text) for text in beside if re.fullmatch(r"\D{0,4}[\d., ]+\D?", text)), [])
        if values:
            figures.append(_Figure(kind, values[-1]))
    return figures
