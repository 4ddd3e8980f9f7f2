"""Lists of shared bills. Only the user's share is spending; the rest is lent, borrowed or paid back."""

from decimal import Decimal
from typing import NamedTuple

from ..entries import Loan
from .amounts import is_blank, value_of
from .rows import Row
from .spelling import Spelling, Unreadable
from .tables import cell
from .words import is_just, plain


class Share(NamedTuple):
    spent: Decimal
    loans: list[tuple[Loan, str, Decimal]]


def share_of(row: Row, spelling: Spelling, member: int) -> Share:
    """Each person's cell is what they paid less their share, which shows the share only if one person paid."""
    nets = {at: _net(cell(row.cells, at), spelling) for at in spelling.columns.members}
    if net := sum(nets.values()):
        raise Unreadable("shares", str(net))
    own = nets.pop(member)
    if not own:
        return Share(Decimal(0), [])
    others = [(cell(spelling.table.header, at), abs(net)) for at, net in nets.items() if net * own < 0]
    if len(others) == 1:
        others = [(others[0][0], abs(own))]
    if sum(amount for _, amount in others) != abs(own) or own > abs(row.value):
        raise Unreadable("payers", "")
    if is_just(plain(row.category), "categories.settling"):
        return Share(Decimal(0), [("repaid" if own > 0 else "collected", *each) for each in others])
    if row.value < 0:  # Money that came back: whoever received it owes the others their part.
        spent = row.value - own if own < 0 else -own
    elif own > 0 and any(net > 0 for net in nets.values()):
        raise Unreadable("payers", "")
    else:
        spent = row.value - own if own > 0 else -own
    return Share(spent, [("lent" if own > 0 else "borrowed", *each) for each in others])


def _net(written: str, spelling: Spelling) -> Decimal:
    if (value := Decimal(0) if is_blank(written) else value_of(written, spelling.mark)) is None:
        raise Unreadable("amount", written)
    return value
