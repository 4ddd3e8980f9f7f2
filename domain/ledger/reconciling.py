"""An account against the bank: its register, a balance that the user states, and the gap between the two."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, func, select, tuple_

from ...language.reader.reading import Choice
from ..core.refusals import Unclear
from ..core.unit_of_work import UnitOfWork
from .account_names import NEW, find_account, name_for_new, set_up
from .balances import Account, balance_on, checked_balance, moved_since, movements
from .entries import Entry, entries
from .finding import mine
from .imports.matches import open_matches
from .words import Period, unchecked_amount_from

OnGap = Literal["ask", "find", "adjust"]

_SHOWN = 5


class RegisterLine(BaseModel):
    entry: Entry
    amount: Decimal
    """Negative where money left."""
    currency: str
    balance: Decimal
    """After this line, in its currency."""


@dataclass(frozen=True)
class Gap:
    account: Account
    stated: Decimal
    expected: Decimal

    @property
    def amount(self) -> Decimal:
        return self.stated - self.expected

    def worded(self, unit: UnitOfWork) -> str:
        figures = {"stated": self.stated, "expected": self.expected, "gap": abs(self.amount)}
        key = "agrees" if not self.amount else "over" if self.amount > 0 else "short"
        money = {name: unit.voice.money(each, self.account.currency) for name, each in figures.items()}
        return unit.voice.say(f"gap.{key}", name=self.account.name, **money)


def register(
    unit: UnitOfWork, account: Account, period: Period, limit: int, after: tuple[date, int] | None = None
) -> list[RegisterLine]:
    """The latest first. Before the day from which the account is followed, its balances are worked out backwards."""
    moved = movements(unit, account.name).c
    so_far = func.sum(moved.amount).over(partition_by=moved.currency, order_by=(moved.date, moved.id))
    earlier = func.sum(moved.amount).filter(moved.date < account.since).over(partition_by=moved.currency)
    line = select(*moved, (so_far - func.coalesce(earlier, 0)).label("total")).subquery().c
    query = select(*line).where(line.date >= period.start, line.date < period.end)
    if after:
        query = query.where(tuple_(line.date, line.id) < after)
    rows = unit.connection.execute(query.order_by(line.date.desc(), line.id.desc()).limit(limit)).all()
    found = {each.id: each for each in unit.newest(Entry, entries.c.id.in_([row.id for row in rows]), limit=None)}
    opening = {account.currency: account.opening}
    return [
        RegisterLine(
            entry=found[row.id],
            amount=row.amount,
            currency=row.currency,
            balance=opening.get(row.currency, 0) + row.total,
        )
        for row in rows
    ]


def state_balance(
    unit: UnitOfWork, name: str, words: str, currency: str, *, owed: bool, on_gap: OnGap
) -> tuple[Account, Gap | None]:
    """A first balance starts the account. A later one is compared with what its entries come to."""
    old = find_account(unit, name.removeprefix(NEW))
    amount, code = unchecked_amount_from(words, currency, old.currency if old else unit.user.profile.currency)
    stated, today = checked_balance(-abs(amount) if owed else amount, code), unit.now.date()
    if old and old.stated is not None and code == old.currency and not _is_untouched(unit, old):
        gap = Gap(set_up(unit, old.name), stated, balance_on(unit, old))
        if gap.amount and on_gap != "adjust":
            raise _question(unit, gap, finding=on_gap == "find")
        if gap.amount:
            _adjust(unit, gap)
        return gap.account, gap
    name = old.name if old else name_for_new(unit, name)
    opening = stated - moved_since(unit, name, today).get(code, 0)
    values = {"currency": code, "stated": stated, "since": today, "opening": opening, "closed": False}
    if old and Account.model_validate(dict(old) | values) == old:
        return old, Gap(old, stated, stated)
    return (
        unit.journal.change(old, **values) if old else unit.journal.add(Account, [values | {"name": name}])[0]
    ), None


def _is_untouched(unit: UnitOfWork, account: Account) -> bool:
    """Nothing has happened since it was given its balance today, so another figure corrects that one."""
    return account.since == unit.now.date() and balance_on(unit, account) == account.stated


def _adjust(unit: UnitOfWork, gap: Gap) -> None:
    """A transfer with one end, so that it is neither spending nor income."""
    row = {"kind": "transfer", "amount": abs(gap.amount), "currency": gap.account.currency, "date": unit.now.date()}
    end = {"to_account" if gap.amount > 0 else "account": gap.account.name}
    unit.journal.add(Entry, [row | end | {"category": "other", "note": unit.voice.say("gap.note")}])


def _question(unit: UnitOfWork, gap: Gap, *, finding: bool) -> Unclear:
    say = unit.voice.say
    lines = [gap.worded(unit), *((list(_suspects(unit, gap)) or [say("gap.no_suspect")]) if finding else [])]
    choices = [Choice(label=say(f"gap.{each}"), value=each) for each in ("find", "adjust")[finding:]]
    return Unclear("gap.found" if finding else "gap.question", slot="gap", choices=choices, facts="\n".join(lines))


def _suspects(unit: UnitOfWork, gap: Gap) -> Iterator[str]:
    """Entries that would close the gap if they were corrected, and rows that are not counted yet."""
    account, voice, row = gap.account, unit.voice, entries.c
    own = (func.lower(row.account) == func.lower(account.name)) | (
        func.lower(row.to_account) == func.lower(account.name)
    )
    recent = (row.date >= account.since) & (row.currency == account.currency)
    inward = row.kind.in_(["income", "refund"]) | func.coalesce(row.loan, "").in_(["borrowed", "collected"])
    plain_transfer = (row.kind == "transfer") & row.loan.is_(None)
    moved = movements(unit, account.name).c

    def moving(amount: Decimal) -> ColumnElement[bool]:
        return row.id.in_(select(moved.id).where(moved.amount == amount))

    tests = {
        "elsewhere": ~own & (row.amount == abs(gap.amount)) & (plain_transfer | (inward == (gap.amount > 0))),
        "extra": moving(-gap.amount),
        "reversed": moving(-gap.amount / 2),
    }
    for key, test in tests.items():
        for entry in unit.newest(Entry, recent, test, limit=_SHOWN):
            yield voice.say(f"gap.{key}", entry=entry.line(voice), name=account.name)
    unplaced = (recent, row.account == "", row.to_account == "", row.kind != "transfer")
    net = func.sum(row.amount).filter(inward), func.sum(row.amount).filter(~inward), func.count()
    came, went, count = unit.connection.execute(select(*net).where(mine(unit), *unplaced)).one()
    if count > 1:
        total = (came or 0) - (went or 0)
        key = "gap.unplaced_exactly" if total == gap.amount else "gap.unplaced"
        yield voice.say(key, count=count, amount=voice.money(Decimal(total), account.currency))
    if waiting := [each for each, _ in open_matches(unit) if account.name in (each.account, each.to_account)]:
        yield voice.say("gap.waiting", count=len(waiting))
