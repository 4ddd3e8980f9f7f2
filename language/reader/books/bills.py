"""Bills that the user has already: a new price, an end, a warning ahead, and a card's due day."""

from dataclasses import replace
from datetime import timedelta

from ....tool_call import ToolCall
from ...normalise import fold
from ...times import read_repeat
from ..clause import Clause
from ..inert import AMOUNTS
from ..parts import tool_call
from ..phrasing import keys_of
from ..reading import Situation
from .accounts import named_accounts
from .names import find_names, find_periods

_USUAL_WARNING = 3


def read_bill_change(clause: Clause, situation: Situation) -> ToolCall | None:
    """ "Spotify is now 12.99", "cancelled netflix". Of any other thing these tell a price, or end a reminder."""
    if not clause.has("plans.new_price", "plans.cancelled") or not (name := _bill(clause, situation)):
        return None
    periods, amounts = find_periods(clause - name), (clause - name).marked(*AMOUNTS)
    since = clause.join(periods)
    rest = (clause - name - since).unmarked(*AMOUNTS)
    if clause.has("plans.cancelled"):
        is_all = not (amounts or since or rest.without("plans.cancel_word"))
        return tool_call("ledger_recurring_delete", match=name) if is_all else None
    amount = amounts[0] if len(amounts) == 1 else clause.find("books.new_value").slot("amount")
    if not amount or len(periods) > 1 or rest.without("plans.price_word", "plans.price_verb"):
        return None
    if since and clause.has("plans.changed") and not since[:1].match("plans.onward"):
        since = clause[:0]  # "Went up in March" is no March to come.
    return tool_call("ledger_recurring_update", match=name, amount=amount, since=since)


def read_warning(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("plans.warning", "plans.warn_about", "plans.no_warning"):
        return None
    name, (days, words) = _bill(clause, situation), warning_in(clause)
    if stop := clause.find("plans.no_warning"):
        days, words = 0, stop
    if not (name and words) or (clause - name - words).without("plans.warning_word"):
        return None
    return ToolCall(tool="ledger_recurring_update", arguments={"match": name.text, "warn_days": days})


def warning_in(clause: Clause) -> tuple[int, Clause]:
    """How many days ahead the user wants to be told, and the words that say so."""
    if not (hit := clause.find("plans.warning")):
        return _USUAL_WARNING, clause.find("plans.warn_about")
    lead = hit.slot("lead")
    length = lead.only("duration").value or timedelta(
        days=0 if lead.marked("count") else 7 if lead.has("plans.a_week") else 1
    )
    days = getattr(length, "days", 0)
    return days, hit if days else clause[:0]


def read_due_day(clause: Clause, situation: Situation) -> ToolCall | None:
    """With no word that it is so every month, "visa is due on the 25th" is one thing to be reminded of."""
    times = clause.join(clause.marked("time", "repeat", "count", "ordinal"))
    is_due = clause.has("plans.repaying") or any(each[:1].match("month_end.due_lead") for each in clause.marked("time"))
    if not (clause.has("plans.due_day") or (is_due and clause.marked("repeat"))):
        return None
    owning = {f"{name}'s": name for name in situation.names("account")}
    cards = [replace(each, value=owning[each.value]) for each in find_names(clause - times, owning)]
    cards = cards or named_accounts(clause - times, situation)
    if len(cards) != 1 or (clause - times - cards[0]).without("plans.card_word", "plans.no_due_day"):
        return None
    if clause.has("plans.no_due_day"):
        return ToolCall(tool="ledger_account_update", arguments={"account": cards[0].value, "due_day": 0})
    words = times[1:] if times[:1].match("month_end.due_lead") else times
    repeat = read_repeat(words.text if clause.marked("repeat") else f"every month {words.text}", situation.now)
    if not repeat or repeat.unit != "month" or len(repeat.month_days) != 1:
        return None
    [day] = repeat.month_days
    return tool_call("ledger_account_update", account=cards[0].value, due_day=31 if day == -1 else day)


def _bill(clause: Clause, situation: Situation) -> Clause:
    """The words that name a recurring entry: its whole note, or a known thing in it."""
    names = situation.names("recurring")
    notes = [set(keys_of(fold(name))) for name in names]
    within = (each for each in clause.marked("thing") if any({t.key for t in each.tokens} <= note for note in notes))
    return next(iter(find_names(clause, names)), None) or next(within, clause[:0])
