"""Monthly budgets, overall and by category."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import ClassVar

from pydantic import BaseModel, computed_field
from sqlalchemy import CheckConstraint, Column, Date, Numeric, Text, func, select

from ...language.reader.reading import Choice
from ...language.wording import Localizer
from ..core.journal import Change
from ..core.records import Record, record_table
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import UnitOfWork
from .categories import learned_categories
from .entries import Entry, category_name, entries, spending
from .finding import mine, within
from .rates import Converted, convert
from .words import DAY, Period, amount_from

THRESHOLDS = (80, 100)
"""In percent."""

Spent = dict[tuple[str, str], Decimal]
"""By category and currency."""

budgets = record_table(
    "budgets",
    Column("category", Text, nullable=False),
    Column("amount", Numeric, CheckConstraint("amount > 0", name="positive"), nullable=False),
    Column("currency", Text, nullable=False),
    Column("month", Date),
    Column("rolls_from", Date),
    Column("carried", Numeric),
)


class Budget(Record, frozen=True):
    table: ClassVar = budgets
    noun: ClassVar = "budget"
    domain: ClassVar = "ledger"

    category: str
    """Empty for the budget of all spending."""
    amount: Decimal
    currency: str

    @property
    def label(self) -> str:
        return self.category

    def name(self, voice: Localizer) -> str:
        return category_name(self.category, voice) if self.category else voice.say("budget.overall")

    def details(self, voice: Localizer) -> list[str]:
        return [self.name(voice), voice.say("budget.monthly", amount=voice.money(self.amount, self.currency))]

    def line(self, voice: Localizer) -> str:
        return " · ".join(self.details(voice))


class Standing(BaseModel):
    """How much of a budget one month has used."""

    budget: Budget
    month: Period
    spent: Converted

    @computed_field
    @property
    def left(self) -> Decimal:
        return self.budget.amount - self.spent.amount

    @computed_field
    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all of it."""
        return int(100 * self.spent.amount / self.budget.amount)


def set_budget(unit: UnitOfWork, amount: str, category: str, currency: str) -> Budget:
    category = _category(unit, category)
    if not amount:
        raise Unclear("budget.how_much", slot="amount")
    old = _budgets(unit, category)
    money = amount_from(amount, currency, old[0].currency if old else unit.user.profile.currency)._asdict()
    if old:
        return unit.journal.change(old[0], **money)
    return unit.journal.add(Budget, [money | {"category": category}])[0]


def remove_budget(unit: UnitOfWork, category: str) -> Budget:
    """With no category, the overall budget, or the only one that there is."""
    every = _budgets(unit)
    wanted = _category(unit, category)
    found = [each for each in every if each.category == wanted] or ([] if category else every)
    if not found:
        raise Refusal("budget.no_match" if category else "budget.none", words=category_name(wanted, unit.voice))
    if len(found) > 1:
        choices = [Choice(label=each.line(unit.voice), value=each.category) for each in found]
        raise Unclear("question.which", slot="category", choices=choices)
    unit.journal.remove(found)
    return found[0]


def standings(unit: UnitOfWork, month: Period, category: str = "") -> list[Standing]:
    found = _budgets(unit, _category(unit, category) if category else None)
    spent = _spent(unit, month) if found else {}
    return [_standing(unit, each, month, spent) for each in found]


def crossings(unit: UnitOfWork, changes: Sequence[Change]) -> list[Standing]:
    """The budgets that these changes took to a threshold or past it."""
    added: dict[Period, Spent] = defaultdict(lambda: defaultdict(Decimal))
    for entry, sign in ((row, sign) for each in changes for row, sign in ((each.before, -1), (each.after, 1))):
        if isinstance(entry, Entry) and entry.spending:
            added[Period.month_of(entry.date)][entry.category, entry.currency] += sign * entry.spending
    found = _budgets(unit) if added else []
    crossed = []
    for month in sorted(added) if found else ():
        now = _spent(unit, month)
        earlier = {key: now.get(key, 0) - added[month].get(key, Decimal(0)) for key in now | added[month]}
        for budget in found:
            before, after = (_standing(unit, budget, month, spent) for spent in (earlier, now))
            if any(before.percent < mark <= after.percent for mark in THRESHOLDS) or after.left < 0 == before.left:
                crossed.append(after)
    return crossed


def _category(unit: UnitOfWork, words: str) -> str:
    return words and learned_categories(unit).checked(words, unit.voice)


def _budgets(unit: UnitOfWork, category: str | None = None) -> list[Budget]:
    """The overall budget comes first."""
    found = (each for each in unit.every(Budget) if category in (None, each.category))
    return sorted(found, key=lambda each: each.category != "")


def _spent(unit: UnitOfWork, month: Period) -> Spent:
    groups = (entries.c.category, entries.c.currency)
    query = select(*groups, func.sum(spending)).where(mine(unit), within(month)).group_by(*groups)
    return {(category, currency): amount for category, currency, amount in unit.connection.execute(query)}


def _standing(unit: UnitOfWork, budget: Budget, month: Period, spent: Spent) -> Standing:
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for (category, currency), amount in sorted(spent.items()):
        if budget.category in ("", category):
            amounts[currency] += amount
    return Standing(budget=budget, month=month, spent=convert(unit, amounts, budget.currency, month.end - DAY))
