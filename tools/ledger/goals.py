"""Savings goals."""

from ...domain.ledger.goals import Goal, delete_goal, goals_named, progress, save_goal, supposed_goal
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Amount, FutureTime, Ids, Phrase
from ..runtime.receipts import receipt
from ..runtime.views import View
from .filters import account_meant
from .parameters import MONEY, Name


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Set a savings goal", tags=MONEY, rare=True)
def ledger_goal_save(
    call: Call,
    name: Name = "",
    amount: Amount = "",
    by: FutureTime = "",
    saved: Amount = "",
    add: Amount = "",
    account: Name = "",
    new_name: Name = "",
    ids: Ids = (),
) -> View:
    """Set or change a savings goal. saved is all that is put aside so far, and add is more; or follow an account."""
    unit, given = call.unit, {"amount": amount, "by": by, "saved": saved, "add": add, "new_name": new_name}
    goal = save_goal(unit, ids, name, **given, account=account_meant(unit, account))
    lines = [receipt(unit.journal.changes[-1:], call.voice), progress(unit, goal).line(call.voice)]
    return View(goal, "\n".join(lines))


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Remove a savings goal", tags=MONEY, rare=True)
def ledger_goal_delete(call: Call, name: Name = "", ids: Ids = ()) -> Goal:
    """Remove a savings goal."""
    return delete_goal(call.unit, ids, name)


@tool(Toolset.LEDGER, risk=Risk.READ, title="Show savings goals", tags=MONEY, rare=True)
def ledger_goal_list(call: Call, name: Name = "", amount: Phrase = "", by: Phrase = "") -> View:
    """How far each savings goal has come, and what it needs a month. With amount and by, what a new one would need."""
    if amount:
        trial = progress(call.unit, supposed_goal(call.unit, name, amount, by))
        return View({"months": trial.months, "monthly": trial.monthly}, trial.line(call.voice))
    found = [progress(call.unit, each) for each in goals_named(call.unit, name)]
    empty = call.voice.say("goal.no_match" if name else "goal.none", words=name)
    return View(found, "\n".join(each.line(call.voice) for each in found) or empty)
