"""What every format does to its rows on the way in."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ....storage.cancellation import stop_if_abandoned
from ...core.refusals import Refusal
from ...core.text import made_storable
from .amounts import read_figure
from .dates import read_date
from .statement import MAX_COLUMNS, MAX_ROWS, Line, Number

_INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_MAX_CELL = 1000


def lines_of(name: str, rows: Iterable[tuple[int, Iterable[str]]]) -> list[Line]:
    """Numbered rows, tidied, without the empty ones."""
    lines = []
    for number, row in rows:
        stop_if_abandoned()
        cells = [_tidied(cell) for _, cell in zip(range(MAX_COLUMNS), row, strict=False)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines.append(Line(number, cells))
        if len(lines) > MAX_ROWS or number > 10 * MAX_ROWS:
            raise Refusal("statement.too_long", name=name, limit=MAX_ROWS)
    return lines


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Around a library's reading of a file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Refusal:
        raise
    except Exception as error:  # On a damaged file the libraries raise whatever their parsing trips over.
        raise Refusal("statement.damaged", name=name) from error


def is_transaction(cells: list[str]) -> bool:
    """It has a date, and a number in another cell."""
    dated = next((at for at, cell in enumerate(cells) if read_date(cell)), None)
    return dated is not None and any(read_figure(cell) for at, cell in enumerate(cells) if at != dated)


def _tidied(cell: str) -> str:
    if not cell or isinstance(cell, Number):
        return cell
    cell = " ".join(cell[:_MAX_CELL].split())
    if not cell.isprintable():
        cell = made_storable(_INVISIBLE.sub("", cell)).strip()
    # Banks use these to keep Excel from changing a value.
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1].strip()
    return cell[1:] if cell.startswith(("'", "`")) else cell
