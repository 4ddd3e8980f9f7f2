"""Questions about the schedule: what is set, what is due, and when something is."""

from ...tool_call import ToolCall
from .certainty import doubted, doubts_of_act
from .clause import Clause
from .inert import is_question
from .parts import part, tool_call
from .reading import Part, Situation
from .tagger import Request


def read_agenda_question(clause: Clause, situation: Situation) -> Part | None:
    if clause.has("schedule.elsewhere", "edits.verb"):
        return None
    periods = clause.marked("time")
    name = clause.unmarked("time").without("schedule.query_word")
    asking = is_question(clause) or clause.opening("cues.showing") or not name
    if asking and clause.has("schedule.latest") and not periods and not name.without("edits.latest", "cues.empty"):
        return part("schedule", clause, tool_call("schedule_get_latest"))
    if len(periods) > 1:
        return None
    period = clause.join(periods)
    if asking and clause.has("schedule.listing", "schedule.own") and not name:
        return part("schedule", clause, _listing(period, of_reminders=clause.has("schedule.reminder")))
    about = (asking and clause.has("schedule.own")) or _core(clause).match("schedule.when_is")
    if about and name and situation.holds("schedule", name.text):
        return part("schedule", clause, tool_call("schedule_list", period=period, match=name))
    return None


def read_agenda_request(request: Request, situation: Situation) -> Part | None:
    """A question that the tagger found. With a name that no reminder has, all of the period is listed."""
    clause, name = request.clause, request.join(request.playing("subject")).without("schedule.query_word")
    period = clause.join(clause.marked("time")[-1:])
    if name and situation.holds("schedule", name.text):
        call = tool_call("schedule_list", match=name)
    elif name and not period and situation.holds("memory", name.text):
        return part("memory", clause, tool_call("memory_search", query=name))
    else:
        call = _listing(period, of_reminders=clause.has("schedule.reminder"))
    return doubted(part("schedule", clause, call), *doubts_of_act(request, "list_reminders", least=0.7))


def read_agenda_follow_up(clause: Clause, situation: Situation) -> Part | None:
    """The last list again for another day: "and tomorrow?", "后天呢"."""
    last = situation.focus.last_call
    if not clause.marked("time"):
        return None
    period = clause.match("ledger.follow_up").slot("rest").only("time")
    if last and last.tool in ("schedule_list", "schedule_agenda") and period:
        return part("schedule", clause, _listing(period, of_reminders=last.tool == "schedule_list"))
    if last and last.tool == "holiday_calendar" and period:
        return part("schedule", clause, tool_call(last.tool, **last.arguments | {"start": period}))
    return None


def read_free_time(clause: Clause, situation: Situation) -> Part | None:
    hit = clause.match("events.free") or _core(clause).match("events.free")
    return part("schedule", clause, tool_call("schedule_free", period=hit.slot("period"))) if hit else None


def read_last_done(clause: Clause, situation: Situation) -> Part | None:
    """Unless a reminder has that name, what the ledger or a memory knows of it comes first."""
    asked = _core(clause).match("events.last_done").slot("name")
    name = asked - asked.opening("events.padding") - asked.ending("events.padding")
    if not name:
        return None
    is_elsewhere = asked.opening("ledger.paid") or any(
        situation.holds(each, name.text) for each in ("ledger", "memory")
    )
    if is_elsewhere and not situation.holds("schedule", name.text):
        return None
    return part("schedule", clause, tool_call("schedule_last_done", match=name))


def _listing(period: Clause, *, of_reminders: bool) -> ToolCall:
    """The agenda is of whole days, and shows each occurrence; the list shows each reminder once."""
    if of_reminders or not period or any(time.value.has_clock for time in period.marked("time")):
        return tool_call("schedule_list", period=period)
    return tool_call("schedule_agenda", start=period)


def _core(clause: Clause) -> Clause:
    return clause.trim("cues.opening", "cues.closing")
