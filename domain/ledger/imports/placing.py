"""Which account a statement belongs to, and whether the two then agree."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from ...core.unit_of_work import UnitOfWork
from ..account_names import (
    ELSEWHERE,
    NEW,
    account_for,
    default_account,
    find_account,
    learn_digits,
    names_of,
    set_up,
    which_account,
    with_digits,
)
from ..balances import Account, balance_on, open_accounts
from ..categories import key_of
from ..reconciling import Gap
from ..statements import Reading, Transaction
from ..statements.statement import Part
from .history import imports
from .likeness import is_plain_transfer


def place(unit: UnitOfWork, reading: Reading, name: str, words: str, *, asks: bool, preview: bool) -> dict[str, Part]:
    """Give each row that names no account that of its part of the file. Returns the parts that got one, by account.

    It is the one that `words` name, or that has the part's card number, or that its layout always went to.
    """
    known, placed = names_of(unit.every(Account)), {}
    if (own := {name for part in reading.parts for name in part.accounts}) and words not in ("", ELSEWHERE):
        known |= _as_named(unit, reading, own, words, preview=preview)
    for row in reading.transactions if own else ():
        row.account, row.to_account = (each and known.get(key_of(each), each) for each in (row.account, row.to_account))
    parts = [each for each in reading.parts if each.rows and not each.accounts]
    several = len({each.digits for each in parts} - {""}) > 1
    for part in parts if words != ELSEWHERE else ():
        numbered = with_digits(unit, part.digits) if part.digits else None
        if words and not several:
            account = _named(unit, words, part, preview=preview)
        elif several and part.digits:  # One option cannot name them all, so each is known by its number.
            account = numbered or _named(unit, NEW + part.digits, part, preview=preview)
        else:
            account = numbered or _usual(unit, part, name, asks=asks)
        if account is None:
            if open_accounts(unit):
                reading.remark("no_account")
            continue
        if isinstance(account, Account) and not preview:
            learn_digits(unit, account, part.digits)
        title, mark = (account.name, account.uid) if isinstance(account, Account) else (account, account)
        reading.remark("account", name=title)
        placed[title] = part
        for row in part.rows:
            _put(row, title, f"{row.source}/{mark}")
    return placed


def compare(unit: UnitOfWork, placed: Mapping[str, Part], *, waiting: int) -> Iterator[str]:
    """Hold each account against its statement's closing balance. One with no balance yet starts from that."""
    for name, part in placed.items():
        account, closing = find_account(unit, name), part.closing
        if not (account and closing) or closing.currency != account.currency:
            continue
        if account.stated is None:
            opening = closing.amount - sum((_moved(row, name) for row in part.rows), Decimal(0))
            with unit.journal.side_effects():
                account = unit.journal.change(
                    account, stated=opening, opening=opening, since=min(r.date for r in part.rows)
                )
        gap = Gap(account, closing.amount, balance_on(unit, account, closing.day))
        figures = {"stated": gap.stated, "expected": gap.expected, "gap": abs(gap.amount)}
        key = "agrees" if not gap.amount else "may_agree" if waiting else "differs"
        money = {figure: unit.voice.money(amount, account.currency) for figure, amount in figures.items()}
        yield unit.voice.say(f"statement.closing.{key}", name=name, day=unit.voice.day(closing.day), **money)


def _as_named(
    unit: UnitOfWork, reading: Reading, own: set[str], words: str, *, preview: bool
) -> dict[tuple[str, ...], str]:
    """A file's only account is the one that the user names, and stays so. One with several keeps its own."""
    if len(own) > 1:
        reading.remark("own_accounts")
        return {}
    [name], account = own, _named(unit, words, next(part for part in reading.parts if part.accounts), preview=preview)
    if isinstance(account, Account) and not preview and not find_account(unit, name):
        with unit.journal.side_effects():
            unit.journal.change(account, aliases=[*account.aliases, name])
    return {key_of(name): account.name if isinstance(account, Account) else account}


def _named(unit: UnitOfWork, words: str, part: Part, *, preview: bool) -> Account | str:
    """A new name sets its account up. A preview only shows the name."""
    name = (
        words.removeprefix(NEW) if words.startswith(NEW) else account_for(unit, words, "account", learning=not preview)
    )
    return (find_account(unit, name) or name) if preview else set_up(unit, name, part.rows[0].currency)


def _usual(unit: UnitOfWork, part: Part, file: str, *, asks: bool) -> Account | None:
    """A layout that has gone to two accounts, or to one with another card number, does not say which is meant."""
    query = imports.select().with_only_columns(imports.c.account).distinct()
    earlier = set(
        unit.connection.scalars(query.where(imports.c.user_id == unit.user.id, imports.c.layout == part.layout))
    )
    used = [each for each in open_accounts(unit) if each.name in earlier]
    if len(used) == 1 and not (part.digits and used[0].digits):
        return used[0]
    if (used or asks) and (question := which_account(unit, "statement.which_account", "account", name=file)):
        raise question
    return default_account(unit)


def _put(row: Transaction, account: str, source: str) -> None:
    row.source = source
    if not is_plain_transfer(row):
        row.account = account
    elif row.direction in ("in", "out"):  # A wallet's own moves say neither, and may be between any of its pots.
        ends = account, "" if row.to_account == account else row.to_account
        row.account, row.to_account = ends if row.direction == "out" else ends[::-1]


def _moved(row: Transaction, account: str) -> Decimal:
    return row.amount if row.kind in ("income", "refund") or row.to_account == account else -row.amount
