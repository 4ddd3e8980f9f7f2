"""Which of the times in a request is the one at which a reminder fires."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from ...tool_call import ToolCall
from ..times import Direction, When, read_repeat, read_time
from ..times.read import zone_in
from .certainty import doubted
from .clause import Clause
from .parts import tool_call
from .reading import Doubt, Part, Situation
from .tagger import Request

TIMES = ("time", "repeat")
_LONGEST_TIMER = timedelta(days=1)


def find_when(words: Clause, trigger: Clause, now: datetime) -> Clause | None:
    """The words that say when: none if there are none, and None if it cannot be told which."""
    if impossible := words.unmarked(*TIMES).find("schedule.bad_time").slot("when"):
        # It goes to the tool to be refused, so it must not read as some other time.
        return None if _is_one_time([impossible], now) else impossible
    times = words.marked(*TIMES)
    own = [time for time in times if not is_topic(words, time, trigger)]
    own = own or [time for time in times if time.only("repeat") or time.value.has_clock]
    if len(own) <= 1 or (_is_one_time(own, now) and not are_two_affairs(words, own, now)):
        return words.join(own)
    beside = [time for time in own if _is_beside(words, time, trigger)]
    complete = len(beside) == 1 and beside[0].only("time") and beside[0].value.has_day and beside[0].value.has_clock
    return beside[0] if complete and not words.has("schedule.second_time") and not words.marked("repeat") else None


class Timed(NamedTuple):
    text: str
    """As a tool takes it. Empty if no time could be read."""
    words: Clause
    doubts: tuple[Doubt, ...] = ()


def tagged_when(request: Request, now: datetime) -> Timed:
    """The time that the tagger's pieces add up to. Where they add up to none, as many of them as do."""
    marks = [word for word in request.words if word.is_time]
    pieces = [word for word in request.words if request.chance_of_role(word, "when") > 0.5]
    if not any(word.is_time or word.kind == "number" for word in pieces):
        pieces += sorted(marks, key=lambda word: -request.chance_of_role(word, "when"))[:1]
    marked = [word for word in pieces if word.kind]
    likeliest = sorted(marked, key=lambda word: -request.chance_of_role(word, "when"))
    for some in (pieces, marked, *(likeliest[:count] for count in range(len(marked) - 1, 0, -1))):
        words = request.join(some)
        for text in _spellings(words):
            if text and (read_repeat(text, now) or read_time(text, now, Direction.FORWARD)):
                dropped = (request.join(pieces) - words).without("cues.empty")
                return Timed(text, words, (Doubt("left over", dropped.text),) if dropped else ())
    return Timed("", request.clause[:0], tuple(Doubt("left over", word.clause.text) for word in pieces))


def _spellings(words: Clause) -> Iterator[str]:
    """The pieces as they were typed; with a bare number as an hour; and with a repetition or a day first."""
    yield " ".join(run.text for run in words.runs())
    times = words.marked(*TIMES)
    hours = [f"{int(each.value)}:00" for each in words.marked("number") if each.value in range(1, 25)]
    if not words.unmarked(*TIMES, "number").without("cues.empty") and len(hours) == len(words.marked("number")):
        yield " ".join([*(time.text for time in times), *hours])
        days_first = sorted(times, key=lambda time: (not time.only("repeat"), not getattr(time.value, "has_day", True)))
        yield " ".join([*(time.text for time in days_first), *hours])


def moment_after(countdown: Clause, now: datetime) -> str:
    """When a timer ends. The tool reads "10 minutes" as no time at all, so it is given the moment."""
    length = countdown.marked("duration", "number")[0].value
    seconds = length.total_seconds() if isinstance(length, timedelta) else float(length) * 60
    if not 0 < seconds <= _LONGEST_TIMER.total_seconds():
        return ""
    elapsed = timedelta(seconds=seconds)
    return f"{(now.astimezone(UTC) + elapsed).astimezone(now.tzinfo):%Y-%m-%d %H:%M:%S}"


def with_days_carried(parts: tuple[Part, ...], now: datetime) -> tuple[Part, ...]:
    """In "tomorrow at 9 …, and at 3 …" the second reminder is for tomorrow too."""
    if sum(len(part.calls) for part in parts) < 2:
        return parts
    day: date | None = None
    carried = []
    for part in parts:
        calls: list[ToolCall] = []
        for each in part.calls:
            words = each.arguments.get("when", "") if each.tool == "schedule_insert" else ""
            when = read_time(words, now, Direction.FORWARD) if words else None
            if when and when.has_day:
                day = _named_day(words, when, now)
            inherits = when and not when.has_day and day
            calls.append(tool_call(each.tool, **each.arguments | {"when": f"{day} {words}"}) if inherits else each)
        carried.append(part.with_calls(*calls))
    return tuple(carried)


def in_last_zone(part: Part, situation: Situation) -> Part:
    """After "at 2pm Eastern", the 3 of "make it 3" is probably Eastern too."""
    last, [call, *more] = situation.focus.last_call, part.calls or [None]
    if more or not (call and last and call.tool == "schedule_update" and last.tool.startswith("schedule")):
        return part
    when, zone = call.arguments.get("when", ""), zone_in(last.arguments.get("when", ""))
    if not (when and zone) or zone_in(when) or not read_time(f"{when} {zone}", situation.now):
        return part
    moved = part.with_calls(tool_call(call.tool, **call.arguments | {"when": f"{when} {zone}"}))
    return doubted(moved, Doubt("left over", zone))


def _named_day(words: str, when: When, now: datetime) -> date | None:
    relative = when != read_time(words, now + timedelta(minutes=1), Direction.FORWARD)
    return None if relative or not when.has_clock or when.start.date() == now.date() else when.start.date()


def is_topic(words: Clause, time: Clause, trigger: Clause) -> bool:
    """Whether a time belongs to the matter in hand, as in "remind me tonight to pack for Friday"."""
    phrase = words.phrase_of(time)
    if phrase.after(time).opening("schedule.topic_after"):
        return True
    before = phrase.before(time)
    introduced = before.ending("schedule.topic_before") or time[:1].match("schedule.topic_before")
    return bool(introduced and before.after(trigger).unmarked(*TIMES).without("cues.empty"))


def _is_beside(words: Clause, time: Clause, trigger: Clause) -> bool:
    return not (words.after(time).before(trigger) + words.after(trigger).before(time)).without("cues.empty")


def _is_one_time(times: list[Clause], now: datetime) -> bool:
    """Whether separate pieces, such as a day and an hour, add up to one time."""
    text = " ".join(time.text for time in times)
    return bool(read_repeat(text, now) or read_time(text, now, Direction.FORWARD))


def are_two_affairs(words: Clause, times: list[Clause], now: datetime) -> bool:
    """In "I fly tomorrow, remind me at 8 to pack", the day is the flight's and need not be the reminder's."""
    dated = [
        time for time in times if time.only("repeat") or time.value.start.date() != now.date() or not time.value.has_day
    ]
    phrases = {time.tokens[0].phrase: words.phrase_of(time) for time in dated}
    return sum(bool(phrase.unmarked(*TIMES).without("cues.empty")) for phrase in phrases.values()) > 1
