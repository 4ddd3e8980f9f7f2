"""Savings goals, and what each needs a month."""

from collections.abc import Sequence
from datetime import date
from decimal import ROUND_UP, Decimal
from typing import Any, ClassVar

from babel.numbers import get_currency_precision
from pydantic import BaseModel
from sqlalchemy import Column, Date, Numeric, Text

from ...language.reader.reading import Choice
from ...language.wording import Localizer
from ..core.records import Record, record_table
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import Selection, UnitOfWork
from .account_names import chosen_account, find_account
from .balances import balances_of, checked_balance
from .categories import key_of
from .rates import convert
from .words import DAY, amount_from, coming_period, unchecked_amount_from

savings_goals = record_table(
    "savings_goals",
    Column("name", Text, nullable=False),
    Column("amount", Numeric, nullable=False),
    Column("currency", Text, nullable=False),
    Column("deadline", Date),
    Column("saved", Numeric, nullable=False),
    Column("account", Text, nullable=False),
)


class Goal(Record, frozen=True):
    table: ClassVar = savings_goals
    noun: ClassVar = "goal"
    domain: ClassVar = "ledger"

    name: str
    """Empty for plain savings."""
    amount: Decimal
    currency: str
    deadline: date | None
    saved: Decimal
    """What the user has said is put aside. It counts where no account does."""
    account: str
    """The account whose balance is what has been saved, if any."""

    @property
    def label(self) -> str:
        return self.name

    def details(self, voice: Localizer) -> list[str]:
        what = f"{self.name or voice.say('goal.unnamed')} {voice.money(self.amount, self.currency)}"
        deadline = voice.say("goal.by", day=voice.day(self.deadline)) if self.deadline else ""
        saved = voice.say("goal.put_aside", amount=voice.money(self.saved, self.currency)) if self.saved else ""
        return [what, deadline, self.account or saved]

    def line(self, voice: Localizer) -> str:
        return " · ".join(filter(None, self.details(voice)))


class Progress(BaseModel):
    goal: Goal
    saved: Decimal
    left: Decimal
    months: int | None
    """How many monthly payments fit before the deadline, with one today. None if it has none, and 0 once it is past."""
    monthly: Decimal | None

    def line(self, voice: Localizer) -> str:
        figures = {"saved": self.saved, "amount": self.goal.amount, "left": self.left, "monthly": self.monthly}
        said = {name: voice.money(amount or Decimal(0), self.goal.currency) for name, amount in figures.items()}
        state = "reached" if not self.left else {None: "open", 0: "overdue"}.get(self.months, "needs")
        day, name = self.goal.deadline and voice.day(self.goal.deadline), self.goal.name or voice.say("goal.unnamed")
        return voice.say(f"goal.{state}", name=name, day=day, count=self.months, **said)


def save_goal(
    unit: UnitOfWork,
    ids: Sequence[int],
    name: str,
    *,
    amount: str,
    by: str,
    saved: str,
    add: str,
    account: str,
    new_name: str,
) -> Goal:
    """An amount under a new name makes a goal."""
    old = next((each for each in unit.every(Goal) if key_of(each.name) == key_of(name)), None)
    if ids or (not amount and (saved or add or goals_named(unit, name))):
        old = _chosen(unit, ids, name)
    if not (old or amount):
        raise Unclear("goal.how_much", slot="amount")
    values: dict[str, Any] = {"name": name, "deadline": None, "saved": Decimal(0), "account": ""}
    if old:
        values = old.model_dump(exclude={"id"}) | ({"name": new_name} if new_name else {})
    if amount:
        values |= amount_from(amount, "", old.currency if old else unit.user.profile.currency)._asdict()
    if by:
        values["deadline"] = _deadline(unit, by)
    if account:
        values["account"] = chosen_account(unit, account).name
    elif saved or add:
        values |= _put_aside(values, saved, add)
    return unit.journal.change(old, **values) if old else unit.journal.add(Goal, [values])[0]


def supposed_goal(unit: UnitOfWork, name: str, amount: str, by: str) -> Goal:
    """One that is not stored."""
    money = amount_from(amount, "", unit.user.profile.currency)._asdict()
    return Goal.model_construct(name=name, **money, deadline=_deadline(unit, by), saved=Decimal(0), account="")


def delete_goal(unit: UnitOfWork, ids: Sequence[int], name: str) -> Goal:
    goal = _chosen(unit, ids, name)
    unit.journal.remove([goal])
    return goal


def goals_named(unit: UnitOfWork, words: str) -> list[Goal]:
    """The goal of that name, or those whose names have the words. With no words, all."""
    every, wanted = unit.every(Goal), key_of(words)
    exact = [each for each in every if wanted and key_of(each.name) == wanted]
    return exact or [each for each in every if set(wanted) <= set(key_of(each.name))]


def progress(unit: UnitOfWork, goal: Goal) -> Progress:
    today, saved = unit.now.date(), goal.saved
    if account := goal.account and find_account(unit, goal.account):
        held = {each.currency: each.amount for each in balances_of(unit, account)}
        saved = convert(unit, held, goal.currency, today).amount
    left, months, monthly = max(goal.amount - saved, Decimal(0)), None, None
    if last := goal.deadline:
        is_reached = last.day >= today.day or (last + DAY).day == 1
        months = max(12 * (last.year - today.year) + last.month - today.month + is_reached, 0)
    if months:
        monthly = (left / months).quantize(Decimal(10) ** -get_currency_precision(goal.currency), ROUND_UP)
    return Progress(goal=goal, saved=saved, left=left, months=months, monthly=monthly)


def _chosen(unit: UnitOfWork, ids: Sequence[int], name: str) -> Goal:
    found = unit.choose(Goal, Selection(ids)) if ids else goals_named(unit, name)
    if not found:
        raise Refusal("goal.no_match" if name else "goal.none", words=name)
    if len(found) > 1:
        choices = [Choice(label=each.line(unit.voice), value=[each.id]) for each in found]
        raise Unclear("question.which", slot="ids", choices=choices)
    return found[0]


def _deadline(unit: UnitOfWork, words: str) -> date:
    """The last day of what the words name."""
    day = coming_period(unit, words).end - DAY
    if day < unit.now.date() or day.year >= 2200:
        raise Refusal("goal.past", words=words)
    return day


def _put_aside(goal: dict[str, Any], saved: str, add: str) -> dict[str, Any]:
    """To state what is saved parts a goal from its account. To add to one that has an account is a transfer."""
    if add and goal["account"]:
        raise Refusal("goal.follows", account=goal["account"])
    amount, currency = unchecked_amount_from(saved or add, "", goal["currency"])
    if currency != goal["currency"]:
        raise Refusal("goal.currency", currency=goal["currency"])
    if (total := amount if saved else goal["saved"] + amount) < 0:
        raise Refusal("entry.not_positive")
    return {"saved": checked_balance(total, currency), "account": ""}
