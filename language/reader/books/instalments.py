"""A price that is paid over months: "laptop 1200 in 12 instalments", "手机6000分12期", "spread that over 6 months"."""

from ....tool_call import ToolCall
from ...numbers import read_number
from ..clause import Clause
from ..entries import read_entry
from ..inert import AMOUNTS
from ..marking import read_clause
from ..parts import tool_call
from ..reading import Situation
from ..targets import touched
from .names import find_periods

_KEPT = ("note", "kind", "category", "tags", "account")


def read_instalments(clause: Clause, situation: Situation) -> ToolCall | None:
    hits = clause.find_all("plans.instalments") if clause.has("plans.instalment_word") else []
    hit, count = next(((hit, n) for hit in hits if (n := _months(hit.slot("times")))), (clause[:0], 0))
    divided = clause.before(hit)[-1:].match("plans.divided")
    if count < 2 or not (divided or clause.has("plans.named_instalments")):
        return None
    periods = find_periods(clause - hit)
    start = clause.join(periods)
    is_start = clause.has("plans.starting") or start[:1].match("plans.starting") or start[:1].match("plans.onward")
    if len(periods) > 1 or (start and not is_start and start.only("time").value.start.date() > situation.now.date()):
        return None
    each = clause.after(hit)[:1].match("plans.each_lead") or (clause - hit).find("plans.each_time")
    words = (clause - hit - divided - start - each).without("plans.spreading", "plans.starting")
    timing = {"instalments": count, "when": start if is_start else ""}
    if not words or words.match("edits.it"):
        rows = touched(("ledger",), situation)
        return tool_call("ledger_recurring_insert", ids=rows.ids, **timing) if rows and len(rows.ids) == 1 else None
    words = read_clause(words.text, situation.now, situation.region)
    entry = read_entry(words, situation) if len(words.marked(*AMOUNTS)) == 1 and (is_start or not start) else None
    if entry is None or "amount" not in entry:
        return None
    amount = f"{entry['amount']}*{count}" if each else entry["amount"]
    return tool_call("ledger_recurring_insert", amount=amount, **{name: entry.get(name) for name in _KEPT}, **timing)


def _months(times: Clause) -> int:
    """Of "12", "12 months", 12期 or "2 years"; 0 for any other count."""
    unit = times[-1:]
    factor = 1 if times.only("number") or unit.match("plans.months") else 12 if unit.match("plans.years") else 0
    count = times.only("number", "count").value or read_number(times[:1].text) or 0
    return int(count * factor) if count % 1 == 0 else 0
