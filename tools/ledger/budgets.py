"""Monthly budgets."""

from ...domain.core.refusals import Refusal
from ...domain.ledger.budgets import Budget, remove_budget, set_budget, set_rollover, standings
from ...domain.ledger.finding import Filter
from ...domain.ledger.words import Period, coming_period, period_from
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Amount, Phrase
from ..runtime.receipts import receipt
from ..runtime.views import View, table_of
from .figures import bar
from .filters import about
from .parameters import MONEY, Name


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Set a budget", tags=MONEY)
def ledger_budget_save(
    call: Call,
    amount: Amount = "",
    category: Name = "",
    currency: Phrase = "",
    period: Phrase = "",
    rollover: bool | None = None,
) -> View:
    """Set or change the monthly budget of a category, or with none of all spending. period makes it for that month
    alone. rollover adds what is left to the next month; with no amount or category it is set for every budget.
    """
    unit, earlier = call.unit, len(call.unit.journal.changes)
    month = _month(coming_period(unit, period)).start if period else None
    if rollover is not None and not amount:
        saved = set_rollover(unit, category, month, on=rollover)
    else:
        saved = [set_budget(unit, amount, category, currency, month, rollover)]
    found = standings(unit, Period.month_of(month or unit.now.date()))
    so_far = [each.line(call.voice) for each in found if each.budget in saved and (each.spent.amount or each.carried)]
    text = "\n".join([receipt(unit.journal.changes[earlier:], call.voice), *so_far])
    return View(saved[0] if len(saved) == 1 else saved, text)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Remove a budget", tags=MONEY, rare=True)
def ledger_budget_delete(call: Call, category: Name = "", period: Phrase = "") -> Budget:
    """Remove a budget, or with period the one for that month alone."""
    return remove_budget(call.unit, category, _month(coming_period(call.unit, period)).start if period else None)


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show budgets", tags=MONEY)
def ledger_budget_list(call: Call, category: Name = "", period: Phrase = "") -> View:
    """How much of each budget is spent and left, by default this month."""
    unit, voice, month = call.unit, call.voice, _month(period_from(call.unit, period))
    if period and (ahead := coming_period(unit, period)).start - unit.now.date() < unit.now.date() - month.end:
        month = _month(ahead)  # In April, "May" is the one that is being planned.
    found = standings(unit, month, category)
    if not found:
        words = about(unit, None, Filter(category=category))
        return View([], voice.say("budget.no_match" if category else "budget.none", words=words))
    rows = [
        {
            "category": each.budget.name(voice),
            "amount": voice.money(each.spent.amount, each.budget.currency),
            "budget": voice.money(each.limit, each.budget.currency),
            "left": voice.money(each.left, each.budget.currency),
            "bar": f"{bar(each.spent.amount, each.limit)} {each.percent}%".strip(),
        }
        for each in found
    ]
    notes = dict.fromkeys(line for each in found for line in each.spent.notes(voice))
    table = table_of(voice, voice.say("budget.list", month=month.named(voice)), rows, "\n".join(notes))
    return View(found, "\n".join(each.line(voice) for each in found), table)


def _month(days: Period) -> Period:
    month = Period.month_of(days.start)
    if days.end > month.end:
        raise Refusal("budget.by_month")
    return month
