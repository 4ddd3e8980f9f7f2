"""Averages, comparisons, and totals that are broken down, converted, narrowed or over all time."""

from datetime import datetime
from itertools import permutations
from typing import Any

from ....tool_call import ToolCall
from ...times import Direction, read_time
from ..clause import Clause
from ..inert import is_question
from ..parts import tool_call
from ..reading import Situation
from ..spending import read_filters, read_spending_question
from .names import find_currencies, find_periods, find_tags
from .narrowing import narrowing

# By the days in a period, the tool's words for the one of that length which holds today. A month is its default.
_CURRENT = {1: "today", 7: "this week", 365: "this year", 366: "this year"}


def read_figure_question(clause: Clause, situation: Situation) -> ToolCall | None:
    tags = find_tags(clause)
    if len(tags) > 1:
        return None
    narrowed, words = narrowing(clause - clause.join(tags), situation)
    narrowed |= {"tag": tags[0].value} if tags else {}
    if words.has("month_end.saved"):
        narrowed, words = narrowed | {"kind": "saved"}, words.without("month_end.saved")
    if not (narrowed or clause.has("books.figure") or clause.marked("repeat")):
        return None
    found = _figure(words, situation, narrowed)
    if found is None and narrowed and "kind" not in narrowed:
        found = _plain(words, situation, is_tagged=bool(tags))
    is_bounded = bool(narrowed.keys() & {"over", "under"})
    if found and is_bounded and found.tool == "ledger_summary" and not clause.has("books.how_much", "books.figure"):
        found = tool_call("ledger_list", **{"kind": "expense"} | found.arguments)
    if found is None or (found.tool in ("ledger_average", "ledger_compare") and is_bounded):
        return None
    return tool_call(found.tool, **found.arguments | narrowed)


def _plain(clause: Clause, situation: Situation, *, is_tagged: bool) -> ToolCall | None:
    """A total or a list, of which other words have said that it is about entries."""
    if plain := read_spending_question(clause, situation):
        tool, arguments = plain.intents[0].tool, plain.intents[0].arguments
        if tool == "ledger_summary":
            return plain.intents[0]
        implied = {"limit": tool == "ledger_get_latest" and 1, "kind": clause.has("month_end.expenses") and "expense"}
        return tool_call("ledger_list", **implied | arguments)
    periods = find_periods(clause)
    rest = (clause - clause.join(periods)).without("month_end.activity", "month_end.spent_through")
    if is_tagged or len(periods) > 1 or rest.marked("money", "number", "duration"):
        return None
    filters = read_filters(rest.without("month_end.filler") + rest.join(rest.marked("thing")), situation)
    adds_up = clause.has("books.how_much") and clause.has("month_end.spent_through", "month_end.activity")
    lists = clause.has("month_end.whole") and not clause.has("books.how_much") and (not filters or is_question(clause))
    if filters is None or not (adds_up or lists):
        return None
    return tool_call("ledger_summary" if adds_up else "ledger_list", period=clause.join(periods), **filters)


def _figure(clause: Clause, situation: Situation, narrowed: dict[str, Any]) -> ToolCall | None:
    tool, arguments, rest = _kind_of_figure(clause)
    saved, tagged = "kind" in narrowed, "tag" in narrowed
    if forever := rest.find("books.all_time"):
        arguments, rest = arguments | {"period": "all"}, rest - forever
    is_plain = tool == "ledger_summary" and not arguments
    adds_up = saved or (tagged and clause.has("books.how_much"))
    if (is_plain and not adds_up) or clause.has("ledger.extreme", "books.how_to"):
        return None
    periods = find_periods(rest)
    rest -= rest.join(periods)
    # "The average rent" and "what people spend" are not about the user's own records.
    compares = tool == "ledger_compare" and len(periods) > bool(rest.marked("thing"))
    is_own = clause.has("books.spending") or saved or tagged or compares
    if not is_own or (rest.has("books.general") and not clause.has("cues.me")):
        return None
    if rest.marked("money", "number", "duration") or rest.unmarked("thing").has("ledger.analysis"):
        return None
    filters = read_filters(rest, situation)
    if filters and saved:
        return None  # What was saved on something is a discount.
    if filters is None or len(periods) > (2 if tool == "ledger_compare" else 1):
        return None
    first, *other = [read_time(each.text, situation.now, Direction.BACKWARD) for each in periods] or [None]
    if first and other and other[0] and first.start < other[0].start:
        periods = periods[::-1]  # Spending goes up or down from the earlier period to the later.
    times = dict(zip(("period", "against"), (period.text for period in periods), strict=False))
    if tool == "ledger_compare" and len(periods) == 1 and clause.before(periods[0]).ending("books.compared_with"):
        times = {"period": _current(periods[0], situation.now), "against": periods[0].text}
    kind = "income" if clause.has("ledger.asks_income") and not clause.has("ledger.asks_both") else ""
    return tool_call(tool, **arguments | times | filters, kind=kind)


def _kind_of_figure(clause: Clause) -> tuple[str, dict[str, Any], Clause]:
    """The tool, the arguments that its cues give, and the words that are left."""
    if clause.has("books.average"):
        per = clause.which("books.per")
        rest = clause.without("books.average", *([f"books.per.{per}"] if per else []))
        return "ledger_average", {"per": per or ("entry" if clause.marked("thing") else "")}, rest
    if clause.has("books.comparing"):
        return (
            "ledger_compare",
            {},
            clause.without("books.comparing_word") + clause.join(clause.find_all("books.how_much")),
        )
    arguments: dict[str, Any] = {}
    # 今年每个月 was marked as one repetition, and is a period and a way to break it down.
    for repeat in clause.marked("repeat"):
        for at in range(1, len(repeat)):
            for period, unit in permutations((repeat[:at], repeat[at:])):
                if (by := unit.classify("books.by")[0]) and period.match("books.own_period"):
                    return "ledger_summary", {"period": period.text, "by": by}, clause - repeat
    if by := clause.which("books.by"):
        arguments, clause = {"by": by}, clause.without(f"books.by.{by}")
    for currency in find_currencies(clause) if clause.has("books.converting") else ():
        if lead := clause.before(currency).ending("books.converting") or currency.opening("books.converting"):
            return "ledger_summary", arguments | {"currency": currency.value}, clause - lead - currency
    return "ledger_summary", arguments, clause


def _current(other: Clause, now: datetime) -> str:
    """What "more than last week" is about."""
    when = read_time(other.text, now, Direction.BACKWARD)
    return _CURRENT.get((when.end.date() - when.start.date()).days, "") if when else ""
