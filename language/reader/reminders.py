"""Messages that set a reminder: "remind me at 5 to call Ann", "周五六点聚餐，提前半小时叫我"."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from ...tool_call import ToolCall
from ..times import Repeat, read_repeat, read_time
from .certainty import BEYOND_DOUBT, SURE, bar_for, doubted, doubts_of_act, left_over
from .clause import Clause
from .inert import is_question
from .marking import read_clause
from .nagging import Nagging, find_nagging
from .parts import part, set_reply, tool_call
from .reading import Doubt, Part, Situation
from .tagger import Request
from .targets import touched
from .timing import TIMES, are_two_affairs, find_when, is_topic, moment_after, tagged_when

LONGEST_TEXT = 12
"""In words. Of a longer story only a part is the reminder's text."""


def find_trigger(clause: Clause) -> Clause:
    """The words that ask for a reminder, if they are the user's own and not denied."""
    own = clause.unquoted.without("schedule.dont_remind")
    if firm := own.find("schedule.firm_trigger"):
        return firm
    timed = own.marked(*TIMES, "duration") or own.has("schedule.bad_time", "schedule.untimed_trigger")
    return own.find("schedule.loose_trigger") if timed and not own.has("schedule.narrating") else own[:0]


def read_reminder(clause: Clause, situation: Situation) -> Part | None:
    if clause.has("schedule.ability") and not clause.marked("time"):
        return set_reply("schedule", clause, "help")
    whole, nagging = clause, find_nagging(clause)
    clause -= nagging.words
    trigger = find_trigger(clause) or (clause.find("schedule.loose_trigger") if nagging.every else clause[:0])
    if not trigger and situation.focus.last_domain == "schedule" and clause.marked(*TIMES):
        trigger = clause.find("schedule.another").slot("asking")
    if not trigger or not _is_request(clause, trigger):
        return None
    if clause.without("schedule.whether").has("schedule.condition"):
        return replace(part("schedule", whole), waits=True)
    if revises(clause, situation):
        return None
    pieces = _series(clause - _asking_words(clause, trigger), trigger)
    reminders = [_reminder(piece, trigger, situation.now) for piece in pieces]
    known = [reminder for reminder in reminders if reminder]
    understood = len(known) == len(reminders) and nagging.readable
    return part("schedule", whole, *(_with_nag(each, nagging) for each in known if understood))


def read_reminder_request(request: Request, situation: Situation) -> Part | None:
    """A thing to do beside a time, whether or not any word asks for a reminder."""
    clause, when = request.clause, tagged_when(request, situation.now)
    notice = next((word.clause for word in request.playing("length") if word.kind == "duration"), clause[:0])
    notice = clause.find("schedule.before").slot("lead") or notice
    asked = find_trigger(clause)
    rest = (
        clause
        - when.words
        - notice
        - clause.find("schedule.before")
        - clause.find("edits.unchanged")
        - (asked and _asking_words(clause, asked))
    )
    text = reminder_text(request, _text(rest))
    if not (when.text or asked or request.chances["remind"] >= SURE):
        return None
    call = tool_call("schedule_insert", text=text, when=when.text, before=notice if when.text else "")
    has_clock = any(getattr(time.value, "has_clock", True) for time in when.words.marked(*TIMES))
    least = (
        SURE
        if asked
        else max(bar_for(rest - request.join(request.playing("subject"))), 0 if has_clock else bar_for(rest))
    )
    doubts = [
        *doubts_of_act(request, "remind", least=least),
        *when.doubts,
        *left_over(request, when.words + notice, text),
    ]
    doubts += [Doubt("left over", each.text) for each in rest.unmarked(*TIMES).find_all("schedule.unread_time")]
    doubts += [
        Doubt("left over", each.text)
        for each in clause.find_all("schedule.qualified_time")
        if not (notice or each & clause.find("edits.unchanged"))
    ]
    doubts += two_days(when.words)
    doubts += [Doubt("second reading", "move_reminder")] * revises(clause, situation)
    doubts += [Doubt("role", when.text)] * (not text and not asked)
    if not asked and _is_over(when.text, situation.now):
        return None
    if not asked and rest.has("cues.past"):
        doubts += doubts_of_act(request, "remind", least=BEYOND_DOUBT)
    if clause.has("schedule.telling") or (
        clause.has("schedule.loose_trigger") and not (asked and _is_request(clause, asked))
    ):
        doubts += doubts_of_act(request, "remind", least=BEYOND_DOUBT)
    if clause.before(asked or clause.find("schedule.loose_trigger"))[-1:].match("cues.person"):
        doubts.append(Doubt("second reading", "chat"))  # Someone else did the reminding.
    times = when.words.marked(*TIMES)
    if asked and times and not has_clock and all(is_topic(clause, time, asked) for time in times):
        doubts.append(Doubt("role", when.text))
    if asked and are_two_affairs(clause, times, situation.now):
        doubts.append(Doubt("stitched", when.text))
    return doubted(part("schedule", clause, call), *doubts, *payments_within(request))


def _is_over(when: str, now: datetime) -> bool:
    time = read_time(when, now)
    return time is not None and time.end < now


def two_days(when: Clause) -> list[Doubt]:
    """Pieces that each name a date may read as one time, and mean two."""
    dated = [
        each for each in when.marked(*TIMES) if (each.value.has_day if each.only("time") else _is_dated(each.value))
    ]
    are_two = len(dated) > 1 and len(when.runs()) > 1 and not when.has("schedule.starting")
    return [Doubt("stitched", when.text)] * are_two


def doubts_of_rule(found: Part, clause: Clause, now: datetime) -> Iterator[Doubt]:
    """What the rule for "remind me" cannot tell: whose day a day apart is, and which time is only the event's."""
    arguments = [call.arguments for call in found.intents]
    said, times = " ".join(each.get("when", "") for each in arguments), clause.marked("time")
    for time in times:
        is_apart = time.text not in said and not (clause.phrase_of(time) - time).without("cues.empty")
        if is_apart or (len(arguments) > 1 and clause.after(time).opening("schedule.topic_after")):
            yield Doubt("left over", time.text)
    if pointing := clause.find("schedule.that_day"):
        yield Doubt("left over", pointing.text)
    is_piece = clause.text != clause.source.strip()
    if is_piece and any(read_clause(each.get("text", ""), now).without("cues.pronoun").size < 1 for each in arguments):
        yield Doubt("split")  # What it is for was said in another request.


def _is_dated(repeat: Repeat) -> bool:
    return bool(repeat.months or repeat.month_days or repeat.weekdays)


def payments_within(request: Request) -> list[Doubt]:
    """An amount in a phrase of its own, with no time, may be a payment that was told beside the reminder."""
    apart = (phrase for phrase in request.clause.phrases() if not (phrase.marked(*TIMES) or find_trigger(phrase)))
    amounts = (
        each
        for phrase in apart
        if phrase.marked("thing") or phrase.has("ledger.got")
        for each in phrase.marked("money", "number")
    )
    return [Doubt("left over", each.text) for each in amounts if not each & request.clause.find("ledger.labelled")]


def reminder_text(request: Request, words: Clause) -> Clause:
    """Of a short message, all of `words`. Of a story, the stretch that the tagger took for its subject."""
    subject = request.join([word for word in request.words if request.chance_of_role(word, "subject") > 0.25]) & words
    if not subject or words.size <= LONGEST_TEXT:
        return words
    return _text(words.phrase_of(subject)) if words.phrase_of(subject).size <= LONGEST_TEXT else _text(subject)


def _with_nag(call: ToolCall, nagging: Nagging) -> ToolCall:
    return (
        tool_call(call.tool, **{"when": nagging.first} | call.arguments, nag=nagging.every) if nagging.every else call
    )


def _is_request(clause: Clause, trigger: Clause) -> bool:
    """False where the words tell of a reminder, ask about one, or change one."""
    if clause.has("schedule.telling", "schedule.elsewhere"):
        return False
    if clause.before(trigger).has("cues.reported", "schedule.supposed"):
        return False
    lead = clause.phrase_of(trigger).before(trigger).unmarked(*TIMES)
    lead -= lead.opening("cues.ordering")
    if lead.has("cues.question", "schedule.not_asking"):
        return False
    if trigger.match("schedule.firm_trigger"):
        return not lead.has("edits.verb")
    if clause.has("schedule.edited") and trigger.has("schedule.reminder"):
        return False
    polite = clause.opening("cues.ordering")
    asks = (clause - polite).has("cues.question") or (is_question(clause) and not polite.has("cues.request"))
    return not asks and not clause.opening("cues.showing").before(trigger)


def revises(clause: Clause, situation: Situation) -> bool:
    """Whether it takes back the reminder just set, as "no, remind me at 5" does, rather than adding one."""
    if not touched(("schedule",), situation):
        return False
    only_notice = clause.has("schedule.before", "edits.shifting") and not clause.marked(*TIMES)
    return only_notice or bool(clause.opening("edits.correction_opening")) or clause.has("edits.instead")


def _asking_words(clause: Clause, trigger: Clause) -> Clause:
    """All that asks for the reminder, but for any time within it, as in "set a 7am alarm"."""
    echoes = [hit for hit in clause.find_all("schedule.loose_trigger") if _opens_phrase(clause, hit)]
    triggers = [trigger, *clause.find_all("schedule.firm_trigger"), *echoes]
    words = clause.opening("memory.opener") + clause.join(each - each.slot("next") for each in triggers)
    if not trigger.match("schedule.firm_trigger") and trigger.has("schedule.noun"):
        words += clause.opening("schedule.calendar_verb")
    return words.unmarked(*TIMES, "duration")


def _opens_phrase(clause: Clause, words: Clause) -> bool:
    lead = clause.phrase_of(words).before(words).without("schedule.before").unmarked(*TIMES, "duration")
    return not lead or bool(lead.match("cues.ordering"))


def _series(words: Clause, trigger: Clause) -> list[Clause]:
    """Several reminders under one "remind me", where each has a time and a text of its own."""
    pieces, rest = [], words
    for item in words.find_all("schedule.next_item"):
        head = rest.before(item)
        if item.after(trigger) and _is_whole(head) and head.after(trigger) and _is_whole(rest - head):
            pieces.append(head)
            rest -= head + item.before(item.marked(*TIMES)[-1]).opening("schedule.next_joiner")
    return [*pieces, rest]


def _is_whole(words: Clause) -> bool:
    return bool(words.marked(*TIMES) and _text(words.unmarked(*TIMES)).without("schedule.not_then"))


def _reminder(words: Clause, trigger: Clause, now: datetime) -> ToolCall | None:
    notice = words.find("schedule.before")
    words -= notice - notice.slot("next")
    countdown = words.find("schedule.countdown" if trigger.has("schedule.timer") else "schedule.in_minutes")
    if countdown and not words.marked(*TIMES):
        return tool_call("schedule_insert", text=_text(words - countdown), when=moment_after(countdown, now))
    # A repetition's end is often said last, after what the reminder is for.
    end = words.ending("schedule.repeat_end") if words.marked("repeat") else words[:0]
    words -= end
    when = find_when(words, trigger, now)
    if when is None or (notice and not when):
        return None
    rest = words - when
    pieces = " ".join(run.text for run in (*when.runs(), *end.runs()))
    if end and not read_repeat(pieces, now):
        return None
    if rest.has("schedule.unread_time") or words.has("schedule.qualified_time"):
        return None
    return tool_call("schedule_insert", text=_text(rest), when=pieces, before=notice.slot("lead"))


def _text(words: Clause) -> Clause:
    """What is left once the order and the time are taken out, without the words that led up to them."""
    runs = words.join(phrase for phrase in words.phrases() if not phrase.match("schedule.no_text")).runs()
    text = words.join([*(run - run.ending("schedule.dangling") for run in runs[:-1]), *runs[-1:]])
    return text.trim("schedule.text_opening", "schedule.text_ending")
