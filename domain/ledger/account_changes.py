"""Renaming, merging and closing accounts, with everything that names them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func

from ..core.records import Record
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .account_names import checked_name, find_account, with_digits
from .balances import Account, balance_on
from .categories import key_of
from .entries import Entry
from .recurring import Recurring


def change_account(
    unit: UnitOfWork,
    account: Account,
    *,
    name: str,
    digits: Sequence[str] | None,
    default: bool | None,
    due_day: int | None,
) -> Account:
    """It still answers to its old name, so that a file which uses that finds it."""
    values: dict[str, Any] = {} if default is None else {"is_default": default}
    values |= {} if due_day is None else {"due_day": due_day or None}
    aliases = list(account.aliases)
    if digits is not None:
        for each in digits:
            if (holder := with_digits(unit, each)) and holder.id != account.id:
                raise Refusal("account.digits_taken", digits=each, name=holder.name)
        aliases = [*(each for each in aliases if not each.isdigit()), *digits]
    if name and (name := checked_name(name)) != account.name:
        if (other := find_account(unit, name)) and other.id != account.id:
            raise Refusal("account.exists", name=other.name, old=account.name)
        values["name"] = name
        aliases = [each for each in (*aliases, account.name) if key_of(each) != key_of(name)]
    if default and account.closed:
        raise Refusal("account.is_closed", name=account.name)
    values["aliases"] = list(dict.fromkeys(aliases))
    if Account.model_validate(dict(account) | values) == account:
        raise Refusal("account.already_so", name=account.name)
    changed = unit.journal.change(account, **values)
    with unit.journal.side_effects():
        if default:
            others = [each for each in unit.every(Account) if each.is_default and each.id != account.id]
            unit.journal.change_all(others, is_default=False)
        if "name" in values:
            _rename(unit, account.name, name)
    return changed


def merge_accounts(unit: UnitOfWork, account: Account, into: Account) -> Account:
    """`into` then holds what both held. A transfer between the two no longer names either."""
    if account.id == into.id:
        raise Refusal("account.already_so", name=account.name)
    if account.currency != into.currency:
        raise Refusal("account.currencies_differ", name=account.name, other=into.name)
    total = balance_on(unit, account) + balance_on(unit, into)
    with unit.journal.side_effects():
        unit.journal.remove([account])
        _rename(unit, account.name, into.name)
        for kind in (Entry, Recurring):
            ends = (func.lower(kind.table.c[end]) == func.lower(into.name) for end in ("account", "to_account"))
            within = [each for each in unit.newest(kind, *ends, limit=None) if not getattr(each, "billed_amount", 0)]
            unit.journal.change_all(within, account="", to_account="")
    opening = into.opening + total - balance_on(unit, into)
    is_stated = into.stated is not None or account.stated is not None
    return unit.journal.change(
        into,
        opening=opening,
        stated=(into.stated or 0) + opening - into.opening if is_stated else None,
        aliases=[*into.aliases, *account.aliases, account.name],
        is_default=into.is_default or account.is_default,
        due_day=into.due_day or account.due_day,
        closed=into.closed and account.closed,
    )


def close_account(unit: UnitOfWork, account: Account) -> Account:
    """Its entries and its register stay. A recurring entry would go on moving it unseen, so none may be left."""
    if account.closed:
        raise Refusal("account.is_closed", name=account.name)
    for rule in unit.every(Recurring):
        if rule.next_date and account.name.lower() in (rule.account.lower(), rule.to_account.lower()):
            raise Refusal("account.still_recurs", name=account.name, rule=rule.line(unit.voice))
    return unit.journal.change(account, closed=True, is_default=False)


def _rename(unit: UnitOfWork, old: str, new: str) -> None:
    """In every kind of row that names an account."""
    for kind in (each for each in Record.kinds.values() if each.domain == "ledger"):
        for column in (each for each in kind.table.c if each.name in ("account", "to_account")):
            rows = unit.newest(kind, func.lower(column) == func.lower(old), limit=None)
            unit.journal.change_all(rows, **{column.name: new})
