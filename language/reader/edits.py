"""Orders to delete or change what is stored."""

from collections.abc import Iterator
from typing import Any

from ..categories import read_category
from ..money import read_currency
from ..tokens import Pause
from .books.filing import refilings, unknown_category
from .clause import Clause
from .inert import AMOUNTS, is_question, is_unreal
from .parts import part, set_reply, tool_call
from .reading import Domain, Part, Situation
from .targets import STORES, Target, find_target
from .timing import TIMES

_MOST_PHRASES = 6
Change = dict[Domain, dict[str, Any]]
"""The new values, for each domain in which the words could mean something."""


def read_deletion(clause: Clause, situation: Situation) -> Part | None:
    declines = False
    for order, context in _orders(clause):
        hit = order.match("edits.delete")
        if not hit or any(token.pause >= Pause.COMMA for token in order.tokens[1:]):
            continue
        # "Lunch was 45 but on the boss, drop it" must not take another lunch.
        if not all(situation.holds("ledger", amount.text) for amount in context.marked(*AMOUNTS)):
            return None
        words = hit.slot("target")
        verb = order - words
        if target := find_target(words, context, _deletable(verb, words), situation):
            return part(target.domain, clause, tool_call(f"{target.domain}_delete", **target.selection))
        declines |= verb.has("schedule.dont_remind")
    if not declines:
        return None
    return part("schedule", clause) if situation.focus.touched else set_reply("schedule", clause, "left_alone")


def read_update(clause: Clause, situation: Situation) -> Part | None:
    for order, context in _orders(clause.without("edits.unchanged")):
        pointer = context if context.has("ledger.reference") else context[:0]
        if (context - pointer).marked(*AMOUNTS):
            continue
        for words, change in _changes(order, situation):
            if target := find_target(words + pointer, context - pointer, tuple(change), situation):
                return updating(target, change, clause)
    return None


def updating(target: Target, change: Change, clause: Clause) -> Part:
    return part(
        target.domain, clause, tool_call(f"{target.domain}_update", **target.selection, **change[target.domain])
    )


def new_values(value: Clause) -> Change:
    """What an amount or a time would change. A small bare number is an amount to an entry and an hour to a reminder."""
    change: Change = {}
    if amount := value.only(*AMOUNTS):
        change["ledger"] = {"amount": amount.text}
        if amount.only("number") and amount.value in range(1, 25):
            change["schedule"] = {"when": f"{int(amount.value)}:00"}
    elif times := value.marked(*TIMES):
        change["schedule"] = {"when": " ".join(time.text for time in times)}
        if times[0].only("time") and times[0].value.has_day:
            change["ledger"] = change["schedule"]
    return change


def new_labels(value: Clause) -> Change:
    """What the name of a category, a kind of entry or a currency would change."""
    if category := read_category(value.text):
        return {"ledger": {"category": category}}
    if kind := value.classify("edits.kinds")[0]:
        return {"ledger": {"kind": kind}}
    currency = read_currency(value.text)
    return {"ledger": {"currency": currency}} if currency else {}


def _orders(clause: Clause) -> Iterator[tuple[Clause, Clause]]:
    """Each way to take some phrases as the order and the others as its context."""
    phrases = clause.phrases()
    if len(phrases) > _MOST_PHRASES or is_unreal(clause):
        return
    sides = (side for at in range(1, len(phrases)) for side in (phrases[:at], phrases[at:]))
    for context in (clause[:0], *map(clause.join, sides)):
        words = clause - context
        lead_in = words.opening("edits.lead_in")
        lead_in = lead_in if len(lead_in) < len(words) else words.opening("cues.ordering")
        if is_question(clause) and not lead_in.has("cues.request"):
            continue
        order = words - lead_in
        if order.without("schedule.dont_remind", "edits.denying").has("cues.negation"):
            continue
        if order and not context.has("edits.verb", "edits.caveat"):
            # A closing particle is mostly politeness, but in 忘了…吧 it is what makes the words an order.
            closing = order.ending("cues.closing")
            for wording in (order - closing, order) if closing else (order,):
                yield wording, context.without("edits.oops")


def _deletable(verb: Clause, words: Clause) -> tuple[Domain, ...]:
    if verb.has("schedule.dont_remind"):
        return ("schedule",)
    pointed = words.has("edits.ledger_noun", "edits.schedule_noun", "edits.it", "edits.latest", "edits.pointer")
    if verb.has("edits.forget"):
        return STORES if pointed else ("memory",)
    return ("schedule",) if verb.has("edits.call_off") and not pointed else STORES


def _changes(order: Clause, situation: Situation) -> Iterator[tuple[Clause, Change]]:
    """The target's words and the change, for each shape of update that the order fits."""
    for target, values in refilings(order, situation):
        yield target, {"ledger": values}
    if hit := order.match("edits.rename"):
        text = hit.slot("value").text
        yield hit.slot("target"), {"ledger": {"note": text}, "schedule": {"text": text}}
    if hit := order.match("edits.shift"):
        direction = order - hit.slot("target") - hit.slot("by")
        if direction.has("edits.earlier", "edits.later"):
            sign = "-" if direction.has("edits.earlier") else ""
            yield hit.slot("target"), {"schedule": {"shift": sign + hit.slot("by").text}}
    if hit := order.match("edits.update"):
        yield hit.slot("target"), new_values(hit.slot("value"))
    if hit := order.match("edits.relabel"):
        yield hit.slot("target"), new_labels(hit.slot("value"))
    for target, values in unknown_category(order):
        yield target, {"ledger": values}
