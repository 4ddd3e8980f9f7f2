"""Whether a row is spending, income, a refund or a move between the user's own accounts, or never happened."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import lru_cache

from ....language.categories import guess_category, read_category
from ..entries import EARNED, Kind
from .roles import Roles, text
from .rows import Row
from .statement import Reason
from .words import has, is_just, plain, starts

_EITHER_WAY = (*EARNED, "gifts", "other")
_OTHER_ACCOUNT = re.compile(r"transfer ?: ?(.+)|\[(.+)\]|(?:to|from) '(.+)'", re.IGNORECASE)


def settle_kinds(rows: list[Row], roles: Roles, *, card: bool, seems_card: bool, wallet: bool) -> None:
    """Gives each row its kind. Its type goes first, then its category and its payee, and last its description."""
    if roles.own_export and all(row.kind for row in rows):
        return
    by_account: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_account[roles.account_of(row)].append(row)
    mirrors = {(row.date, row.moved, row.currency): name for name, alike in by_account.items() for row in alike}
    spent_on = _spending_categories(rows, roles) if roles.kept_by_user else set()
    for name, alike in by_account.items():
        on_card = card or (not wallet and is_card(alike, seems=seems_card and len(by_account) == 1))
        for row in alike:
            mirror = mirrors.get((row.date, -row.moved, row.currency), name)
            filed, payee = text(row, roles.category), row.merchant
            named = payee != name and payee in by_account and payee != "" and (not filed or payee == mirror)
            bare = roles.kept_by_user and mirror != name and not (filed or payee or row.kind)
            if named or bare or _is_filed_as_own(row, roles):
                row.kind = "transfer"
            elif row.kind:
                row.kind = _as_typed(row, row.kind, filed)
            else:
                row.kind = _by_category(row, roles, spent_on, card=on_card) or kind_of(row, card=on_card, wallet=wallet)


@lru_cache(maxsize=1024)
def names_spending(category: str) -> bool:
    return read_category(category) not in (None, *_EITHER_WAY)


def other_account(row: Row, roles: Roles) -> str:
    """The account that a payee or a category such as "Transfer : Savings" or "[Savings]" names."""
    for written in (row.merchant, text(row, roles.category)):
        if found := _OTHER_ACCOUNT.fullmatch(written):
            return next(filter(None, found.groups()))
    return ""


def _is_filed_as_own(row: Row, roles: Roles) -> bool:
    """A bank that files a row under "Transfers" may mean a payment to anyone, unless its type agrees."""
    filed = plain(text(row, roles.category))
    if is_just(filed, "categories.transfer") and (
        roles.kept_by_user or all(is_just(plain(text(row, at)), "types.transfer") for at in roles.types)
    ):
        return True
    return (is_just(filed, "categories.own") and not has(row.words, "rows.earned")) or bool(other_account(row, roles))


def _as_typed(row: Row, kind: Kind, filed: str) -> Kind:
    """A negative expense is a refund, and so is income that was filed as one."""
    if kind == "expense":
        return "expense" if row.direction == "out" else "refund"
    if kind == "income" and row.direction == "out":
        return "expense"
    returned = has(plain(filed), "rows.refund") and not has(f"{plain(filed)} {row.words}", "rows.not_refund")
    return "refund" if kind == "income" and returned else kind


def _by_category(row: Row, roles: Roles, spent_on: set[str], *, card: bool) -> Kind | None:
    """For money that arrives: pay is income, and what comes back to a purchase or to its category is a refund."""
    if row.direction != "in":
        return None
    filed = text(row, roles.category)
    if has(f"{row.words} {plain(filed)}", "rows.wages") and not any(
        has(row.words, f"rows.{name}") for name in ("own", "repaying", "refund")
    ):
        return "income"
    if any(is_just(plain(each), "categories.income") for each in (filed, text(row, roles.group))):
        return "income" if roles.kept_by_user else None
    lists = ("types.purchase", "types.maybe_purchase")[: 1 + names_spending(filed)]
    bought = not card and any(is_just(plain(text(row, at)), name) for at in roles.types for name in lists)
    return "refund" if (bought or filed in spent_on) and not has(row.words, "rows.earned") else None


def _spending_categories(rows: list[Row], roles: Roles) -> set[str]:
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for row in rows:
        totals[text(row, roles.category)] += row.moved
    guesses = {
        name: guess_category(name[:80]) for name in totals if name and not is_just(plain(name), "categories.none")
    }
    return {
        name
        for name, guess in guesses.items()
        if guess not in _EITHER_WAY
        and not has(plain(name), "types.income")
        and (totals[name] <= 0 or guess not in (None, "housing"))
    }


def is_card(rows: list[Row], *, seems: bool) -> bool:
    """Only a card's statement has money arriving to pay it off, and no wages are paid onto a card."""
    arriving = [f"{row.words} {plain(row.category)}" for row in rows if row.direction == "in"]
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
    to_issuer = row.direction == "out" and not card and is_just(plain(row.merchant or row.description), "rows.issuer")
    own = to_issuer or has(filed, "rows.repaying") or (not wallet and has(words, "rows.own"))
    if own and not has(words, "rows.earned") and not has(words, "rows.not_own"):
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
    stated = any(starts(plain(each), "rows.balance") for each in (row.merchant, row.description))
    return "balance" if stated or _is_balance_category(row.category) else None


@lru_cache(maxsize=1024)
def _is_balance_category(category: str) -> bool:
    return starts(plain(category), "categories.balance")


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
