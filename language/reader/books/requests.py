"""The one rule that tries all of these."""

from collections.abc import Callable

from ....tool_call import ToolCall
from ..certainty import doubted
from ..clause import Clause
from ..entries import read_entry
from ..inert import AMOUNTS, is_question, is_unreal, only_asks
from ..parts import part, tool_call
from ..reading import Doubt, Part, Situation
from .accounts import (
    find_stored_card,
    read_account_change,
    read_account_order,
    read_account_question,
    read_balance_check,
    read_bare_balance,
    read_billed,
    read_register_question,
    read_transfer,
)
from .bills import read_bill_change, read_due_day, read_warning
from .budgets import read_budget_order, read_budget_question, read_next_budget, read_rollover
from .figures import read_figure_question
from .filing import read_category_order, read_category_question, read_others_too, read_rule
from .goals import read_goal_order, read_goal_question
from .instalments import read_instalments
from .loans import read_advance, read_debt_question, read_loan, read_shared_bill
from .month_end import read_month_end_question
from .rates import read_rate_order, read_rate_question
from .recurring import read_next_recurring, read_recurring_order, read_recurring_question
from .split_payments import read_split

BookRule = Callable[[Clause, Situation], ToolCall | None]

_ORDERS: tuple[BookRule, ...] = (
    read_rollover,
    read_budget_order,
    read_goal_order,
    read_bill_change,
    read_instalments,
    read_category_order,
    read_rate_order,
    read_recurring_order,
    read_account_change,
    read_account_order,
    read_transfer,
    read_billed,
    read_loan,
    read_advance,
    read_shared_bill,
)
_QUESTIONS: tuple[BookRule, ...] = (
    read_goal_question,
    read_month_end_question,
    read_budget_question,
    read_category_question,
    read_rate_question,
    read_recurring_question,
    read_debt_question,
    read_register_question,
    read_account_question,
    read_figure_question,
)
_FOLLOWING = {"ledger_budget_save": read_next_budget, "ledger_recurring_insert": read_next_recurring}
"""For a list that begins with such a call, the rule for its later items, which may leave out what they share."""
_MOST_PIECES = 8


def read_bookkeeping_command(clause: Clause, situation: Situation) -> Part | None:
    """Orders that would otherwise be taken for a reminder, a fact or small talk."""
    cues = ("filing.any", "filing.rule", "plans.warning", "plans.warn_about", "plans.no_warning", "plans.due_day")
    if not (clause.has(*cues) or clause.marked("repeat")) or is_unreal(clause):
        return None
    words = clause.trim("cues.ordering", "cues.closing")
    orders = () if only_asks(clause) else (read_others_too, read_split, read_warning, read_due_day)
    found = next(filter(None, (rule(words, situation) for rule in (read_rule, *orders))), None)
    return found and part("ledger", clause, found)


def read_bookkeeping(clause: Clause, situation: Situation) -> Part | None:
    """One such request, or a list of them, perhaps among plain entries."""
    if checked := read_balance_check(clause, situation):
        return part("ledger", clause, checked)
    if not (clause.has("books.any", "month_end.any", "plans.any") or clause.marked("repeat")) or is_unreal(clause):
        return None
    if clause.opening("memory.firm_order"):
        return None
    if found := _read(clause, situation):
        unmarked = part("ledger", clause, found.model_copy(update={"doubt": None}))
        return doubted(unmarked, *[Doubt("direction")] * bool(found.doubt))
    pieces = _pieces(clause)
    if not 1 < len(pieces) <= _MOST_PIECES or is_question(clause):
        return None
    if (first := _read(pieces[0], situation)) and (follow := _FOLLOWING.get(first.tool)):
        later = [follow(piece, first, situation) or _read(piece, situation) for piece in pieces[1:]]
        if all(each and each.tool == first.tool for each in later):
            return part("ledger", clause, first, *filter(None, later))
    if clause.marked("time"):
        return None  # A day at the start may be meant for them all.
    own = [_read(piece, situation) for piece in pieces]
    # Only beside a loan is "transport 300" a fare. After a budget it is another budget.
    if {each.tool for each in own if each} == {"ledger_loan_insert"}:
        own = [found or _plain(piece, situation) for piece, found in zip(pieces, own, strict=True)]
    if {each.tool for each in own if each} == {"ledger_account_save"}:  # And after a balance, "savings 300" is another.
        own = [found or read_bare_balance(piece, situation) for piece, found in zip(pieces, own, strict=True)]
    return part("ledger", clause, *filter(None, own)) if all(own) else None


def _billed_entry(clause: Clause, situation: Situation) -> ToolCall | None:
    """ "Sushi 8800 yen, billed as 59.20"."""
    billed = clause.find("books.billed_at")
    entry = read_entry(clause - billed, situation) if billed and (clause - billed).marked("money") else None
    return tool_call("ledger_insert", **entry, billed=billed.slot("billed")) if entry and "amount" in entry else None


def _prepaid_entry(clause: Clause, situation: Situation) -> ToolCall | None:
    """ "Latte 5 with my coffee card". The tool asks whether the card's top-up has counted it already."""
    card = find_stored_card(clause, situation)
    entry = read_entry(clause - card, situation) if card else None
    is_expense = entry and "amount" in entry and "kind" not in entry
    return tool_call("ledger_insert", **entry | {"account": card.value}) if entry and is_expense else None


def _plain(clause: Clause, situation: Situation) -> ToolCall | None:
    entry = read_entry(clause, situation)
    return tool_call("ledger_insert", **entry) if entry and "amount" in entry else None


def _read(clause: Clause, situation: Situation) -> ToolCall | None:
    polite = clause.opening("cues.ordering")
    asks = is_question(clause) and not (polite.has("cues.request") and not (clause - polite).has("cues.question_word"))
    words = clause.without("books.jotting").trim("cues.ordering", "cues.closing")
    if not asks and (
        found := next(
            filter(None, (rule(words, situation) for rule in (*_ORDERS, _billed_entry, _prepaid_entry))), None
        )
    ):
        return found
    return next(filter(None, (rule(words, situation) for rule in _QUESTIONS)), None)


def _pieces(clause: Clause) -> list[Clause]:
    """Cut after each amount that a pause or an "and" follows."""
    pieces, rest = [], clause
    for amount in clause.marked(*AMOUNTS)[:-1]:
        tail = rest.phrase_of(amount).after(amount)
        joiner = tail.find("cues.joiner")
        pieces.append(rest.before(amount) + amount + (tail.before(joiner) if joiner else tail))
        rest -= pieces[-1]
    return [*pieces, rest]
