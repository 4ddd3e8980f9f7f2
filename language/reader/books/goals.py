"""Savings goals: setting one, adding to it, and asking how far it has come."""

from datetime import timedelta
from typing import Any

from ....tool_call import ToolCall
from ...normalise import fold
from ...times import Direction, read_time
from ..clause import Clause
from ..inert import AMOUNTS
from ..parts import tool_call
from ..phrasing import keys_of
from ..reading import Situation
from .accounts import named_accounts
from .names import find_periods

_SOONEST = timedelta(days=28)
"""Money to be put away sooner than this is a thing to do, unless it is called a goal."""
_LONGEST_NAME = 6


def read_goal_order(clause: Clause, situation: Situation) -> ToolCall | None:
    shape, hit = clause.trim("books.lead", "books.tail").classify("plans.goals")
    if shape and (name := _known(hit.slot("name"), situation)) is not None:
        if shape == "delete":
            return tool_call("ledger_goal_delete", name=name)
        return tool_call("ledger_goal_save", name=name, **{shape: hit.slot("amount")})
    aim = _aim(clause, situation)
    return tool_call("ledger_goal_save", **aim) if aim else None


def read_goal_question(clause: Clause, situation: Situation) -> ToolCall | None:
    """How the goals stand, or what an amount by a day would take. A question sets no goal."""
    if clause.marked(*AMOUNTS):
        asking = clause.has("books.monthly") and clause.has("books.how_much")
        aim = _aim(clause.without("plans.pace"), situation) if asking else None
        return tool_call("ledger_goal_list", name=aim["name"], amount=aim["amount"], by=aim["by"]) if aim else None
    if not (clause.has("plans.goal") or (clause.has("plans.towards", "plans.saving") and situation.names("goal"))):
        return None
    words = clause.without("plans.goal_query")
    if words:
        return tool_call("ledger_goal_list", name=name) if (name := _known(words, situation)) else None
    is_about_money = situation.names("goal") or clause.has("plans.savings_goal")
    return tool_call("ledger_goal_list") if clause.has("plans.goal") and is_about_money else None


def _aim(clause: Clause, situation: Situation) -> dict[str, Any] | None:
    """An amount to save, with its deadline, what it is for and the account that holds it."""
    amounts, periods = clause.marked(*AMOUNTS), find_periods(clause) or clause.marked("duration")
    if not clause.has("plans.saving") or len(amounts) != 1 or len(periods) > 1 or clause.marked("repeat"):
        return None
    by, accounts = clause.join(periods), named_accounts(clause.without("plans.goal"), situation)[:1]
    deadline = read_time(by.text, situation.now, Direction.FORWARD) if by else None
    is_far = deadline and deadline.end - situation.now.replace(tzinfo=deadline.end.tzinfo) >= _SOONEST
    if not (is_far or (clause.has("plans.savings_goal") and (deadline or not by))):
        return None
    rest = clause - amounts[0] - by - clause.join(accounts)
    named = max((run.ending("plans.goal_name") for run in rest.runs()), key=len, default=rest)
    name = named.slot("name").trim("books.name_opening", "plans.goal_ending")
    if (rest - named).without("plans.goal_word") or name.size > _LONGEST_NAME:
        return None
    return {"name": name, "amount": amounts[0], "by": by, "account": accounts[0].value if accounts else ""}


def _known(words: Clause, situation: Situation) -> str | None:
    """The words as a goal's name, which is empty for "my savings goal". None if the user has no such goal."""
    name = words.without("plans.goal").trim("books.name_opening", "plans.goal_ending")
    name = name.match("plans.goal_name").slot("name") or name
    wanted = set(keys_of(fold(name.text)))
    is_known = any(wanted <= set(keys_of(fold(each))) for each in situation.names("goal"))
    return name.text if is_known and (name or not words or words.has("plans.goal")) else None
