"""Messages that set a reminder: "remind me at 5 to call Ann", "明天3点开会，提前10分钟叫我"."""

from dataclasses import replace
from datetime import datetime

from ..times import Direction, read_repeat, read_time
from .clause import Clause
from .inert import is_question
from .parts import intent, part, set_reply
from .reading import Intent, Part, Situation

TIMES = ("time", "repeat")
_LONGEST = 300


def find_trigger(clause: Clause) -> Clause:
    """The words that ask for a reminder, if they are the user's own and not denied."""
    own = clause.unquoted.without("schedule.dont_remind")
    if firm := own.find("schedule.firm_trigger"):
        return firm
    timed = own.marked(*TIMES, "duration") or own.has("schedule.bad_time", "schedule.untimed_trigger")
    return own.find("schedule.loose_trigger") if timed else own[:0]


def read_reminder(clause: Clause, situation: Situation) -> Part | None:
    if clause.has("schedule.ability") and not clause.marked("time"):
        return set_reply("schedule", clause, "help")
    trigger = find_trigger(clause)
    if not trigger and situation.focus.last_domain == "schedule" and clause.marked(*TIMES):
        trigger = clause.find("schedule.another").slot("asking")
    if not trigger or not _is_request(clause, trigger):
        return None
    if clause.has("schedule.condition"):
        return replace(part("schedule", clause), waits=True)
    words = clause - _asking_words(clause, trigger)
    reminders = [_reminder(piece, trigger, situation.now) for piece in _series(words)] if len(words) < _LONGEST else []
    known = [reminder for reminder in reminders if reminder]
    return part("schedule", clause, *(known if len(known) == len(reminders) else ()))


def _is_request(clause: Clause, trigger: Clause) -> bool:
    """False where the words tell of a reminder, ask about one, or change one."""
    before = clause.before(trigger)
    lead = clause.phrase_of(trigger).before(trigger).unmarked(*TIMES)
    lead -= lead.opening("cues.ordering")
    if clause.has("schedule.telling", "schedule.elsewhere") or before.has("cues.reported", "schedule.supposed"):
        return False
    if lead.has("cues.question", "schedule.not_asking"):
        return False
    if trigger.match("schedule.firm_trigger"):
        return not lead.has("edits.verb")
    rest = clause - clause.opening("cues.ordering")
    edits = (
        (lead + clause.after(trigger)).has("edits.verb")
        and trigger.has("schedule.reminder")
        and not trigger.has("cues.me")
    )
    return not (edits and clause.has("schedule.edited")) and not is_question(rest) and not rest.opening("cues.show")


def _asking_words(clause: Clause, trigger: Clause) -> Clause:
    """All that asks for the reminder, but for any time within it, as in "set a 7am alarm"."""
    echoes = [hit for hit in clause.find_all("schedule.loose_trigger") if _opens_phrase(clause, hit)]
    triggers = [trigger, *clause.find_all("schedule.firm_trigger"), *echoes]
    words = clause.opening("memory.opener") + clause.join(each - each.slot("next") for each in triggers)
    if not trigger.match("schedule.firm_trigger") and trigger.has("schedule.noun"):
        words += clause.opening("schedule.calendar_verb")
    return words.unmarked(*TIMES, "duration")


def _opens_phrase(clause: Clause, words: Clause) -> bool:
    lead = clause.phrase_of(words).before(words).unmarked(*TIMES, "duration").without("schedule.before")
    return not lead or bool(lead.match("cues.ordering"))


def _series(words: Clause) -> list[Clause]:
    """Several reminders under one "remind me", where each has a time and a text of its own."""
    cuts = [hit[:1] for hit in words.find_all("cues.joiner")] + [phrase[:1] for phrase in words.phrases()[1:]]
    pieces, rest = [], words
    for cut in sorted(cuts, key=lambda cut: cut.tokens[0].index):
        head = rest.before(cut)
        if _is_whole(head) and _is_whole(rest - head) and (rest - head).opening("schedule.next_item"):
            pieces.append(head)
            rest -= head
    if len(pieces) >= 1 and (day := _leading_day(pieces[0])):
        return [piece if _names_day(piece) else day + piece for piece in (*pieces, rest)]
    return [*pieces, rest]


def _is_whole(words: Clause) -> bool:
    return bool(words.marked(*TIMES) and _text(words.unmarked(*TIMES)))


def _leading_day(words: Clause) -> Clause:
    return words.find("schedule.day_word")


def _names_day(words: Clause) -> bool:
    return any(time.only("repeat") or time.value.has_day for time in words.marked(*TIMES))


def _reminder(words: Clause, trigger: Clause, now: datetime) -> Intent | None:
    notice = words.find("schedule.before")
    lead = notice.slot("lead")
    words -= notice - notice.slot("next")
    when = _when(words, trigger, now)
    if when is None:
        return None
    rest = words - when
    if rest.has("schedule.unread_time") or words.has("schedule.qualified_time") or (lead and not when):
        return None
    if not when and (length := rest.find("schedule.countdown")) and trigger.has("schedule.reminder"):
        return intent("schedule_insert", text=_text(rest - length), when=length.slot("length"))
    if not when and rest.marked("duration"):
        return None
    pieces = " ".join(run.text for run in when.runs())
    return intent("schedule_insert", text=_text(rest), when=pieces, before=lead)


def _when(words: Clause, trigger: Clause, now: datetime) -> Clause | None:
    """The words that say when it fires: none if there are none, and None if it cannot be told which."""
    times = words.marked(*TIMES)
    if impossible := words.unmarked(*TIMES).find("schedule.bad_time").slot("when"):
        # It goes to the tool to be refused, so it must not read as some other time.
        return None if _is_one_time([impossible], now) else impossible
    own = [time for time in times if not _is_topic(words, time, trigger)]
    for chosen in (own, times) if len(times) > 1 else (times,):
        if len(chosen) == 1 or (chosen and _is_one_time(chosen, now)):
            return words.join(chosen)
    return None if times else words[:0]


def _is_topic(words: Clause, time: Clause, trigger: Clause) -> bool:
    """Whether a time belongs to the matter in hand, as in "remind me tonight to pack for Friday"."""
    before, after = words.phrase_of(time).before(time), words.phrase_of(time).after(time)
    if not before.after(trigger).unmarked(*TIMES).without("cues.empty") and not after.opening("schedule.topic_after"):
        return False
    return bool(
        before.ending("schedule.topic_before")
        or time.opening("schedule.topic_before")
        or after.opening("schedule.topic_after")
    )


def _is_one_time(times: list[Clause], now: datetime) -> bool:
    """Whether separate pieces, such as a day and an hour, add up to one time."""
    text = " ".join(time.text for time in times)
    return bool(read_repeat(text, now) or read_time(text, now, Direction.FORWARD))


def _text(words: Clause) -> Clause:
    phrases = [phrase for phrase in words.phrases() if not phrase.match("schedule.no_text")]
    runs = words.join(phrases).runs()
    text = words.join(run - run.ending("schedule.dangling") for run in runs[:-1]) + words.join(runs[-1:])
    return text.trim("schedule.text_opening", "schedule.text_ending")
