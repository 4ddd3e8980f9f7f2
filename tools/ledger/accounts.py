"""Accounts: their balances, registers and names."""

from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from ...domain.core.refusals import Refusal
from ...domain.ledger.account_changes import change_account, close_account, merge_accounts
from ...domain.ledger.account_names import chosen_account, default_account, find_account, set_up, which_account
from ...domain.ledger.balances import Account, balances, balances_of, open_accounts
from ...domain.ledger.entries import Entry, route
from ...domain.ledger.reconciling import OnGap, register, state_balance
from ...domain.ledger.words import ALL_TIME, period_from
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import ONE_OR_MORE, Amount, Limit, Phrase
from ..runtime.receipts import receipt
from ..runtime.views import MAX_SHOWN, View, rows_of, table_of
from .parameters import MONEY, Name, RequiredName

Digits = Annotated[tuple[Annotated[str, Field(pattern=r"^[0-9]{4}$")], ...], ONE_OR_MORE, Field(max_length=20)]
DueDay = Annotated[int, Field(ge=0, le=31)]


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Set an account's balance", tags=MONEY, rare=True)
def ledger_account_save(
    call: Call,
    account: Name = "",
    balance: Amount = "",
    owed: bool = False,
    currency: Phrase = "",
    gap: SkipJsonSchema[OnGap | None] = None,
) -> View:
    """Open an account, or say what it holds now, which shows any gap. owed is for a debt, as on a credit card."""
    unit, voice, earlier = call.unit, call.voice, len(call.unit.journal.changes)
    name = account or _implied(call).name
    if not balance and (known := find_account(unit, name)):  # Opening it again says nothing of its balance.
        return View(known := set_up(unit, known.name), _balance_lines(call, known))
    on_gap = gap or ("ask" if call.ledger.in_chat else "adjust")
    saved, found = state_balance(unit, name, balance or "0", currency, owed=owed, on_gap=on_gap)
    if not found:
        return View(saved)
    booked = [each for each in unit.journal.changes[earlier:] if isinstance(each.record, Entry)]
    lines = [found.worded(unit), *([receipt(booked, voice), _balance_lines(call, saved)] if booked else [])]
    return View(saved, "\n".join(lines))


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Change an account", tags=MONEY, timeout=120, rare=True)
def ledger_account_update(
    call: Call,
    account: RequiredName,
    name: Name = "",
    digits: Digits | None = None,
    default: bool | None = None,
    due_day: DueDay | None = None,
) -> View:
    """Rename an account, give its cards' last four digits, or make it the default for entries that name none.
    due_day is the day of the month by which a card is paid, or 0 for none.
    """
    changed = change_account(
        call.unit, chosen_account(call.unit, account), name=name, digits=digits, default=default, due_day=due_day
    )
    return View(changed, f"{call.voice.say('account.changed')} {changed.title(call.voice)}")


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Merge two accounts", tags=MONEY, timeout=120, rare=True)
def ledger_account_merge(call: Call, account: RequiredName, into: RequiredName) -> View:
    """Move an account's entries and balance into another. Only that one remains."""
    gone = chosen_account(call.unit, account)
    kept = merge_accounts(call.unit, gone, chosen_account(call.unit, into, "into"))
    return View(
        kept, f"{call.voice.say('account.merged', old=gone.name, name=kept.name)}\n{_balance_lines(call, kept)}"
    )


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Close an account", tags=MONEY, rare=True)
def ledger_account_delete(call: Call, account: RequiredName) -> View:
    """Close an account. Its entries stay, and giving it a balance reopens it."""
    voice, closed = call.voice, close_account(call.unit, chosen_account(call.unit, account))
    left = voice.listing(
        [voice.money(each.amount, each.currency) for each in balances_of(call.unit, closed) if each.amount]
    )
    remark = [voice.say("account.still_holds", name=closed.name, amount=left)] if left else []
    return View(closed, "\n".join([f"{voice.say('account.now_closed')} {closed.name}", *remark]))


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show balances", tags=MONEY, rare=True)
def ledger_account_list(call: Call, account: Name = "") -> View:
    """What each account holds."""
    voice, found = call.voice, balances(call.unit, account)
    if not found and (named := find_account(call.unit, account)):  # A closed one, or one by another name.
        found = balances_of(call.unit, named)
    if not found:
        return View([], voice.say("account.no_match" if account else "account.none", words=account))
    rows = [{"account": each.account, "amount": voice.money(each.amount, each.currency)} for each in found]
    text = "\n".join(voice.say("account.now", name=row["account"], amount=row["amount"]) for row in rows)
    return View(found, text, table_of(voice, voice.say("account.list"), rows) if len(rows) > 1 else None)


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show an account's register", tags=MONEY, rare=True)
def ledger_account_register(call: Call, account: Name = "", period: Phrase = "", limit: Limit = MAX_SHOWN) -> View:
    """An account's latest entries, with signs and a running balance."""
    unit, voice = call.unit, call.voice
    chosen = chosen_account(unit, account) if account else _implied(call)
    lines = register(unit, chosen, period_from(unit, period or ALL_TIME), limit)[::-1]
    if not lines:
        return View([], f"{voice.say('account.no_entries', name=chosen.name)}\n{_balance_lines(call, chosen)}")
    rows = [
        {
            "id": str(line.entry.id),
            "date": voice.day(line.entry.date),
            "note": line.entry.label or route(line.entry.account, line.entry.to_account),
            "amount": "+" * (line.amount > 0) + voice.money(line.amount, line.currency),
            "balance": voice.money(line.balance, line.currency),
        }
        for line in lines[-MAX_SHOWN:]
    ]
    title = voice.say("account.register", name=chosen.name)
    text = "\n".join([title, *("#{id}  {date} · {note} · {amount} → {balance}".format(**row) for row in rows)])
    return View(lines, text, table_of(voice, title, rows), rows_of([line.entry for line in lines[-MAX_SHOWN:]]))


def _implied(call: Call) -> Account:
    """The one that is meant where none is named."""
    accounts = open_accounts(call.unit)
    if found := accounts[0] if len(accounts) == 1 else default_account(call.unit):
        return found
    raise which_account(call.unit, "account.which", "account", or_none=False) or Refusal("account.none")


def _balance_lines(call: Call, account: Account) -> str:
    amounts = (call.voice.money(each.amount, each.currency) for each in balances_of(call.unit, account))
    return "\n".join(call.voice.say("account.now", name=account.name, amount=each) for each in amounts)
