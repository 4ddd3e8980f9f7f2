"""Setting, removing and asking about budgets."""

from ....tool_call import ToolCall
from ..clause import Clause
from ..inert import AMOUNTS
from ..parts import tool_call
from ..reading import Situation
from .names import find_category


def read_budget_order(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("books.budget", "books.cap"):
        return None
    category, amounts = find_category(clause, situation), clause.marked(*AMOUNTS)
    rest = (clause - category).without("books.monthly")
    if not amounts:
        removes = clause.has("books.removal") and not rest.without("books.budget_word", "books.removal")
        return tool_call("ledger_budget_delete", category=category.value) if removes else None
    amount = rest.find("books.new_value").slot("amount") if len(amounts) == 2 else amounts[0]
    rest = rest.unmarked(*AMOUNTS).without("books.budget_word", "books.setting")
    # "My budget is 500" may be about a laptop.
    firm = category or clause.has("books.setting", "books.monthly", "books.overall", "books.bare_budget")
    if len(amounts) > 2 or not amount or not firm or not (category or clause.has("books.budget", "books.monthly")):
        return None
    # A thing that is no category goes to the tool, which says how to make it one.
    if rest and (category or not (rest.only("thing") and clause.has("books.setting", "books.monthly"))):
        return None
    return tool_call("ledger_budget_save", amount=amount, category=category.value or rest)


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
