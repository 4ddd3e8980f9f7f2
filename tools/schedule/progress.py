"""Answering a reminder: done, snooze, skip, pause and resume."""

from typing import Annotated

from pydantic import Field

from ...domain.core.journal import Change
from ...domain.core.unit_of_work import Scope, Selection
from ...domain.schedule import progress, skipping
from ...domain.schedule.reminders import Reminder
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import FutureTime, Ids, Phrase
from ..runtime.receipts import MAX_LINES, brief_line
from ..runtime.views import View, listing


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="List what is overdue", tags=("todo",), covered_by="todo_list")
def schedule_overdue(call: Call) -> View:
    """Reminders that fired and were never marked done."""
    say = call.voice.say
    return listing(call.voice, progress.overdue(call.unit), title=say("todo.overdue"), empty=say("todo.none_overdue"))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Mark as done", tags=("todo",))
def schedule_done(call: Call, ids: Ids = (), match: Phrase = "", period: Phrase = "", scope: Scope = "one") -> View:
    """Mark reminders or to-dos done; by default the one that fired last."""
    return _told(call, "done", progress.mark_done(call.unit, Selection(ids, match, period, scope)))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Snooze a reminder", tags=("time",))
def schedule_snooze(
    call: Call, ids: Ids = (), match: Phrase = "", period: Phrase = "", scope: Scope = "one", until: FutureTime = ""
) -> View:
    """Snooze a reminder, by default the one that fired last. `until` is a time or a length, 10 minutes if omitted."""
    return _told(call, "snoozed", progress.snooze(call.unit, Selection(ids, match, period, scope), until))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Stop nagging", tags=("time",), rare=True)
def schedule_dismiss(call: Call, ids: Ids = (), match: Phrase = "", scope: Scope = "one") -> View:
    """End a nag or a snooze. The reminder stays overdue."""
    return _told(call, "unnagged", progress.dismiss(call.unit, Selection(ids, match, scope=scope)))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Skip a reminder", tags=("time",))
def schedule_skip(call: Call, ids: Ids = (), match: Phrase = "", period: Phrase = "", scope: Scope = "one") -> View:
    """Skip a repeating reminder's next time, or its times in `period`."""
    return _told(call, "skipped", skipping.skip_next(call.unit, Selection(ids, match, period, scope)))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Pause a reminder", tags=("time",))
def schedule_pause(
    call: Call, ids: Ids = (), match: Phrase = "", period: Phrase = "", scope: Scope = "one", until: FutureTime = ""
) -> View:
    """Pause reminders until they are resumed, or `until` a time or for a length of time."""
    return _told(call, "paused", skipping.pause(call.unit, Selection(ids, match, period, scope), until))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Resume a reminder", tags=("time",))
def schedule_resume(call: Call, ids: Ids = (), match: Phrase = "", scope: Scope = "one") -> View:
    """Resume paused reminders."""
    return _told(call, "resumed", skipping.resume(call.unit, Selection(ids, match, scope=scope)))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Bring back a skipped time", tags=("time",), rare=True)
def schedule_unskip(call: Call, ids: Ids = (), match: Phrase = "", period: Phrase = "") -> View:
    """Bring back a series' skipped times, or those in `period`."""
    return _told(call, "unskipped", skipping.unskip(call.unit, Selection(ids, match, period)))


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="Find when it was last done", tags=("todo",), rare=True)
def schedule_last_done(call: Call, match: Annotated[Phrase, Field(min_length=1)]) -> View:
    """When a reminder or to-do was last marked done."""
    voice = call.voice
    if not (found := progress.last_done(call.unit, match)):
        return View(None, voice.say("reminder.never_done", words=match))
    reminder, moment = found[0], found[1].astimezone(call.unit.user.zone).replace(second=0, microsecond=0)
    days = (call.unit.now.date() - moment.date()).days
    ago = voice.say("reminder.days_ago", count=days) if days else voice.say("reminder.today")
    text = voice.say("reminder.last_done", text=reminder.text, moment=voice.moment(moment), ago=ago)
    return View({"id": reminder.id, "text": reminder.text, "done_at": moment.isoformat()}, text)


def _told(call: Call, what: str, changed: list[Reminder]) -> View:
    """A receipt that says what was done to the rows, where the journal's would only say that they changed."""
    voice, latest = call.voice, {each.record.uid: each for each in call.unit.journal.changes}
    shown = [latest.get(each.uid, Change(each, each)) for each in changed[:MAX_LINES]]
    lines = [f"{voice.say(f'reminder.{what}')} {brief_line(each, voice)}" for each in shown]
    more = [voice.say("list.more", count=len(changed) - MAX_LINES)] if len(changed) > MAX_LINES else []
    return View(changed, "\n".join(lines + more))
