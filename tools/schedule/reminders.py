"""Setting, changing, cancelling and listing reminders."""

from typing import Annotated, Literal

from pydantic import Field

from ...domain.core.journal import Change
from ...domain.core.unit_of_work import Scope, Selection, UnitOfWork
from ...domain.people.users import Profile
from ...domain.schedule import moving
from ...domain.schedule.agenda import clashes
from ...domain.schedule.details import Details
from ...domain.schedule.events import MAX_PLACE, MAX_TEXT
from ...domain.schedule.lists import todos
from ...domain.schedule.progress import overdue
from ...domain.schedule.reminders import Reminder
from ...language import Direction
from ...language.reader.reading import Choice, Question
from ...tool_call import ToolCall
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Duration, FutureTime, Ids, Limit, Phrase, Words
from ..runtime.receipts import receipt
from ..runtime.views import View, listing, single

Text = Annotated[Words, Field(max_length=MAX_TEXT)]
Place = Annotated[Words, Field(max_length=MAX_PLACE)]

MOST_CLASHES = 3


@tool(
    Toolset.SCHEDULE,
    risk=Risk.WRITE,
    title="Set a reminder",
    tags=("time",),
    help="`when` takes a time ('tomorrow 3pm', '半小时后', '2027-03-11T15:00') or a repetition ('every weekday 8:15', "
    "'每月最后一天'). A day with no hour fires at 09:00. With `before`, there is one reminder, at the earlier time. "
    "`nag` is a length, or 'yes' for 15 minutes. With no `when`, the user is asked for it. "
    "`end` is a clock time, a last day or a length. `alerts` are further ones: '1 hour, the night before'. "
    "'3 months after I last did it' counts anew each time that it is done.",
)
def schedule_insert(
    call: Call,
    text: Text = "",
    when: FutureTime = "",
    before: Duration = "",
    nag: Duration = "",
    end: FutureTime = "",
    place: Place = "",
    alerts: Phrase = "",
) -> View:
    """Set a one-off or repeating reminder. `before` is notice, like "15 min"; `nag` repeats until done."""
    earlier = len(call.unit.journal.changes)
    reminder = call.schedule.add(text, when, before, nag, Details(end, place, alerts))
    return View(reminder, _with_clashes(call, earlier, [reminder]))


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
    before: Duration = "",
    nag: Duration = "",
    end: FutureTime = "",
    place: Place = "",
    alerts: Phrase = "",
) -> View:
    """Reword or move reminders: to `when`, or by `shift`, like "-30 min". "off" clears; "+1 hour" adds an alert."""
    earlier, selection = len(call.unit.journal.changes), Selection(ids, match, period, scope)
    changed = call.schedule.update(
        selection, text=text, when=when, shift=shift, before=before, nag=nag, details=Details(end, place, alerts)
    )
    return View(changed, _with_clashes(call, earlier, changed if when or shift or end else []))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Cancel a reminder", tags=("time",))
def schedule_delete(
    call: Call, ids: Ids = (), match: Phrase = "", period: Phrase = "", scope: Scope = "one"
) -> list[Reminder]:
    """Cancel reminders."""
    return call.schedule.cancel(Selection(ids, match, period, scope))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Follow a new time zone", tags=("time",), rare=True, timeout=60)
def schedule_rezone(call: Call, keep: Literal["clock", "moment"]) -> View:
    """After a change of time zone: reminders keep their clock times, or their moments."""
    moved = moving.keep_clock_times(call.unit) if keep == "clock" else []
    return View(moved, "" if moved else call.voice.say("moving.left"))


@tool(
    Toolset.SCHEDULE,
    risk=Risk.READ,
    title="Find the latest reminder",
    tags=("time",),
    covered_by="schedule_list_recent",
)
def schedule_get_latest(call: Call) -> View:
    """The reminder set last."""
    return single(call.voice, call.schedule.recent(1), empty=call.voice.say("reminder.none"))


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="List recent reminders", tags=("time",), rare=True)
def schedule_list_recent(call: Call, limit: Limit = 10) -> View:
    """The reminders set last, fired or not."""
    say = call.voice.say
    return listing(call.voice, call.schedule.recent(limit), title=say("reminder.recent"), empty=say("reminder.none"))


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="List reminders", tags=("time",), timeout=60)
def schedule_list(call: Call, period: Phrase = "", match: Phrase = "") -> View:
    """Pending reminders, soonest first."""
    voice, found = call.voice, call.schedule.pending(period, match)
    when = period and call.unit.time(period, Direction.FORWARD)
    about = " · ".join(filter(None, (when and voice.period(when.start.date(), when.end.date()), match)))
    title = voice.say("reminder.list" if about else "reminder.pending", about=about)
    empty = voice.say("reminder.no_match" if about else "reminder.none", words=about)
    view = listing(voice, found, title=title, empty=empty)
    if about:
        return view
    counts = {"also_overdue": len(overdue(call.unit)), "also_todos": len(todos(call.unit))}
    return view.with_notes(voice.say(f"reminder.{key}", count=count) for key, count in counts.items() if count)


def question_after(unit: UnitOfWork, changes: list[Change]) -> Question | None:
    """Whatever tool moves a user to another time zone, they are asked what should become of their reminders."""
    zones = [(c.before, c.after) for c in changes if not c.undone]
    if not any(isinstance(a, Profile) and isinstance(b, Profile) and a.timezone != b.timezone for a, b in zones):
        return None
    if not (count := sum(not each.calendar for each in moving.left_behind(unit))):
        return None
    say = unit.voice.say
    choices = [Choice(label=say(f"moving.{keep}"), value=keep) for keep in ("clock", "moment")]
    lines = [say("moving.ask", count=count), *(f"{n}. {choice.label}" for n, choice in enumerate(choices, 1))]
    asking = ToolCall(tool=schedule_rezone.name)
    return Question(domain="schedule", text="\n".join(lines), call=asking, slot="keep", choices=choices)


def _with_clashes(call: Call, earlier: int, timed: list[Reminder]) -> str:
    """The receipt for the changes since `earlier`, and a warning if one reminder was given a time that is taken."""
    voice, found = call.voice, clashes(call.unit, timed[0]) if len(timed) == 1 else []
    names = [f"#{item.reminder.id} {item.name(voice)} {item.clock(voice)}" for item in found[:MOST_CLASHES]]
    warning = [voice.say("reminder.clash", others=voice.listing(names))] if found else []
    return "\n".join([receipt(call.unit.journal.changes[earlier:], voice), *warning])
