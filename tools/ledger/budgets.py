"""Monthly budgets."""

from ...domain.core.refusals import Refusal
from ...domain.ledger.budgets import Budget, remove_budget, set_budget, standings
from ...domain.ledger.finding import Filter
from ...domain.ledger.words import Period, period_from
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Amount, Phrase
from ..runtime.receipts import receipt
from ..runtime.views import View, table_of
from .figures import bar
from .filters import about
from .parameters import MONEY, Name
from .remarks import budget_line, rates_used


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Set a budget", tags=MONEY)
def ledger_budget_save(call: Call, amount: Amount = "", category: Name = "", currency: Phrase = "") -> View:
    """Set or change the monthly budget of a category, or with none of all spending."""
    budget = set_budget(call.unit, amount, category, currency)
    month = standings(call.unit, Period.month_of(call.unit.now.date()))
    so_far = [budget_line(each, call.voice) for each in month if each.budget == budget and each.spent.amount]
    return View(budget, "\n".join([receipt(call.unit.journal.changes[-1:], call.voice), *so_far]))


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Remove a budget", tags=MONEY, rare=True)
def ledger_budget_delete(call: Call, category: Name = "") -> Budget:
    """Remove a budget."""
    return remove_budget(call.unit, category)


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show budgets", tags=MONEY)
def ledger_budget_list(call: Call, category: Name = "", period: Phrase = "") -> View:
    """How much of each budget is spent and left, by default this month."""
    unit, voice, days = call.unit, call.voice, period_from(call.unit, period)
    month = Period.month_of(days.start)
    if days.end > month.end:
        raise Refusal("budget.by_month")
    found = standings(unit, month, category)
    if not found:
        words = about(unit, None, Filter(category=category))
        return View([], voice.say("budget.no_match" if category else "budget.none", words=words))
    rows = [
        {
            "category": each.budget.name(voice),
            "amount": voice.money(each.spent.amount, each.budget.currency),
            "budget": voice.money(each.budget.amount, each.budget.currency),
            "left": voice.money(each.left, each.budget.currency),
            "bar": f"{bar(each.spent.amount, each.budget.amount)} {each.percent}%".strip(),
        }
        for each in found
    ]
    notes = dict.fromkeys(line for each in found for line in rates_used(each.spent, voice))
    table = table_of(voice, voice.say("budget.list", month=month.named(voice)), rows, "\n".join(notes))
    return View(found, "\n".join(budget_line(each, voice) for each in found), table)
