"""The schedule's toolset."""

from typing import Annotated

from pydantic import Field

from ..domain.schedule.reminders import MAX_TEXT, Reminder
from ..domain.unit import Scope, Selection
from ..language import Direction
from .call import Call
from .declaration import Risk, Toolset, tool
from .parameters import Duration, FutureTime, Ids, Limit, Phrase, Words
from .views import View, listing, single

Text = Annotated[Words, Field(max_length=MAX_TEXT)]


@tool(
    Toolset.SCHEDULE,
    risk=Risk.WRITE,
    title="Set a reminder",
    tags=("time",),
    help="`when` takes a time ('tomorrow 3pm', '半小时后', '2027-03-11T15:00') or a repetition ('every weekday 8:15', "
    "'每月最后一天'). A day with no hour fires at 09:00. With `before`, there is one reminder, at the earlier time. "
    "With no `when`, the user is asked for it.",
)
def schedule_insert(call: Call, text: Text = "", when: FutureTime = "", before: Duration = "") -> Reminder:
    """Set a one-off or repeating reminder. `before` is advance notice, like "15 min"."""
    return call.schedule.add(text, when, before)


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Change a reminder", tags=("time",))
def schedule_update(
    call: Call,
    ids: Ids = (),
    match: Phrase = "",
    period: Phrase = "",
    scope: Scope = "one",
    text: Text = "",
    when: FutureTime = "",
    shift: Duration = "",
) -> list[Reminder]:
    """Reword or move reminders: to `when`, or by `shift`, like "-30 min"."""
    return call.schedule.update(Selection(ids, match, period, scope), text=text, when=when, shift=shift)


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Cancel a reminder", tags=("time",))
def schedule_delete(
    call: Call, ids: Ids = (), match: Phrase = "", period: Phrase = "", scope: Scope = "one"
) -> list[Reminder]:
    """Cancel reminders."""
    return call.schedule.cancel(Selection(ids, match, period, scope))


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="Find the latest reminder", tags=("time",))
def schedule_get_latest(call: Call) -> View:
    """The reminder set last."""
    return single(call.voice, call.schedule.recent(1), empty=call.voice.say("reminder.none"))


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="List recent reminders", tags=("time",))
def schedule_list_recent(call: Call, limit: Limit = 10) -> View:
    """The reminders set last, fired or not."""
    say = call.voice.say
    return listing(call.voice, call.schedule.recent(limit), title=say("reminder.recent"), empty=say("reminder.none"))


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="List reminders", tags=("time",))
def schedule_list(call: Call, period: Phrase = "", match: Phrase = "") -> View:
    """Pending reminders, soonest first."""
    voice, found = call.voice, call.schedule.pending(period, match)
    when = period and call.unit.time(period, Direction.FORWARD)
    about = " · ".join(filter(None, (when and voice.period(when.start.date(), when.end.date()), match)))
    title = voice.say("reminder.list" if about else "reminder.pending", about=about)
    return listing(
        voice, found, title=title, empty=voice.say("reminder.no_match" if about else "reminder.none", words=about)
    )
