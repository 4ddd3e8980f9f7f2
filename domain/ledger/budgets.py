"""Monthly budgets, overall and by category."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar

from pydantic import BaseModel, computed_field
from sqlalchemy import CheckConstraint, Column, Date, DateTime, Numeric, Text, case, func, literal_column, select

from ...language.reader.reading import Choice
from ...language.wording import Localizer
from ..core.journal import Change
from ..core.records import Record, record_table
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import UnitOfWork
from .categories import learned_categories
from .entries import Entry, category_name
from .finding import mine, within
from .rates import Converted, convert
from .splits import shares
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
    month: date | None = None
    """The first day of the one month that it is for, in place of the usual budget."""
    rolls_from: date | None = None
    """The first day of the first month whose remainder is added to the next."""
    carried: Decimal | None = None
    """What that month began with. It keeps earlier months from being measured anew when the amount changes."""

    @property
    def label(self) -> str:
        return self.category

    def name(self, voice: Localizer) -> str:
        return category_name(self.category, voice) if self.category else voice.say("budget.overall")

    def details(self, voice: Localizer) -> list[str]:
        amount, month = voice.money(self.amount, self.currency), self.month and Period.month_of(self.month).named(voice)
        extent = voice.say("budget.one_month" if month else "budget.monthly", amount=amount, month=month)
        return [self.name(voice), extent, voice.say("budget.rolls_over") if self.rolls_from else ""]

    def line(self, voice: Localizer) -> str:
        return " · ".join(filter(None, self.details(voice)))


class Standing(BaseModel):
    """How much of a budget one month has used."""

    budget: Budget
    month: Period
    spent: Converted
    carried: Decimal = Decimal(0)
    """Left over from earlier months."""

    @property
    def limit(self) -> Decimal:
        return self.budget.amount + self.carried

    @computed_field
    @property
    def left(self) -> Decimal:
        return self.limit - self.spent.amount

    @computed_field
    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means all of it."""
        return int(100 * self.spent.amount / self.limit)

    def line(self, voice: Localizer) -> str:
        figures = {"spent": self.spent.amount, "amount": self.limit, "rest": abs(self.left), "carried": self.carried}
        said = {name: voice.money(amount, self.budget.currency) for name, amount in figures.items()}
        named = {"name": self.budget.name(voice), "month": self.month.named(voice), "percent": self.percent}
        line = voice.say("budget.over" if self.left < 0 else "budget.left", **named, **said)
        carried = [voice.say("budget.carried", **said)] if self.carried else []
        return voice.say("format.semicolon").join([line, *carried, *self.spent.notes(voice)])


def set_budget(
    unit: UnitOfWork, amount: str, category: str, currency: str, month: date | None, rollover: bool | None
) -> Budget:
    """With a `month`, for that one alone. `rollover` is left as it is by None."""
    category = _category(unit, category)
    if not amount:
        raise Unclear("budget.how_much", slot="amount")
    if month and rollover:
        raise Refusal("budget.rolls_monthly")
    known = {each.month: each for each in _budgets(unit, category)}
    old, usual = known.get(month), known.get(month) or known.get(None)
    values = amount_from(amount, currency, usual.currency if usual else unit.user.profile.currency)._asdict()
    this = Period.month_of(unit.now.date())
    if rollover or (rollover is None and old and old.rolls_from):
        kept = _carried(unit, category, this) if old and old.currency == values["currency"] else None
        values |= {"rolls_from": this.start, "carried": kept}
    else:
        values |= {"rolls_from": None, "carried": None}
    if old:
        return unit.journal.change(old, **values)
    return unit.journal.add(Budget, [values | {"category": category, "month": month}])[0]


def set_rollover(unit: UnitOfWork, category: str, into: date | None, *, on: bool) -> list[Budget]:
    """Of a category's usual budget, or with none of all. `into` is the first month to gain, by default the next."""
    found = [each for each in _budgets(unit, _category(unit, category) or None) if not each.month]
    if not found:
        raise Refusal("budget.no_match" if category else "budget.none", words=category)
    first = Period.month_of(into - DAY if into else unit.now.date()).start

    def values(budget: Budget) -> dict[str, Any]:
        if on and budget.rolls_from and budget.rolls_from <= first:
            return {"rolls_from": budget.rolls_from}
        return {"rolls_from": first if on else None, "carried": None}

    return [unit.journal.change(each, **values(each)) for each in found]


def remove_budget(unit: UnitOfWork, category: str, month: date | None) -> Budget:
    """With no category, the overall budget, or the only one there is. With no month, the usual one if there is one."""
    this, wanted = Period.month_of(unit.now.date()).start, _category(unit, category)
    fitting = (each for each in _budgets(unit) if (each.month == month if month else (each.month or this) >= this))
    every = {each.category: each for each in sorted(fitting, key=lambda each: each.month or date.min, reverse=True)}
    found = [every[wanted]] if wanted in every else [] if category else sorted(every.values(), key=lambda each: each.id)
    if not found:
        words = " ".join(filter(None, [category_name(wanted, unit.voice), month and f"{month:%Y-%m}"]))
        raise Refusal("budget.no_match" if words else "budget.none", words=words)
    if len(found) > 1:
        choices = [Choice(label=each.line(unit.voice), value=each.category) for each in found]
        raise Unclear("question.which", slot="category", choices=choices)
    unit.journal.remove(found)
    return found[0]


def standings(unit: UnitOfWork, month: Period, category: str = "") -> list[Standing]:
    found = _applying(_budgets(unit, _category(unit, category) if category else None), month)
    spent = _spent(unit, month)[month] if found else {}
    return [_standing(unit, each, month, spent) for each in found]


def budget_warnings(unit: UnitOfWork, changes: Sequence[Change], since: date = date.min) -> Iterator[str]:
    """A line for each budget that these changes took to a threshold or past it, counting entries from a day on."""
    added: dict[Period, Spent] = defaultdict(lambda: defaultdict(Decimal))
    for entry, sign in ((row, sign) for each in changes for row, sign in ((each.before, -1), (each.after, 1))):
        if isinstance(entry, Entry) and entry.spending and entry.date >= since:
            for part in entry.parts:
                spent = part.amount if entry.kind == "expense" else -part.amount
                added[Period.month_of(entry.date)][part.category, entry.currency] += sign * spent
    for month in sorted(added):
        for after in standings(unit, month):
            rise = convert(unit, _amounts(after.budget, added[month]), after.budget.currency, month.end - DAY)
            earlier = rise.model_copy(update={"amount": after.spent.amount - rise.amount})
            before = after.model_copy(update={"spent": earlier})
            if any(before.percent < mark <= after.percent for mark in THRESHOLDS) or after.left < 0 == before.left:
                yield unit.voice.say("budget.warning", line=after.line(unit.voice))


def recently(unit: UnitOfWork) -> date:
    """The first day of last month. Of many entries that come at once, only those since are worth a warning."""
    return Period.month_of(unit.now.date().replace(day=1) - DAY).start


def _category(unit: UnitOfWork, words: str) -> str:
    return words and learned_categories(unit).checked(words, unit.voice)


def _budgets(unit: UnitOfWork, category: str | None = None) -> list[Budget]:
    """The overall budget comes first."""
    found = (each for each in unit.every(Budget) if category in (None, each.category))
    return sorted(found, key=lambda each: each.category != "")


def _applying(found: list[Budget], month: Period) -> list[Budget]:
    """For each category, the month's own budget or else the usual one."""
    own = {each.category for each in found if each.month == month.start}
    return [each for each in found if each.month == (month.start if each.category in own else None)]


def _spent(unit: UnitOfWork, period: Period) -> dict[Period, Spent]:
    """By month."""
    rows = shares(mine(unit), within(period)).c
    spending = case({"expense": rows.amount, "refund": -rows.amount}, value=rows.kind, else_=0)
    groups = (
        func.date_trunc(literal_column("'month'"), rows.date.cast(DateTime)).cast(Date),
        rows.category,
        rows.currency,
    )
    query = select(*groups, func.sum(spending)).group_by(*groups)
    spent: dict[Period, Spent] = defaultdict(dict)
    for day, category, currency, amount in unit.connection.execute(query):
        spent[Period.month_of(day)][category, currency] = amount
    return spent


def _amounts(budget: Budget, spent: Spent) -> dict[str, Decimal]:
    """What counts against a budget, by currency."""
    amounts: dict[str, Decimal] = defaultdict(Decimal)
    for (category, currency), amount in sorted(spent.items()):
        if budget.category in ("", category):
            amounts[currency] += amount
    return amounts


def _standing(unit: UnitOfWork, budget: Budget, month: Period, spent: Spent) -> Standing:
    used = convert(unit, _amounts(budget, spent), budget.currency, month.end - DAY)
    return Standing(budget=budget, month=month, spent=used, carried=_carried(unit, budget.category, month))


def _carried(unit: UnitOfWork, category: str, into: Period) -> Decimal:
    """What the months before left over, up to the one that is running. Overspending uses it up, but is no debt."""
    known = {each.month: each for each in _budgets(unit, category)}
    usual = known.get(None)
    if not (usual and usual.rolls_from and usual.rolls_from <= into.start):
        return Decimal(0)
    end = min(into.start, Period.month_of(unit.now.date()).end)
    month, carried = Period.month_of(usual.rolls_from), usual.carried or Decimal(0)
    spent = _spent(unit, Period(month.start, end)) if month.start < end else {}
    while month.start < end:
        budget = known.get(month.start, usual)
        if budget.currency == usual.currency:
            used = convert(unit, _amounts(budget, spent[month]), budget.currency, month.end - DAY)
            carried = max(carried + budget.amount - used.amount, Decimal(0))
        month = Period.month_of(month.end)
    return carried if known.get(into.start, usual).currency == usual.currency else Decimal(0)
