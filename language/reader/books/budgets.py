"""Setting, removing and asking about budgets."""

from ....tool_call import ToolCall
from ..clause import Clause
from ..inert import AMOUNTS
from ..parts import tool_call
from ..reading import Situation
from .names import find_category, find_periods


def read_budget_order(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("books.budget", "books.cap"):
        return None
    category, amounts = find_category(clause, situation), clause.marked(*AMOUNTS)
    month, rolling = month_of_budget(clause - category, category.value, situation), clause.find("plans.rollover")
    rest = (clause - category - month).without("books.monthly", "plans.only")
    rest = rest.without("plans.rollover_word") + rest.join(amounts) if rolling and amounts else rest
    if not amounts:
        removes = clause.has("books.removal") and not rest.without("books.budget_word", "books.removal")
        return tool_call("ledger_budget_delete", category=category.value, period=month) if removes else None
    amount = rest.find("books.new_value").slot("amount") if len(amounts) == 2 else amounts[0]
    rest = rest.unmarked(*AMOUNTS).without("books.budget_word", "books.setting")
    # "My budget is 500" may be about a laptop.
    firm = category or month or clause.has("books.setting", "books.monthly", "books.overall", "books.bare_budget")
    if len(amounts) > 2 or not amount or not firm or not (category or clause.has("books.budget", "books.monthly")):
        return None
    # A thing that is no category goes to the tool, which says how to make it one.
    if rest and (category or not (rest.only("thing") and clause.has("books.setting", "books.monthly"))):
        return None
    return tool_call(
        "ledger_budget_save", amount=amount, category=category.value or rest, period=month, rollover=bool(rolling)
    )


def month_of_budget(clause: Clause, category: str | None, situation: Situation) -> Clause:
    """The one month that it is for. "This month" is every month, unless there is a usual budget or a word says not."""
    periods = find_periods(clause)
    if (
        len(periods) != 1
        or periods[0][:1].match("plans.onward")
        or clause.has("plans.onward")
        or clause.marked("repeat")
    ):
        return clause[:0]
    [month] = periods
    if month.match("books.monthly") or month[:1].match("plans.this"):
        return month if clause.has("plans.only") or (category or "") in situation.names("budget") else clause[:0]
    return month if not month.only("time") or month.only("time").value.is_period else clause[:0]


def read_rollover(clause: Clause, situation: Situation) -> ToolCall | None:
    if not (clause.has("plans.rollover") and clause.has("plans.leftover")) or clause.marked(*AMOUNTS):
        return None
    category = find_category(clause, situation)
    into = clause.join(find_periods(clause - category)[-1:])
    if (clause - category - clause.join(find_periods(clause))).without("plans.rollover_word", "plans.off"):
        return None
    named = tool_call("ledger_budget_save", category=category.value, period="" if into.match("books.monthly") else into)
    return ToolCall(tool=named.tool, arguments=named.arguments | {"rollover": not clause.has("plans.off")})


def read_next_budget(clause: Clause, first: ToolCall, situation: Situation) -> ToolCall | None:
    """A category and an amount that follow another budget, and are for the same month."""
    category, amounts = find_category(clause, situation), clause.marked(*AMOUNTS)
    if not category or len(amounts) != 1 or (clause - category).unmarked(*AMOUNTS).without("books.budget_word"):
        return None
    return tool_call(first.tool, **first.arguments | {"amount": amounts[0], "category": category.value})


def read_budget_question(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("books.budget", "books.left_to_spend", "books.left"):
        return None
    category = find_category(clause, situation)
    if not (clause.has("books.budget", "books.left_to_spend") or category.value in situation.names("budget")):
        return None
    periods = (clause - category).marked("time")
    rest = (clause - category).unmarked("time").without("books.budget_word", "books.monthly", "books.budget_query")
    if rest or len(periods) > 1 or clause.has("books.how_to"):
        return None
    return tool_call("ledger_budget_list", category=category.value, period=clause.join(periods))
