"""Amounts as statements spell them, and the decimal mark that fits a whole column."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from .statement import DecimalMark, Number
from .words import currency_named, has, plain

_DASHES = str.maketrans("−–—‒’", "----'")
_AMOUNT = re.compile(r"(\D*?)([.,]?\d(?:[\d.,' ]*\d)?)(\D*)")
_REMARK = re.compile(r"(?<=\d) ?\((\D[^()]*)\)$")
_SIDE = re.compile(r"(?<![a-z])(?:(cr|c|h)|dr|db|d|s)\.?$", re.IGNORECASE)
_EXPONENT = re.compile(r"-?\d[.,]\d{1,16}[Ee][+-]0?\d")
_BLANKS = {"", "-", "--", "---", "/"}
_SPELLINGS: dict[DecimalMark, re.Pattern[str]] = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.(\d+))?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?"),
}


class Figure(NamedTuple):
    values: dict[DecimalMark, Decimal]
    """Signed, for each decimal mark that the spelling allows."""
    unit: str = ""
    side: Literal["in", "out", ""] = ""
    """From a "CR" or "DR" beside it."""
    plus: bool = False
    refunded: bool = False


def is_blank(cell: str) -> bool:
    return cell in _BLANKS


@lru_cache(maxsize=4096, typed=True)
def read_figure(cell: str) -> Figure | None:
    if isinstance(cell, Number):
        return Figure({"point": Decimal(cell), "comma": Decimal(cell)})
    if _EXPONENT.fullmatch(cell):
        return read_figure(Number(cell.replace(",", ".")))
    if len(cell) > 45:
        return None
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).translate(_DASHES)
    remark = _REMARK.search(text)
    if refunded := bool(remark and has(plain(remark[1]), "rows.refund")):
        text = _REMARK.sub("", text)
    if not (found := _AMOUNT.fullmatch(re.sub(r"(?<=\d)[.,]-$", "", text))):
        return None
    before, digits, after = found.groups()
    side = _SIDE.search(after.strip())
    around = f"{before} {after.strip()[: side.start()] if side else after}"
    unit = around.strip("+-()/ ")
    if around.count("-") > 1 or (unit and not currency_named(unit, "")):
        return None
    sign = -1 if "-" in around or ("(" in before and ")" in after) else 1
    values: dict[DecimalMark, Decimal] = {
        mark: sign * Decimal(f"{re.sub(r'[^0-9]', '', parts[1]) or 0}.{parts[2] or ''}")
        for mark, spelling in _SPELLINGS.items()
        if (parts := spelling.fullmatch(digits))
    }
    marked = "" if side is None else "in" if side[1] else "out"
    return Figure(values, unit, marked, "+" in around, refunded) if values else None


def decimal_mark(cells: Iterable[str]) -> DecimalMark | None:
    """The mark that most cells require. None if some cell reads two ways and no other settles it."""
    votes: dict[DecimalMark, int] = {"point": 0, "comma": 0}
    open_ = False
    for figure in filter(None, map(read_figure, cells)):
        if len(figure.values) == 1:
            votes[next(iter(figure.values))] += 1
        open_ = open_ or reads_two_ways(figure)
    if open_ and votes["point"] == votes["comma"]:
        return None
    return "comma" if votes["comma"] > votes["point"] else "point"


def reads_two_ways(figure: Figure | None) -> bool:
    return figure is not None and len(set(figure.values.values())) > 1


def value_of(cell: str, mark: DecimalMark) -> Decimal | None:
    figure = read_figure(cell)
    return figure.values.get(mark) if figure else None
