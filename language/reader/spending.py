"""Questions about the ledger: totals, lists, the largest and the latest."""

from typing import Any

from ...tool_call import ToolCall
from ..categories import guess_category, read_category
from .amounts import find_price
from .books.budgets import month_of_budget
from .books.names import find_category, find_names, known_name
from .certainty import doubted, doubts_of_act, left_over
from .clause import Clause
from .inert import is_question
from .parts import part, tool_call
from .reading import Doubt, Part, Situation
from .tagger import Request
from .targets import held_part, touched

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
    if find_names(rest, situation.names("account")):
        return None  # The notes that name an account are not its entries.
    if len(periods) > 1 or rest.marked("duration") or rest.unmarked("time", "thing").has("ledger.analysis"):
        return None
    if clause.has("ledger.asks_refunds", "ledger.asks_income") and not clause.has("ledger.asks_both"):
        filters["kind"] = "refund" if clause.has("ledger.asks_refunds") else "income"
    limit = next((int(number.value) for number in counted.marked("number", "count")), 0)
    return part("ledger", clause, _query(clause, {"period": clause.join(periods).text} | filters, limit))


def read_spending_request(request: Request, situation: Situation) -> Part | None:
    """A question that the tagger found. Its search word must name something, or no total would mean anything."""
    clause, subject = request.clause, request.join(request.playing("subject"))
    periods = [word.clause for word in request.words if word.kind == "time"] or clause.find_all("ledger.month")
    name = subject.without("ledger.query_word") + subject.join(subject.marked("thing"))
    name = name or clause.join(clause.marked("thing")[:1]) or find_category(clause.unmarked("time"), situation)
    filters: dict[str, Any] = {"period": clause.join(periods).text}
    if category := name and _category(name, situation):
        filters["category"] = category
    elif held := held_part(name, "ledger", situation):
        filters["match"] = held.text
    elif category := name.marked("thing") and guess_category(name.text):
        filters["category"] = category
    elif any(request.chance_of_role(word, "subject") > 0.6 for word in request.words if word.clause & name):
        return None
    reasons = request.act != "budget_status" and clause.unmarked("time", "thing").has("ledger.analysis")
    if len(periods) > 1 or clause.marked("money") or reasons or find_names(clause, situation.names("account")):
        return None
    if clause.has("ledger.asks_refunds", "ledger.asks_income") and not clause.has("ledger.asks_both"):
        filters["kind"] = "refund" if clause.has("ledger.asks_refunds") else "income"
    call = {
        "ledger_total": tool_call("ledger_summary", **filters),
        "ledger_list": tool_call("ledger_list", **filters),
        "ledger_largest": tool_call("ledger_list", **filters, order="largest", limit=1),
        "budget_status": tool_call("ledger_budget_list", category=filters.get("category"), period=filters["period"]),
    }[request.act]
    if not periods and request.playing("when"):
        return None  # It names a period that no rule can read, and the month's total would be no answer.
    doubts = [*doubts_of_act(request, request.act, least=0.7)]
    doubts += [Doubt("row", name.text)] if name and "match" not in filters and not _category(name, situation) else []
    calls = [call]
    if request.act == "ledger_total" and name and "category" in filters and not _category(name, situation):
        # The category's total is only the nearest answer, so first say that the word itself matched nothing.
        calls.insert(0, tool_call("ledger_summary", **filters | {"category": "", "match": name}))
    return doubted(part("ledger", clause, *calls), *doubts)


def read_budget_request(request: Request, situation: Situation) -> Part | None:
    clause, price = request.clause, find_price(request)
    subject = request.join(request.playing("subject")).without("books.budget_word", "books.overall")
    category = find_category(clause, situation).value or guess_category(subject.text)
    if price is None or (subject and not category):
        return None
    month = month_of_budget(clause, category, situation)
    saving = part(
        "ledger", clause, tool_call("ledger_budget_save", amount=price.clause, category=category, period=month)
    )
    rest = left_over(request, price.clause + clause.join(clause.marked("repeat", "time", "count")), subject)
    # The price of one thing, or what is set aside for it, is no limit on its whole category.
    named = clause.has("books.budget_word") and (not subject or find_category(clause, situation))
    return doubted(saving, *doubts_of_act(request, "budget_set"), *rest, *[Doubt("role", subject.text)] * (not named))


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


def read_amount_question(clause: Clause, situation: Situation) -> Part | None:
    """About what was just booked: "how much was it again?"."""
    rows = touched(("ledger",), situation)
    if rows and clause.trim("cues.opening", "cues.closing").match("ledger.asks_again"):
        return part("ledger", clause, tool_call("ledger_list_recent", limit=len(rows.ids)))
    return None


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
        return {"match" if category == "subscriptions" else "category": category}  # They are found in any category.
    if len(name.runs()) > 1 or name.size > _LONGEST_NAME:
        return None
    if situation.holds("ledger", name.text):
        return {"match": name.text}
    # Where its category has entries, they may be meant under other words, and a total of nothing would mislead.
    category = guess_category(name.text) if name.only("thing") else None
    return {"match": name.text} if category and not situation.holds("ledger", category) else None
