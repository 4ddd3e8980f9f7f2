"""Corrections of what was just stored, with no verb: "no, 38", "是昨天不是今天"."""

from .clause import Clause
from .edits import Change, new_labels, new_values, updating
from .inert import AMOUNTS, is_question
from .parts import part, tool_call
from .reading import Part, Rows, Situation
from .targets import STORES, Target, find_target, touched
from .timing import TIMES


def read_correction(clause: Clause, situation: Situation) -> Part | None:
    rows = touched(STORES, situation)
    oops = clause.opening("edits.correction_opening") or clause.ending("edits.correction_ending")
    rest = (clause - oops).without("edits.unchanged").trim("cues.opening", "cues.closing")
    if rows is None or is_question(rest):
        return None
    if (starred := _starred(clause)) and rows.domain in starred and len(rows.ids) == 1:
        return updating(Target(rows.domain, {"ids": rows.ids}), starred, clause)
    if rows.domain == "memory":
        return _corrected_memory(clause, rest, rows) if oops else None
    change = _restated(clause, rest, announced=bool(oops))
    if rows.domain in change and len(rows.ids) == 1:
        return updating(Target(rows.domain, {"ids": rows.ids}), change, clause)
    # "No, lunch was 38" corrects a row, and must not be read as a second lunch.
    named = rest.match("edits.renamed") if oops else rest[:0]
    values = new_values(named.slot("value"))
    if target := find_target(named.slot("target"), rest[:0], tuple(values), situation):
        return updating(Target(target.domain, target.selection | {"scope": "latest"}), values, clause)
    unclear = change or clause.has("edits.instead") or (oops and rest.marked(*AMOUNTS, *TIMES))
    return part(rows.domain, clause) if unclear else None


def _starred(clause: Clause) -> Change:
    """In chat a star before or after a value marks it as a correction."""
    value = clause[1:] if clause[:1].text == "*" else clause[:-1] if clause[-1:].text == "*" else clause[:0]
    return new_values(value) if value else {}


def _restated(clause: Clause, rest: Clause, *, announced: bool) -> Change:
    whole = clause.trim("cues.opening", "cues.closing")
    if hit := rest.match("edits.contrasted") or whole.match("edits.contrasted"):
        return new_values(hit.slot("value"))
    if not announced:
        return {}
    if hit := rest.match("edits.restated"):
        return new_values(hit.slot("value"))
    value = rest.match("edits.reworded").slot("value")
    return new_labels(value) or ({"ledger": {"note": value.text}} if value.only("thing") else {})


def _corrected_memory(clause: Clause, rest: Clause, rows: Rows) -> Part | None:
    hit = rest.match("edits.reworded")
    if not hit or len(rows.ids) != 1 or not rows.labels:
        return None
    text, new = rows.labels[0], hit.slot("value").text
    old = hit.slot("old").text or _lookalike(text, new)
    if not old or text.count(old) != 1:
        return part("memory", clause)
    return part("memory", clause, tool_call("memory_save", content=text.replace(old, new), replaces=rows.ids[0]))


def _lookalike(text: str, code: str) -> str:
    """The one code in a text that has the same pattern of letters and digits: "B12" for "B21"."""
    shapes, wanted = f" {_shape(text)} ", _shape(code)
    places = [
        at
        for at in range(len(text))
        if shapes.startswith(wanted, at + 1) and {shapes[at], shapes[at + 1 + len(code)]}.isdisjoint("0a")
    ]
    return text[places[0] : places[0] + len(code)] if len(places) == 1 and "0" in wanted else ""


def _shape(text: str) -> str:
    return "".join("0" if char.isdigit() else "a" if char.isascii() and char.isalpha() else char for char in text)
