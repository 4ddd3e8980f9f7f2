"""What is due, and answers to a reminder: "done", "snooze 5 minutes", "skip the next one", "暂停健身提醒"."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from ...tool_call import ToolCall
from .clause import Clause
from .inert import core_of, is_order
from .nagging import find_nagging, without_nagging
from .parts import part, tool_call
from .reading import Part, Question, Situation
from .targets import find_target, touched
from .timing import TIMES

_JUST_NOW = timedelta(minutes=30)
_LATELY = timedelta(hours=12)


def read_due(clause: Clause, situation: Situation) -> Part | None:
    core = core_of(clause)
    if core.match("progress.overdue") or clause.match("progress.overdue"):
        return part("schedule", clause, tool_call("schedule_overdue"))
    if day := core.match("progress.show_day").slot("day"):
        return part("schedule", clause, tool_call("schedule_agenda", start=day))
    return None


def read_progress(clause: Clause, situation: Situation) -> Part | None:
    if not is_order(clause):
        return None
    core = core_of(clause)
    for read in (_unskip, _done, _snooze, _skip, _pause, _nag, _place):
        if call := read(core or clause, situation) or (len(core) < len(clause) and read(clause, situation)):
            return part("schedule", clause, call)
    return (
        part("schedule", clause, tool_call("schedule_rezone", keep="clock")) if core.match("progress.rezone") else None
    )


def read_no_time(clause: Clause, question: Question) -> Part | None:
    """Asked when, the user says that there is no time, so it is a to-do."""
    asked = question.call
    if not (asked and asked.tool == "schedule_insert" and question.slot == "when" and asked.arguments.get("text")):
        return None
    if not all(
        phrase.match("progress.no_time") or core_of(phrase).match("progress.no_time") for phrase in clause.phrases()
    ):
        return None
    todo = part("schedule", clause, tool_call("todo_insert", text=asked.arguments["text"]))
    return replace(todo, answers=True) if clause else None


def _fired_within(situation: Situation, length: timedelta) -> bool:
    return (fired := situation.last_fired()) is not None and situation.now - fired <= length


def _selection(words: Clause, situation: Situation) -> dict[str, Any] | None:
    target = find_target(words, words[:0], ("schedule",), situation)
    return target and target.selection


def _answered(words: Clause, situation: Situation) -> dict[str, Any] | None:
    """A pronoun is the reminder that has just fired, before the one last spoken of."""
    if words and not words.match("edits.it"):
        return _selection(words, situation)
    if _fired_within(situation, _JUST_NOW):
        return {}
    rows = touched(("schedule",), situation)
    return {"ids": rows.ids} if rows and len(rows.ids) == 1 else {} if situation.last_fired() else None


def _done(words: Clause, situation: Situation) -> ToolCall | None:
    if words.match("progress.done_bare"):
        return tool_call("schedule_done") if _fired_within(situation, _LATELY) else None
    target = words.match("progress.done").slot("target").without("progress.list", "progress.todo")
    doubted = target.has("cues.negation", "cues.wish", "cues.question", "schedule.firm_trigger")
    if not target or doubted or target.marked("money") or words.has("progress.until_done"):
        return None
    chosen = _answered(target, situation)
    # "Today is done" names no reminder.
    if chosen is None or (chosen.get("period") and "match" not in chosen and not target.has("schedule.noun")):
        return None
    return tool_call("schedule_done", **chosen)


def _snooze(words: Clause, situation: Situation) -> ToolCall | None:
    put_off = words[:0] if touched(("schedule",), situation) else words.match("progress.put_off")
    if hit := words.match("progress.snooze_bare") or put_off:
        return tool_call("schedule_snooze", until=hit.slot("until")) if _fired_within(situation, _JUST_NOW) else None
    hit = words.match("progress.snooze")
    chosen = _answered(hit.slot("target"), situation) if hit else None
    if not hit or (chosen is None and hit.slot("target")):
        return None
    until = hit.slot("until")
    is_minutes = until.only("number") and not hit.has("progress.till")
    return tool_call("schedule_snooze", **chosen or {}, until=f"{until.text} minutes" if is_minutes else until)


def _skip(words: Clause, situation: Situation) -> ToolCall | None:
    if not (hit := words.match("progress.skip")):
        return None
    target = hit.slot("target")
    rest = target.without("progress.next")
    if rest.unmarked(*TIMES).without("edits.padding", "schedule.noun", "edits.it"):
        chosen = _selection(rest, situation)
    elif rows := touched(("schedule",), situation):
        chosen = {"ids": rows.ids if len(rows.ids) == 1 else None, "period": rest.join(rest.marked("time"))}
    else:
        chosen = {"period": rest.join(rest.marked("time"))} if target.has("progress.next", "schedule.noun") else None
    return None if chosen is None else tool_call("schedule_skip", **chosen)


def _unskip(words: Clause, situation: Situation) -> ToolCall | None:
    if not (hit := words.match("events.unskip")):
        return None
    target = hit.slot("target").without("progress.next")
    name = target.unmarked("time")
    chosen = _selection(name, situation)
    if chosen is None and name.without("edits.padding", "schedule.noun", "edits.it"):
        return None
    named = {key: value for key, value in (chosen or {}).items() if key in ("ids", "match")}
    return tool_call("schedule_unskip", **named, period=target.join(target.marked("time")))


def _place(words: Clause, situation: Situation) -> ToolCall | None:
    hit = words.match("events.set_place")
    chosen = _selection(hit.slot("target"), situation) if hit else None
    return tool_call("schedule_update", **chosen, place=hit.slot("place")) if chosen else None


def _pause(words: Clause, situation: Situation) -> ToolCall | None:
    for tool, rule in (("schedule_resume", "progress.resume"), ("schedule_pause", "progress.pause")):
        hit = words.match(rule)
        # With nothing named, "继续" means "go on" unless a reminder was just paused.
        last = situation.focus.last_call
        if tool == "schedule_resume" and not hit.slot("target") and not (last and last.tool == "schedule_pause"):
            continue
        chosen = _selection(hit.slot("target"), situation) if hit else None
        if hit and chosen is None and tool == "schedule_resume" and hit.slot("target").match("edits.it"):
            chosen = {} if situation.focus.last_domain == "schedule" else None
        if chosen is not None and not (tool == "schedule_resume" and chosen.get("period")):
            return tool_call(tool, **chosen, until=hit.slot("until"))
    return None


def _nag(words: Clause, situation: Situation) -> ToolCall | None:
    """Starts or stops the nagging of a reminder that is already there."""
    if hit := words.match("progress.stop_nagging"):
        # Of a reminder that has not fired, the same words cancel it.
        chosen = _selection(hit.slot("target"), situation) if hit.slot("target") else {}
        nags = chosen is not None and not chosen.get("period") and _fired_within(situation, _LATELY)
        return tool_call("schedule_dismiss", **chosen or {}) if nags else None
    nagging = find_nagging(words)
    rest = without_nagging(words).without("schedule.firm_trigger", "edits.it", "cues.empty")
    rows = touched(("schedule",), situation)
    if nagging.every and nagging.readable and not rest and rows and len(rows.ids) == 1:
        return tool_call("schedule_update", ids=rows.ids, nag=nagging.every)
    return None
