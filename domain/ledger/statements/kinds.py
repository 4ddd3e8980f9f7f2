"""Whether a row is spending, income, a refund or a move between the user's own accounts, or never happened."""

from ..entries import Kind
from .rows import Row
from .statement import Reason
from .words import has, plain, starts


def is_card(rows: list[Row], *, seems: bool) -> bool:
    """Only a card's statement has money arriving to pay it off, and no wages are paid onto a card."""
    arriving = [row.words for row in rows if row.direction == "in"]
    paid_off = seems or any(has(words, "rows.card_paid") for words in arriving)
    return paid_off and not any(has(words, "rows.wages") for words in arriving)


def kind_of(row: Row, *, card: bool, wallet: bool) -> Kind:
    """A `wallet` marks its own transfers, so its other rows are mostly taken at their word."""
    words = row.words
    refund = row.direction == "refund" or (
        has(f"{words} {row.status}", "rows.refund") and not has(words, "rows.not_refund")
    )
    if row.direction == "neither":
        return "refund" if refund and not has(words, "rows.investment") else "transfer"
    filed = f"{words} {plain(row.category)}"
    own = has(filed, "rows.repaying") or (not wallet and has(words, "rows.own"))
    if own and not any(has(words, f"rows.{name}") for name in ("earned", "spent")):
        return "transfer"
    if row.direction == "out":
        return "expense"
    if refund:
        return "refund"
    if not card or has(words, "rows.earned"):
        return "income"
    paid = has(words, "rows.card_paid") or has(filed, "rows.payment")
    return "transfer" if paid else "refund"


def reason_to_skip(row: Row) -> Reason | None:
    if row.status and has(row.status, "statuses.closed"):
        return "closed"
    if row.status and has(row.status, "statuses.pending"):
        return "pending"
    return "balance" if any(starts(plain(text), "rows.balance") for text in (row.merchant, row.description)) else None


def reopen_refunded(rows: list[Row]) -> None:
    """An order that was paid and then refunded is shown as closed. Its refund counts, so it must count too."""
    refunds = [row for row in rows if row.direction != "out" and has(row.status, "rows.refund")]
    # A refund's number is its order's, with a suffix.
    orders = {row.reference.replace("*", "_").partition("_")[0] for row in refunds if row.reference}
    amounts = {(row.merchant, abs(row.value)) for row in refunds}
    closed = [row for row in rows if row.direction in ("out", "neither") and has(row.status, "statuses.closed")]
    live = {(row.merchant, abs(row.value)) for row in rows if row.direction == "out" and not reason_to_skip(row)}
    for row in closed:
        same = (row.merchant, abs(row.value))
        if row.reference in orders or (row.direction == "out" and same in amounts and same not in live):
            row.direction, row.status = "neither" if has(row.words, "rows.investment") else "out", ""
            amounts.discard(same)
