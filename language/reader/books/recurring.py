"""Entries that are to post themselves."""

from datetime import datetime

from ....tool_call import ToolCall
from ...times import read_repeat
from ..clause import Clause
from ..entries import read_entry
from ..inert import AMOUNTS
from ..labels import note_of
from ..parts import tool_call
from ..reading import Situation
from .bills import warning_in
from .names import as_name, find_names, with_things

_KEPT = ("amount", "note", "kind", "category", "tags", "account", "to_account")


def read_recurring_order(clause: Clause, situation: Situation) -> ToolCall | None:
    asked = clause.has("books.recurring")
    if not (asked or clause.marked("repeat")) or clause.has("schedule.reminder"):
        return None
    if asked and clause.has("books.removal", "books.changing"):
        return _revision(clause, situation)
    warn_days, warning = warning_in(clause)
    clause -= warning
    when = _repetition(clause, situation.now)
    repeat = read_repeat(_worded(when), situation.now) if when else None
    rest = clause - when
    # "Gym 45 a month" tells a price. With a day, or a word for recording, it is an order.
    ordered = asked or rest.has("books.logging")
    if (when and (repeat is None or repeat.within_day)) or not rest.marked(*AMOUNTS):
        return None
    if not ordered and not (repeat and (repeat.month_days or repeat.weekdays) and not rest.has("books.telling")):
        return None
    rest = rest.without("books.recurring_word", "books.logging")
    label = as_name(note_of(rest.unmarked(*AMOUNTS))) if asked else ""
    entry = read_entry(rest, situation) or read_entry(with_things(rest, filter(None, [label])), situation)
    if entry is None or "when" in entry:
        return None
    timing = {"when": _worded(when), "warn_days": warn_days if warning else 0}
    return tool_call("ledger_recurring_insert", **timing, **{name: entry.get(name) for name in _KEPT})


def read_next_recurring(clause: Clause, first: ToolCall, situation: Situation) -> ToolCall | None:
    """A thing, its price and a day of the month, after another that is monthly."""
    day, earlier = clause.join(clause.marked("time")), read_repeat(first.arguments.get("when", ""), situation.now)
    when = f"every month {day.text}"
    repeat = read_repeat(when, situation.now) if earlier and earlier.unit == "month" else None
    if not (repeat and repeat.month_days and repeat.unit == "month" and not repeat.months):
        return None
    entry = read_entry((clause - day).without("cues.joiner"), situation)
    return tool_call(first.tool, when=when, **{name: entry.get(name) for name in _KEPT}) if entry else None


def read_recurring_question(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("books.recurring_noun") or clause.without("books.recurring_noun", "books.query_word"):
        return None
    return tool_call("ledger_recurring_list")


def _revision(clause: Clause, situation: Situation) -> ToolCall | None:
    when = _repetition(clause, situation.now)
    amounts = (clause - when).marked(*AMOUNTS)
    name = clause.join(find_names(clause, situation.names("recurring"))[:1])
    rest = (clause - when - name).unmarked(*AMOUNTS).without("books.recurring_word", "books.logging")
    rest = rest.without("books.removal", "books.changing", "cues.empty", "edits.all")
    if (name and rest) or (rest and not as_name(rest)) or len(amounts) > 1:
        return None
    if clause.has("books.removal") and not amounts:
        return tool_call("ledger_recurring_delete", match=name or rest, scope="all" if clause.has("edits.all") else "")
    if clause.has("books.changing") and (amounts or when):
        return tool_call("ledger_recurring_update", match=name or rest, amount=clause.join(amounts), when=_worded(when))
    return None


def _worded(when: Clause) -> str:
    """To the reader of times, "a month" is a length."""
    unit = when.match("books.per_period").slot("unit")
    return f"every {unit.text}" if unit else when.text


def _repetition(clause: Clause, now: datetime) -> Clause:
    """With its day, where that is said apart or was taken for a count: 每月 and 1号 before 房租."""
    repeats = clause.join(clause.marked("repeat") or clause.find_all("books.per_period"))
    for day in clause.marked("time", "count") if repeats else ():
        if not day & repeats and read_repeat((repeats + day).text, now):
            return repeats + day
    return repeats
