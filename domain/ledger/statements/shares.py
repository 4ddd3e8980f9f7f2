"""Lists of shared bills. Only the user's share is spending; the rest is lent, borrowed or paid back."""

from decimal import ROUND_DOWN, Decimal
from typing import NamedTuple

from babel.numbers import get_currency_precision

from ..entries import Loan
from .amounts import is_blank, value_of
from .rows import Row
from .spelling import Spelling, Unreadable
from .tables import cell
from .words import is_just, plain


class Share(NamedTuple):
    spent: Decimal
    loans: list[tuple[Loan, str, Decimal]]
    estimated: bool = False
    """The user was one of several payers, and their shares were taken to be equal."""


def share_of(row: Row, spelling: Spelling, member: int) -> Share:
    """Each person's cell is what they paid less their share, which shows the share only if one person paid."""
    nets = {at: _net(cell(row.cells, at), spelling) for at in spelling.columns.members}
    if net := sum(nets.values()):
        raise Unreadable("shares", str(net))
    own = nets.pop(member)
    if not own:
        return Share(Decimal(0), [])
    unit = Decimal(10) ** -get_currency_precision(row.currency)
    others = _parts(
        abs(own), unit, {cell(spelling.table.header, at): abs(net) for at, net in nets.items() if net * own < 0}
    )
    if own > abs(row.value):
        raise Unreadable("payers", "")
    if is_just(plain(row.category), "categories.settling"):
        return Share(Decimal(0), [("repaid" if own > 0 else "collected", *each) for each in others])
    loans: list[tuple[Loan, str, Decimal]] = [("lent" if own > 0 else "borrowed", *each) for each in others]
    # Where money came back, whoever received it stands as a payer does, and owes the others their part.
    if own * row.value < 0:
        return Share(-own, loans)
    payers = 1 + sum(net * own > 0 for net in nets.values())
    theirs = row.value + sum(net for net in nets.values() if net * own < 0)
    return Share((theirs / payers).quantize(unit, ROUND_DOWN) if payers > 1 else theirs, loans, payers > 1)


def _parts(total: Decimal, unit: Decimal, weights: dict[str, Decimal]) -> list[tuple[str, Decimal]]:
    """In proportion. The first person gets what does not divide."""
    whole = sum(weights.values())
    (first, _), *rest = [(name, (total * each / whole).quantize(unit, ROUND_DOWN)) for name, each in weights.items()]
    return [(first, total - sum(part for _, part in rest)), *(each for each in rest if each[1])]


def _net(written: str, spelling: Spelling) -> Decimal:
    if (value := Decimal(0) if is_blank(written) else value_of(written, spelling.mark)) is None:
        raise Unreadable("amount", written)
    return value
