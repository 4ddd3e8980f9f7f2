"""Orders to delete or change what is stored, and corrections of what was just stored."""

from collections.abc import Iterator
from typing import Any

from ..categories import read_category
from .clause import Clause
from .inert import AMOUNTS, is_question, is_unreal
from .parts import intent, part, set_reply
from .reading import Domain, Part, Situation
from .reminders import TIMES
from .targets import STORES, find_target, touched
from .tokens import Pause

_LONGEST = 80
Change = dict[Domain, dict[str, Any]]
"""The new values, for each domain in which the words could mean something."""


def read_deletion(clause: Clause, situation: Situation) -> Part | None:
    declines = False
    for order, context in _orders(clause):
        if not (hit := order.match("edits.delete")):
            continue
        words = hit.slot("target")
        verb = order - words
        if context.marked(*AMOUNTS) and not context.has("edits.reason"):
            return None
        domains = _deletable(verb, words)
        if words.pause >= Pause.COMMA and verb.before(words):
            continue
        target = find_target(words, context, domains, situation)
        if target and not (verb.has("edits.undoing") and not words):
            return part(target.domain, clause, intent(f"{target.domain}_delete", **target.selection))
        declines |= verb.has("schedule.dont_remind")
    if declines and not touched(("schedule",), situation):
        return set_reply("schedule", clause, "left_alone")
    return part("schedule", clause) if declines else None


def read_update(clause: Clause, situation: Situation) -> Part | None:
    for order, context in _orders(clause.without("edits.unchanged")):
        if context.marked(*AMOUNTS) and not context.has("ledger.reference"):
            continue
        for words, change in _changes(order):
            domains = tuple(change)
            pointed = words + context if context.has("ledger.reference") else words
            if target := find_target(pointed, context - pointed, domains, situation):
                update = intent(f"{target.domain}_update", **target.selection, **change[target.domain])
                return part(target.domain, clause, update)
    return None


def read_correction(clause: Clause, situation: Situation) -> Part | None:
    """A new value with no verb, for the row just stored: "no, 38", "是昨天不是今天"."""
    rows = touched(STORES, situation)
    opening = clause.opening("edits.correction_opening")
    rest = (clause - opening).without("edits.unchanged").trim("cues.opening", "cues.closing")
    if rows is None or is_question(rest):
        return None
    if rows.domain == "memory":
        return _corrected_memory(clause, rest, rows.ids, rows.labels) if opening else None
    whole = clause.trim("cues.opening", "cues.closing")
    hit = (
        rest.match("edits.contrasted") or whole.match("edits.contrasted") or (opening and rest.match("edits.restated"))
    )
    values = _values(hit.slot("value")).get(rows.domain) if hit else None
    if values and len(rows.ids) == 1:
        return part(rows.domain, clause, intent(f"{rows.domain}_update", ids=rows.ids, **values))
    # "No, lunch was 38" corrects a row, and must not be read as a second lunch.
    renamed = opening and rest.match("edits.renamed")
    change = _values(renamed.slot("value")) if renamed else {}
    if renamed and (target := find_target(renamed.slot("target"), rest[:0], tuple(change), situation)):
        selection = target.selection | {"scope": "latest"}
        return part(target.domain, clause, intent(f"{target.domain}_update", **selection, **change[target.domain]))
    return part(rows.domain, clause) if values or (opening and rest.marked(*AMOUNTS, *TIMES)) else None


def _orders(clause: Clause) -> Iterator[tuple[Clause, Clause]]:
    """Each way to take some phrases as the order and the others as its context."""
    if len(clause) > _LONGEST or is_unreal(clause):
        return
    phrases = clause.phrases()
    splits = [clause[:0]] + [clause.join(cut) for at in range(1, len(phrases)) for cut in (phrases[:at], phrases[at:])]
    for context in splits:
        order = (clause - context).trim("edits.lead_in", "cues.closing")
        polite = (clause - context).opening("edits.lead_in").has("cues.request")
        denied = order.without("schedule.dont_remind", "edits.denying").has("cues.negation")
        if (
            order
            and not denied
            and (polite or not is_question(clause))
            and not context.has("edits.verb", "edits.caveat")
        ):
            yield order, context.without("edits.oops")


def _deletable(verb: Clause, words: Clause) -> tuple[Domain, ...]:
    if verb.has("schedule.dont_remind"):
        return ("schedule",)
    pointed = words.has("edits.ledger_noun", "edits.it", "edits.latest", "edits.pointer")
    if verb.has("edits.forget"):
        return ("memory", "schedule", "ledger") if pointed or words.has("edits.schedule_noun") else ("memory",)
    if verb.has("edits.call_off") and not pointed:
        return ("schedule",)
    return STORES


def _changes(order: Clause) -> Iterator[tuple[Clause, Change]]:
    """The target's words and the change, for each shape of update that the order fits."""
    if hit := order.match("edits.rename"):
        text = hit.slot("value").text
        yield hit.slot("target"), {"ledger": {"note": text}, "schedule": {"text": text}}
    if hit := order.match("edits.shift"):
        direction = order - hit.slot("target") - hit.slot("by")
        if direction.has("edits.earlier", "edits.later"):
            sign = "-" if direction.has("edits.earlier") else ""
            yield hit.slot("target"), {"schedule": {"shift": sign + hit.slot("by").text}}
    if hit := order.match("edits.update"):
        yield hit.slot("target"), _values(hit.slot("value"))
    if hit := order.match("edits.recategorise"):
        kind, _ = hit.slot("value").classify("edits.kinds")
        if category := read_category(hit.slot("value").text):
            yield hit.slot("target"), {"ledger": {"category": category}}
        elif kind:
            yield hit.slot("target"), {"ledger": {"kind": kind}}


def _values(value: Clause) -> Change:
    if value.only("money"):
        return {"ledger": {"amount": value.text}}
    if number := value.only("number"):
        hour = number.value in range(1, 25)
        return {"ledger": {"amount": value.text}} | ({"schedule": {"when": f"{number.value}:00"}} if hour else {})
    when = " ".join(time.text for time in value.marked(*TIMES))
    dated = all(time.only("time") and time.value.has_day for time in value.marked(*TIMES)[:1])
    return {"schedule": {"when": when}} | ({"ledger": {"when": when}} if dated else {})


def _corrected_memory(clause: Clause, rest: Clause, ids: list[int], labels: list[str]) -> Part | None:
    hit = rest.match("edits.reworded")
    if not hit or len(ids) != 1 or not labels:
        return None
    content = _replaced(labels[0], hit.slot("old").text, hit.slot("value").text)
    return part("memory", clause, *([intent("memory_save", content=content, replaces=ids[0])] if content else []))


def _replaced(text: str, old: str, new: str) -> str | None:
    """With no old wording given, a code replaces the one code of its shape: "A365" for "A356"."""
    if not old and any(char.isdigit() for char in new):
        shapes = f" {_shape(text)} "
        places = [
            at
            for at in range(len(text))
            if shapes.startswith(_shape(new), at + 1) and {shapes[at], shapes[at + 1 + len(new)]}.isdisjoint("0a")
        ]
        old = text[places[0] : places[0] + len(new)] if len(places) == 1 else ""
    return text.replace(old, new) if old and text.count(old) == 1 else None


def _shape(text: str) -> str:
    return "".join("0" if char.isdigit() else "a" if char.isascii() and char.isalpha() else char for char in text)
