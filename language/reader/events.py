"""What is said beside an event: its end, its place, more alerts, and the days that a repetition leaves out.

These words are taken out, the rest is read as any message is, and they are added to the one reminder that it sets.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from ..lexicon import load
from ..times import read_repeat, read_time
from ..times.leads import read_leads
from .clause import Clause
from .inert import core_of, is_order
from .marking import read_clause
from .parts import part, tool_call
from .reading import Part, Reading, Situation
from .targets import find_target
from .timing import TIMES

_LONGEST_PLACE = 8
"""In words."""


class _Detail(NamedTuple):
    words: Clause
    arguments: dict[str, str]
    """Of the tool, but for "except", which is added to its time."""


def read_event(clause: Clause, situation: Situation, read: Callable[[Clause, Situation], Reading]) -> Reading | None:
    """`read` reads a whole message. None if there are no such words, or no one reminder that they belong to."""
    details: list[_Detail] = []
    for find in (_alerts, _exception, _end, _place):
        details += list(find(clause - clause.join(each.words for each in details)))[:1]
    if not details:
        return None
    words = clause.join(each.words for each in details)
    arguments = {name: value for each in details for name, value in each.arguments.items()}
    if not (clause - words).marked(*TIMES):
        return _follow_up(clause, clause - words, arguments, situation)
    rest = _cut_out(clause, words)
    wordings = [rest, *([f"{load('en', 'events')['asking']} {rest}"] if words.has("events.warn") else [])]
    readings = (read(read_clause(each, situation.now, situation.region), situation) for each in wordings)
    found = [whole for each in readings if (whole := _with(each, arguments, clause, situation.now))]
    return next((each for each in found if all(part.understood for part in each.parts)), found[0] if found else None)


def with_place_and_days(found: Part, clause: Clause, now: datetime) -> Part:
    """What stays among a reminder's own words: "lunch at Luigi's", and a run of days such as "July 3 to July 5"."""
    if [call.tool for call in found.calls] != ["schedule_insert"]:
        return found
    arguments = dict(found.calls[0].arguments)
    place = clause.find("events.place_beside").slot("place")
    place = place.before(times[0]) if (times := place.marked(*TIMES, "duration")) else place
    if place and place.size <= _LONGEST_PLACE and place.text in arguments.get("text", "") and _is_name(place):
        arguments["place"] = place.text
    said = arguments.get("when", "")
    when = read_time(said, now) if clause.has("events.days") else None
    if (
        when
        and when.is_period
        and not when.has_clock
        and any(each.match("events.days") for each in clause.marked("time"))
    ):
        arguments |= {"when": str(when.start.date()), "end": str(when.end.date() - timedelta(days=1))}
    return (
        found if arguments == found.calls[0].arguments else found.with_calls(tool_call("schedule_insert", **arguments))
    )


def _is_name(place: Clause) -> bool:
    """In a script with capitals, only they tell "at the Hilton" from "in person"."""
    return not place.text.islower()


def _alerts(clause: Clause) -> Iterator[_Detail]:
    """A single one that is not "as well" is the reminder's notice, which the rules for reminders read."""
    for hit in clause.find_all("events.alerts"):
        words = hit - hit.slot("next")
        leads = {each.text: read[0] for each in words.find_all("events.lead") if (read := read_leads(each.text))}
        plain = sorted((text for text, lead in leads.items() if not lead.at), key=lambda text: leads[text].before)
        if len(leads) != len(words.find_all("events.lead")):
            continue
        if leads and words.has("events.also"):
            yield _Detail(words, {"alerts": "+" + ", ".join(leads)})
        elif len(leads) > 1 and plain:
            notice = leads.pop(plain[0]).words()
            yield _Detail(words, {"before": notice, "alerts": ", ".join(leads)})


def _exception(clause: Clause) -> Iterator[_Detail]:
    for hit in clause.find_all("events.exception"):
        # Alone, "not on Friday" is about one day, and only "not on weekends" about every week.
        if (clause - hit).marked("repeat") or hit.slot("days").match("events.every_week"):
            yield _Detail(hit, {"except": f"{load('en', 'events')['except']} {hit.slot('days').text}"})


def _end(clause: Clause) -> Iterator[_Detail]:
    for hit in clause.find_all("events.lasts"):
        yield _Detail(hit, {"end": hit.slot("end").text})
    if any(time.value.has_clock for time in clause.marked("time")) and not clause.has("schedule.timer", "edits.verb"):
        for hit in clause.find_all("events.lasts_beside"):
            if not clause.after(hit).opening("events.ahead"):
                yield _Detail(hit - hit.slot("kept"), {"end": hit.slot("end").text})


def _place(clause: Clause) -> Iterator[_Detail]:
    for label in clause.find_all("events.place_label"):
        named = clause.phrase_of(clause.after(label)[:1]).after(label)
        if label.pause and named and named.size <= _LONGEST_PLACE and not (named.marked(*TIMES) or named.asks):
            yield _Detail(label + named, {"place": named.text})


def _cut_out(clause: Clause, words: Clause) -> str:
    """The message without these words, and without the comma before them."""
    text = clause.source
    for run in reversed(words.runs()):
        text = f"{text[: run.tokens[0].start].rstrip(' ,，;；')} {text[run.tokens[-1].end :].lstrip()}"
    return text.strip(" ,，;；")


def _with(reading: Reading, details: dict[str, str], clause: Clause, now: datetime) -> Reading | None:
    inserts = [(each, call) for each in reading.parts for call in each.calls if call.tool == "schedule_insert"]
    if len(inserts) != 1 or not inserts[0][1].arguments.get("when"):
        return None
    [(owner, insert)] = inserts
    arguments = insert.arguments | details
    if days := arguments.pop("except", ""):
        before = read_repeat(arguments["when"], now)
        arguments["when"] += f" {days}"
        if read_repeat(arguments["when"], now) in (None, before):  # "Every Monday, no Tuesday" corrects itself.
            return None
    whole = owner.with_calls(*(tool_call(insert.tool, **arguments) if call is insert else call for call in owner.calls))
    # A model that is asked instead must see all that was said, and no wording is learned from a part of it.
    said = clause.source.strip() if len(reading.parts) == 1 else f"{owner.text} ({'; '.join(details.values())})"
    whole = replace(whole, text=said, wording="", readings={})
    return replace(reading, parts=tuple(whole if each is owner else each for each in reading.parts))


def _follow_up(clause: Clause, rest: Clause, arguments: dict[str, str], situation: Situation) -> Reading | None:
    """With no time of its own, it is about a reminder that it names, or else the one just spoken of."""
    if not is_order(clause):
        return None
    arguments = {"when" if name == "except" else name: value for name, value in arguments.items()}
    name = core_of(rest - rest.opening("events.about"))
    target = find_target(name, name[:0], ("schedule",), situation)
    if target is None or not target.selection:
        return None
    found = part("schedule", clause, tool_call("schedule_update", **target.selection, **arguments))
    return Reading((replace(found, rule="read_event"),))
