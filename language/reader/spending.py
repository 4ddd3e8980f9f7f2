"""Questions about the ledger: totals, lists, the largest and the latest."""

from typing import Any

from ...tool_call import ToolCall
from ..categories import read_category
from .books.names import known_name
from .clause import Clause
from .inert import is_question
from .parts import part, tool_call
from .reading import Part, Situation

_FOLLOWED_UP = ("ledger_summary", "ledger_list", "ledger_average", "ledger_compare")
_LONGEST_NAME = 3


def read_spending_question(clause: Clause, situation: Situation) -> Part | None:
    asking = is_question(clause) or bool(clause.opening("ledger.asking"))
    recalls = asking and clause.has("ledger.recall")
    if not (recalls or clause.has("ledger.total", "ledger.listing", "ledger.extreme", "ledger.last_row")):
        return None
    counted = clause.find("ledger.counted")
    rest = clause - counted.slot("limit")
    periods = rest.marked("time") or rest.find_all("ledger.month")
    filters = read_filters(rest - rest.join(periods), situation)
    if filters is None or rest.unmarked("time").marked("money") or (not asking and rest.marked("number")):
        return None
    if recalls and not clause.has("ledger.total") and not situation.holds("ledger", filters.get("match", "")):
        return None
    if len(periods) > 1 or rest.marked("duration") or rest.unmarked("time", "thing").has("ledger.analysis"):
        return None
    if clause.has("ledger.asks_refunds", "ledger.asks_income") and not clause.has("ledger.asks_both"):
        filters["kind"] = "refund" if clause.has("ledger.asks_refunds") else "income"
    limit = next((int(number.value) for number in counted.marked("number", "count")), 0)
    return part("ledger", clause, _query(clause, {"period": clause.join(periods).text} | filters, limit))


def read_spending_follow_up(clause: Clause, situation: Situation) -> Part | None:
    """The last question again, for another period or thing: "and last month?", "交通呢"."""
    last = situation.focus.last_call
    if last is None or last.tool not in _FOLLOWED_UP or not (rest := clause.match("ledger.follow_up").slot("rest")):
        return None
    periods, words = rest.marked("time"), rest.unmarked("time").without("cues.empty")
    arguments = dict(last.arguments) | ({"period": periods[0].text} if periods else {})
    if words.match("ledger.asks_income"):
        arguments = {"period": arguments.get("period"), "kind": "income"}
    elif category := _category(words, situation):
        arguments |= {"category": category, "match": ""}
    elif words.only("thing") and (len(rest) < len(clause) or clause.asks):
        arguments |= {"category": "", "match": words.text}
    elif words or len(periods) != 1:
        return None
    return part("ledger", clause, tool_call(last.tool, **arguments))


def _query(clause: Clause, filters: dict[str, Any], limit: int) -> ToolCall:
    narrowed = any(filters.values())
    if clause.has("ledger.extreme"):
        return tool_call(
            "ledger_list", **filters, order="largest", limit=limit or (5 if clause.has("ledger.rows") else 1)
        )
    if clause.has("ledger.last_row") and not limit and not filters["period"]:
        return tool_call("ledger_get_latest", match=filters.get("match") or filters.get("category"))
    one_thing = clause.has("ledger.recall") and "match" in filters and not clause.has("ledger.total")
    if not one_thing and clause.has("ledger.total") and not clause.has("ledger.itemised"):
        return tool_call("ledger_summary", **filters)
    return (
        tool_call("ledger_list", **filters, limit=limit) if narrowed else tool_call("ledger_list_recent", limit=limit)
    )


def _category(words: Clause, situation: Situation) -> str | None:
    return known_name(words, situation.names("category")) or read_category(words.text)


def read_filters(clause: Clause, situation: Situation) -> dict[str, Any] | None:
    """What the words beyond the question itself ask about; None if they name nothing that a ledger could hold."""
    name = clause.without("ledger.query_word") + clause.join(clause.marked("thing"))
    if not name:
        eating = clause.find("ledger.eating")
        return {"category": "food"} if eating else {}
    whole = clause - clause.before(name) - clause.after(name)
    if category := _category(whole, situation) or _category(name, situation):
        return {"category": category}
    if len(name.runs()) > 1 or name.size > _LONGEST_NAME:
        return None
    introduced = clause.before(name).ending("ledger.about") and clause.has("ledger.total")
    if name.only("thing", "hint") or introduced or situation.holds("ledger", name.text):
        return {"match": name.text}
    return None
