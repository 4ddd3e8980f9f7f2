"""Messages about one that is pending: choosing what it was, amending what was offered, or dismissing it."""

from dataclasses import dataclass, replace
from datetime import datetime

from ...tool_call import ToolCall
from ..money import read_money
from ..times import read_time
from .clause import Clause
from .edits import new_values, updating
from .inert import AMOUNTS, core_of
from .reading import Part, Pending, Reading, Rows, Situation
from .targets import Target
from .timing import TIMES

_OFFERED = -1
"""The number by which follow-ups know the first offered row. The next has -2."""


@dataclass(frozen=True)
class Settlement:
    choice: str
    """"yes", "no", "edit", "again", or an act."""
    id: int | None = None
    """Of the pending message, where it is not the one before."""


def read_settlement(clause: Clause) -> Settlement | None:
    """As in "income", "it's a reminder" and "pending 41 yes"."""
    hit = clause.match("pending.numbered")
    words, number = (hit.slot("choice"), hit.slot("id").text) if hit else (core_of(clause) or clause, "")
    choice = (
        words.classify("pending.choices")[0]
        or words.trim("pending.lead", "pending.tail").classify("pending.choices")[0]
    )
    if not choice or clause.asks or (hit and not (number.isdecimal() and len(number) < 18)):
        return None
    return Settlement(choice, int(number) if hit else None)


def with_offer_in_focus(situation: Situation) -> Situation:
    """What was offered, or else would have been, stands in for the last rows, so that "no, 240" is about it."""
    focus = situation.focus
    calls = _candidates(focus.pending) if focus.pending else []
    if not calls:
        return situation

    def amount_of(entry: int) -> str:
        money = read_money(calls[_OFFERED - entry].arguments.get("amount", "")) if entry <= _OFFERED else None
        return str(money.amount) if money else situation.amount_of(entry)

    domain, ids = calls[-1].toolset or "", [_OFFERED - at for at in range(len(calls))]
    labels = [
        next((each.arguments[name] for name in ("note", "text", "content") if name in each.arguments), "")
        for each in calls
    ]
    rows = Rows(domain=domain, ids=ids, labels=labels)
    more = {
        "touched": rows,
        "shown": None,
        "last_domain": domain,
        "last_call": calls[-1],
        "recent": [rows, *focus.recent],
    }
    return replace(situation, focus=focus.model_copy(update=more), amount_of=amount_of)


def read_bare_value(clause: Clause, situation: Situation) -> Reading | None:
    """An amount or a time alone, as Edit asks for, is the offered row's new value."""
    rows = situation.focus.touched
    if not (rows and rows.ids == [_OFFERED]) or situation.focus.question or not clause.only(*AMOUNTS, *TIMES):
        return None
    change = new_values(clause)
    return (
        Reading((updating(Target(rows.domain, {"ids": rows.ids}), change, clause),)) if rows.domain in change else None
    )


def amended(reading: Reading, pending: Pending, now: datetime) -> Reading:
    """A change to an offered row is a new offer, and its deletion is a no."""
    revising = [call for part in reading.parts for call in part.calls if _offered_rows(call)]
    if not revising:
        return reading
    calls: list[ToolCall | None] = [*_candidates(pending)]
    for revision in revising:
        for at in _offered_rows(revision):
            calls[at] = (old := calls[at]) and _revised(old, revision, now)
    offers = [Part(each.toolset or "", pending.text, guess=(each,), rule="amended") for each in calls if each]
    others = [part for part in reading.parts if not any(map(_offered_rows, part.calls))]
    return replace(reading, parts=(*others, *offers), amends=True)


def _candidates(pending: Pending) -> list[ToolCall]:
    calls = pending.offered or ([] if pending.beside_rows else list(pending.readings.values())[:1])
    return [each for each in calls if each.tool.endswith(("_insert", "_save")) and each.toolset == calls[-1].toolset]


def _offered_rows(call: ToolCall) -> list[int]:
    numbers = [*call.arguments.get("ids", ()), call.arguments.get("replaces", 0)]
    return [_OFFERED - number for number in numbers if number <= _OFFERED]


def _revised(offered: ToolCall, revision: ToolCall, now: datetime) -> ToolCall | None:
    if revision.tool.endswith(("_delete", "_reject")):
        return None
    values = {name: value for name, value in revision.arguments.items() if name not in ("ids", "replaces", "shift")}
    if offered.tool == "schedule_insert" and "when" in values:
        values["when"] = _moved(offered.arguments.get("when", ""), values["when"], now)
    return offered.model_copy(update={"arguments": offered.arguments | values})


def _moved(old: str, new: str, now: datetime) -> str:
    """A new hour keeps the day, and a new day the hour."""
    before, after = read_time(old, now), read_time(new, now)
    if before and after and not after.has_day:
        return f"{before.start.date()} {new}"
    return f"{new} {before.start:%H:%M}" if before and after and before.has_clock and not after.has_clock else new
