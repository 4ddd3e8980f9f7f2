"""Changes and deletions that the tagger found, in whatever words: "cab was 34 sorry", "被鸽了 那个不用了"."""

from typing import Any

from .amounts import read_total
from .certainty import WORTH_OFFERING, doubted, doubts_of_act, left_over
from .clause import Clause
from .parts import part, tool_call
from .reading import Doubt, Part, Situation
from .tagger import ACTS, Request
from .targets import Target, named_rows, place_number, recent_rows, touched
from .timing import tagged_when

_CHANGES = ("fix_entry", "move_reminder")
_EVEN = 0.5
_REMOTE = 0.01
_SIGNS = frozenset("*/+-")
_DELETIONS = ("delete_entry", "cancel_reminder", "forget")


def read_revision_request(request: Request, situation: Situation) -> Part | None:
    """The same words may be about an entry, a reminder or a memory, so the rows that are there decide."""
    acts = _CHANGES if request.act in _CHANGES else (*_DELETIONS, *(["skip_reminder"] if _names_day(request) else []))
    named = [act for act in acts if request.clause.has(f"edits.{ACTS[act].domain}_noun")]
    found = [
        reading
        for act in sorted(named or acts, key=lambda act: -request.chances[act])
        if (reading := _reading(request.read_as(act), situation))
    ]
    best = next((each for each in found if not any(doubt.kind == "row" for doubt in each.doubts)), None)
    alike = acts if request.act in _CHANGES else ("skip_reminder",) if request.act == "skip_reminder" else _DELETIONS
    if not found or request.chance(*acts) < WORTH_OFFERING:
        return None
    chosen = best or found[0]
    # Where the tagger is sure of another domain, the only row that fits may still be the wrong one.
    elsewhere = [Doubt("row", chosen.domain)] * (request.domains[chosen.domain] < _REMOTE)
    return doubted(chosen, *elsewhere, *doubts_of_act(request, *alike, *(["undo"] if alike == _DELETIONS else [])))


def read_difference(clause: Clause, situation: Situation) -> Part | None:
    """The last entry, corrected by an amount: "that was 3 too much", 少记了5块."""
    rows = touched(("ledger",), situation)
    core = clause.trim("edits.lead_in", "cues.closing")
    for rule, sign in (("edits.too_much", "-"), ("edits.too_little", "+")):
        by = (core.match(rule) or clause.match(rule)).slot("by").only("money", "number")
        if by and rows and len(rows.ids) == 1 and (amount := situation.amount_of(rows.ids[0])):
            return part("ledger", clause, tool_call("ledger_update", ids=rows.ids, amount=f"{amount}{sign}{by.value}"))
    return None


def doubts_of_new_amount(found: Part, situation: Situation) -> list[Doubt]:
    """After "2 candles at 11 each", a new number may be the count, the price or the total."""
    last, call = situation.focus.last_call, found.intents[0] if found.intents else None
    if not (last and call and call.tool == "ledger_update" and last.tool == "ledger_insert"):
        return []
    amount = call.arguments.get("amount", "")
    is_open = amount and not _SIGNS.intersection(amount) and _SIGNS.intersection(last.arguments.get("amount", ""))
    return [Doubt("role", amount)] * bool(is_open)


def _names_day(request: Request) -> bool:
    return request.act == "skip_reminder" or any(time.value.has_day for time in request.clause.marked("time"))


def _reading(request: Request, situation: Situation) -> Part | None:
    clause, domain = request.clause, ACTS[request.act].domain
    values, used, doubts = _values(request, situation)
    verb = clause.find("edits.verb")
    is_denied = verb and clause.phrase_of(verb).before(verb).without("edits.oops", "edits.denying")[-2:].has(
        "cues.negation"
    )
    if is_denied or (request.act in _CHANGES and not values):
        return None
    subject = request.join(request.playing("subject")) - used
    target, unsure = _target(request, subject, clause - used, situation)
    if target is None:
        return None
    # "38, not 28" and "from 3 to 4" name the old value too.
    old = clause.find("edits.unchanged") + clause.join(
        word.clause for word in request.words if word.kind and request.chance_of_role(word, "remark", "subject") > 0.7
    )
    doubts += [*unsure, *left_over(request, used + old, subject)]
    paid = clause.find("ledger.paid") if (clause - used).marked("money", "number") else None
    if domain != "ledger" and (order := clause.find("ledger.record") or paid):
        doubts.append(Doubt("left over", order.text))
    action = {"skip_reminder": "skip"}.get(request.act, "update" if request.act in _CHANGES else "delete")
    return doubted(part(domain, clause, tool_call(f"{domain}_{action}", **target.selection | values)), *doubts)


def _values(request: Request, situation: Situation) -> tuple[dict[str, Any], Clause, list[Doubt]]:
    """The new values, or the day to skip, with the words that gave them."""
    clause, values, doubts = request.clause, {}, []
    used = clause[:0]
    lengths = [word.clause for word in request.words if word.kind == "duration"]
    if request.act == "fix_entry" and (total := read_total(request)):
        if (
            clause.has("edits.too_much", "edits.too_little")
            or not request.playing("amount")
            or total.words & clause.join(clause.find_all("edits.them") + clause.find_all("edits.so_many"))
        ):
            return {}, used, []
        values, used, doubts = {"amount": total.text}, total.words, [*total.doubts]
        counted = (clause.after(used) & clause.phrase_of(used))[:1]
        if not total.has_currency and counted.without(
            "cues.empty", "ledger.after_amount", "edits.oops", "cues.negation"
        ):
            doubts.append(Doubt("role", counted.text))  # "4 tickets" is no new price.
    if request.act == "move_reminder" and lengths and not request.playing("when"):
        sign = "-" if clause.has("edits.earlier") and not clause.has("edits.later") else ""
        unclear = clause.has("edits.earlier") == clause.has("edits.later")
        return {"shift": sign + lengths[0].text}, lengths[0], [Doubt("role", lengths[0].text)] * unclear
    names_time = request.playing("when") or (request.act != "fix_entry" and clause.marked("time", "repeat"))
    if (
        names_time
        and request.act in (*_CHANGES, "skip_reminder")
        and (when := tagged_when(request, situation.now)).text
    ):
        values |= {"period" if request.act == "skip_reminder" else "when": when.text}
        used, doubts = used + when.words, [*doubts, *when.doubts]
    return values, used, doubts


def _target(
    request: Request, subject: Clause, words: Clause, situation: Situation
) -> tuple[Target | None, list[Doubt]]:
    """A row that the words name among the latest, else one that the store has by that name, else the last one."""
    domain, name = ACTS[request.act].domain, subject.without("edits.padding")
    last = touched((domain,), situation)
    latest = recent_rows(domain, situation)
    if words.has("edits.all") and words.has("edits.exception"):
        return None, []
    if 0 < (place := place_number(words.find("edits.position"))) <= len(latest) and len(latest) > 1:
        return Target(domain, {"ids": [sorted(latest)[place - 1]]}), [Doubt("row", str(place))]
    counted = words.find("edits.so_many")
    count = next((int(number.value) for number in counted.marked("number", "count") if number.value > 1), 0)
    other = (name - counted).without("edits.them")
    names_row = other.marked("thing") or (other and situation.holds(domain, other.text))
    if (count or words.has("edits.them")) and not names_row and len(latest) > 1:
        ids = last.ids if last and len(last.ids) > 1 and not count else latest[: count or 2]
        return Target(domain, {"ids": ids}), [Doubt("row", other.text)] * bool(other or len(ids) < count)
    if words.has("edits.all") and request.act in _DELETIONS and not (last and words.has("edits.it")):
        day = words.join(words.marked("time")[:1])
        named = name.without("edits.all", f"edits.{domain}_noun").unmarked("time")
        if not named or situation.holds(domain, named.text):
            return Target(domain, {"scope": "all", "period": day, "match": named}), [Doubt("row")]
    for said in filter(None, (name, words.without("cues.empty"))):
        for rows in (each for each in situation.focus.recent if each.domain == domain):
            if ids := list(named_rows(rows, said)):
                return Target(domain, {"ids": ids[-1:]}), [Doubt("row", said.text)] * (len(ids) > 1)
    if name and situation.holds(domain, name.text):
        return Target(domain, {"match": name.text}), []
    if last is None:
        is_named = latest and words.has(f"edits.{domain}_noun")
        return (Target(domain, {"ids": latest[:1]}), [Doubt("row")]) if is_named else (None, [])
    unasked = request.act in _DELETIONS and not words.has(
        "edits.it", "edits.verb", "schedule.dont_remind", "edits.unwanted"
    )
    if unasked and request.chance(*_DELETIONS) < _EVEN:
        return None, []
    names_other = (
        name.unmarked("time", "money", "number") or words.marked("thing", "ordinal") or words.has("edits.them")
    )
    unsure = len(last.ids) > 1 or unasked or bool(names_other)
    return Target(domain, {"ids": last.ids[-1:]}), [Doubt("row", name.text)] * unsure
