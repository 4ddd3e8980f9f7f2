"""Questions at the end of a month: net worth, what is due, subscriptions and what is unfiled."""

from ....tool_call import ToolCall
from ..clause import Clause
from ..inert import AMOUNTS
from ..parts import tool_call
from ..reading import Situation
from .names import find_periods


def read_month_end_question(clause: Clause, situation: Situation) -> ToolCall | None:
    """Each is taken only if its own words and a period are all that is said."""
    periods = find_periods(clause)
    period, words = clause.join(periods), clause - clause.join(periods)
    if len(periods) > 1 or words.marked(*AMOUNTS) or clause.has("books.how_to"):
        return None

    def is_only(*rules: str) -> bool:
        return not words.without("month_end.filler", *rules)

    if clause.has("month_end.worth") and is_only("month_end.worth"):
        return None if period else tool_call("ledger_net_worth")
    if _asks_what_is_due(clause, period, situation) and is_only("month_end.due", "month_end.due_word"):
        return tool_call("ledger_recurring_list", show="due", period=period)
    if clause.has("month_end.subscriptions") and is_only("month_end.subscription_word"):
        if period:
            tool = "ledger_summary" if clause.has("ledger.total", "books.how_much") else "ledger_list"
            return tool_call(tool, match="subscriptions", period=period)
        return tool_call("ledger_recurring_list", show="subscriptions")
    if clause.has("month_end.unfiled") and is_only("month_end.unfiled"):
        return tool_call("ledger_list", category="other", period=period)
    return None


def _asks_what_is_due(clause: Clause, period: Clause, situation: Situation) -> bool:
    """With no word for money it may be about reminders: always for one day, and for a user who has no bills."""
    if not (clause.has("month_end.due") or (period[:1].match("month_end.due_lead") and period != clause)):
        return False
    if clause.has("month_end.bill", "month_end.paying"):
        return True
    is_one_day = any(not each.value.is_period for each in period.marked("time"))
    return not is_one_day and bool(situation.names("recurring") or situation.names("account"))
