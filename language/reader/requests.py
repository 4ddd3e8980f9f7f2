"""Reading one request: by a rule that has its very words, or else by the tagger's act, and how sure that is."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ...tool_call import ToolCall
from ..normalise import fold
from ..times.read import read_timing
from .agenda import read_agenda_follow_up, read_agenda_question, read_agenda_request, read_free_time, read_last_done
from .almanac import read_almanac_question
from .books.requests import read_bookkeeping, read_bookkeeping_command
from .calendars import read_calendars
from .certainty import SURE, WORTH_OFFERING, doubted, doubts_of_act, left_over, long_remarks
from .chat import read_calculation, read_command, read_small_talk, read_undo
from .corrections import read_correction
from .delivery import read_briefing, read_delivery
from .edits import read_deletion, read_update
from .entries import read_declined, read_entry_request, read_repeat_entry
from .events import with_place_and_days
from .files import read_file_request
from .inert import is_clearly_inert, is_errand, is_sarcastic, only_asks
from .lists import read_list
from .memories import (
    read_fact,
    read_fact_request,
    read_memory,
    read_memory_list,
    read_memory_question,
    read_recall_request,
)
from .news import read_news
from .notes import read_note_request, read_task_request
from .parts import Rule, part, tool_call, writes
from .profile import read_profile
from .progress import read_due, read_progress
from .reading import Doubt, Part, Situation
from .recollection import read_recollection, read_relation_question
from .reminders import (
    LONGEST_TEXT,
    doubts_of_rule,
    payments_within,
    read_reminder,
    read_reminder_request,
    revises,
    two_days,
)
from .revisions import doubts_of_new_amount, read_difference, read_revision_request
from .spending import (
    read_amount_question,
    read_budget_request,
    read_spending_follow_up,
    read_spending_question,
    read_spending_request,
)
from .tagger import ACTS, ENTRY_ACTS, Request
from .targets import touched
from .timing import in_last_zone
from .waking import in_the_morning
from .weather import read_weather_question

COMMANDS: tuple[Rule, ...] = (
    read_task_request,
    read_note_request,
    read_bookkeeping_command,
    read_list,
    read_calendars,
    read_progress,
    read_small_talk,
    read_command,
    read_file_request,
    read_recollection,
    read_profile,
    read_due,
    read_delivery,
    read_briefing,
    read_almanac_question,
    read_free_time,
    read_last_done,
    read_difference,
)
"""Rules for what the tagger has no act for. They take only words that fit them whole, and so are sure."""
RULES: tuple[Rule, ...] = (
    *COMMANDS,
    read_reminder,
    read_bookkeeping,
    read_memory,
    read_deletion,
    read_update,
    read_correction,
    read_declined,
    read_repeat_entry,
    read_memory_list,
    read_weather_question,
    read_amount_question,
    read_spending_follow_up,
    read_agenda_follow_up,
    read_spending_question,
    read_agenda_question,
    read_news,
    read_fact,
    read_calculation,
    read_relation_question,
    read_memory_question,
)
"""The first that takes a request reads it. The tagger then has its say on what they made of an everyday one."""

CHOICES = (*ENTRY_ACTS, "remind", "remember")
"""The acts that a user can choose among, and teach."""


def _read_memory_listing(request: Request, _: Situation) -> Part:
    return doubted(part("memory", request.clause, tool_call("memory_list")), *doubts_of_act(request, "list_memories"))


_READERS: dict[str, Callable[[Request, Situation], Part | None]] = {
    **dict.fromkeys(ENTRY_ACTS, read_entry_request),
    **dict.fromkeys(("fix_entry", "move_reminder", "skip_reminder"), read_revision_request),
    **dict.fromkeys(("delete_entry", "cancel_reminder", "forget"), read_revision_request),
    **dict.fromkeys(("ledger_total", "ledger_list", "ledger_largest", "budget_status"), read_spending_request),
    "budget_set": read_budget_request,
    "remind": read_reminder_request,
    "list_reminders": read_agenda_request,
    "remember": read_fact_request,
    "recall": read_recall_request,
    "list_memories": _read_memory_listing,
    "undo": lambda request, _: doubted(read_undo(request.clause), *doubts_of_act(request, "undo")),
}
_REVISIONS = ("fix_entry", "move_reminder", "skip_reminder", "delete_entry", "cancel_reminder", "forget", "undo")
_WORDED = ("schedule_insert", "memory_save")
_BEARS_OUT = {
    "schedule_insert": ("remind",),
    "memory_save": ("remember", "fix_entry", "forget", "set_profile"),
    **{f"{domain}_{verb}": _REVISIONS for domain in ("ledger", "schedule", "memory") for verb in ("update", "delete")},
}
"""For a tool that a rule may call, the tagger's acts that agree with it."""


def read_request(request: Request, situation: Situation) -> Part:
    found = _by_rule(request, situation)
    if found is None or found.outcome == "lost":
        guessed = None if found and (found.waits or found.open_ended) else _by_tagger(request, situation)
        found = guessed or found or _lost(request)
    found = doubted(found, *doubts_of_new_amount(found, situation))
    if len(found.intents) == 1 and found.intents[0].tool in _WORDED and "nag" not in found.intents[0].arguments:
        found = doubted(found, *long_remarks(request, found.is_tagged))
    if found.outcome != "sure" and (act := situation.taught(wording_of(request))):
        taught = read_as(request, act, situation)
        found = (
            replace(taught, intents=taught.calls, guess=(), doubts=(), rule="taught", is_tagged=False)
            if taught
            else found
        )
    if found.outcome != "sure" and not found.is_talk:
        found = replace(found, readings=dict(_readings(request, found, situation)), wording=wording_of(request))
    found = with_place_and_days(found, request.clause, situation.now)
    return in_the_morning(in_last_zone(found, situation), request.clause, situation.now)


def read_as(request: Request, act: str, situation: Situation) -> Part | None:
    """The request as the act that its user says it is, with the doubts that remain."""
    chosen = Request(request.words, act, {each: float(each == act) for each in ACTS})
    found = _READERS[act](chosen, situation)
    return found and in_the_morning(replace(found, rule=f"tagger:{act}", is_tagged=True), request.clause, situation.now)


def wording_of(request: Request) -> str:
    """Its words with each amount and time left open, as in "gave the cleaner {amount}"."""
    source, at, pieces = fold(request.clause.source), request.clause.tokens[0].start, []
    for word in (word for word in request.words if word.is_amount or word.is_time):
        pieces += [source[at : word.clause.tokens[0].start], "{amount}" if word.is_amount else "{time}"]
        at = word.clause.tokens[-1].end
    return " ".join("".join([*pieces, source[at : request.clause.tokens[-1].end]]).split())


def _by_rule(request: Request, situation: Situation) -> Part | None:
    rule, found = next(((rule, hit) for rule in RULES if (hit := rule(request.clause, situation))), (None, None))
    if rule is None or found is None:
        return None
    found = replace(found, rule=rule.__name__)
    if rule in COMMANDS or not found.intents:
        return found
    if found.intents[0].arguments.get("ids") and request.clause.has("edits.position"):
        last = touched((found.domain,), situation)
        if last and len(last.ids) == 1 and found.intents[0].arguments["ids"] != last.ids:
            return doubted(found, Doubt("row"))  # Counted over several replies, where the count begins is a guess.
    only_files = found.intents[0].arguments.keys() == {"ids", "category"}
    if only_files or not (acts := _BEARS_OUT.get(found.intents[0].tool)):
        return _unless_other_domain(found, request, situation)
    is_reminder, is_revision = acts == ("remind",), acts == _REVISIONS
    acts += ("remind",) if is_revision and request.clause.has("edits.instead") else ()
    doubts = [*doubts_of_act(request, *acts, least=0.02 if is_revision else 0.1)]
    doubts += _left_by_rule(request, found, situation) if found.domain != "memory" else []
    if is_reminder and (unclear := list(doubts_of_rule(found, request.clause, situation.now))):
        return doubted(_by_tagger(request, situation) or found, *unclear)
    if is_reminder and len(found.intents) == 1:
        said = found.intents[0].arguments.get("when", "")
        doubts += payments_within(request)
        doubts += two_days(request.join([word for word in request.words if word.is_time and word.clause.text in said]))
    other = _by_tagger(request, situation) if doubts or is_reminder else None
    if not (other and other.calls):
        return doubted(found, *doubts)
    if not doubts:
        return _with_second_opinion(found, other, situation)
    # Where only the rule's values are in doubt, the tagger's own test of them stands.
    disagrees = doubts[0].kind == "second reading"
    return doubted(found if is_revision else other, *doubts) if disagrees else other


def _unless_other_domain(found: Part, request: Request, situation: Situation) -> Part:
    """The tagger has no act for this change, but can still tell that "chess club Wednesdays 4.30" is about no money."""
    is_elsewhere = request.act == "remind" and request.chances["remind"] > SURE and found.domain == "ledger"
    if is_elsewhere and writes(found, situation) and not request.clause.marked("money", "thing"):
        return doubted(_by_tagger(request, situation) or found, Doubt("second reading", found.rule))
    return found


def _left_by_rule(request: Request, found: Part, situation: Situation) -> Iterator[Doubt]:
    values = " ".join(str(v) for call in found.intents for name, v in call.arguments.items() if name != "text")
    texts = " ".join(call.arguments.get("text", "") for call in found.intents)
    marked = [word.clause for word in request.words if word.kind]
    used = request.clause.join(each for each in marked if each.text in values or each.text not in texts)
    if found.intents[0].tool.endswith("_delete"):  # A day beside it may single out one time of a series.
        used -= request.clause.join(each for each in request.clause.marked("time") if each.text not in values)
    kept = request.clause.join(phrase for phrase in request.clause.phrases() if phrase.text not in texts)
    yield from left_over(
        request, used + request.clause.join(w.clause for w in request.words if w.clause.text in values), kept
    )
    match = found.intents[0].arguments.get("match")
    if match and not situation.holds(found.domain, match):
        yield Doubt("row", match)


def _with_second_opinion(found: Part, other: Part, situation: Situation) -> Part:
    """Of a reminder: the rule's time stands if the tagger's is the same, and the tagger's text if it is the shorter."""
    [own, *more], theirs = found.intents, other.calls[0]
    if more or theirs.tool != own.tool or "when" not in theirs.arguments or "nag" in own.arguments:
        return found
    times = [call.arguments.get("when", "") for call in (own, theirs)]
    differ = times[0] != times[1] and read_timing(times[0], situation.now) != read_timing(times[1], situation.now)
    if differ and times[0] in found.text:
        return doubted(other, Doubt("second reading", times[0])) if other.outcome == "sure" else found
    text, shorter = own.arguments.get("text", ""), theirs.arguments.get("text", "")
    return (
        found.with_calls(tool_call(own.tool, **own.arguments | {"text": shorter}))
        if shorter and shorter in text and len(text) > 5 * LONGEST_TEXT / (1 if text.isascii() else 2.5)
        else found
    )


def _by_tagger(request: Request, situation: Situation) -> Part | None:
    """The likeliest act that can be read out of the words. Small talk wins only if nothing is worth offering."""
    is_talk = request.act == "chat"
    if request.act == "remind" and revises(request.clause, situation):
        moved = read_as(request, "move_reminder", situation)
        if moved and request.clause.has("edits.instead"):
            return doubted(moved, Doubt("second reading", "remind"))
    for act, chance in request.chances.items():
        if act != request.act and (
            chance < WORTH_OFFERING * (1.75 if is_talk else 1) or is_clearly_inert(request.clause)
        ):
            break
        if _is_far_fetched(request, act):
            continue
        found = _READERS[act](request.read_as(act), situation) if act in _READERS else None
        if found and (not is_talk or (writes(found, situation) and ACTS[act].family not in ("change", "delete"))):
            ironic = [Doubt("second reading", "chat")] * is_sarcastic(request.clause)
            return doubted(replace(found, rule=f"tagger:{act}", is_tagged=True), *ironic)
    return None


def _is_far_fetched(request: Request, act: str) -> bool:
    """A question is no thing to store, and an unlikely answer misleads, since no yes stands before it."""
    chance = request.chances[act]
    if act in CHOICES:
        return chance < SURE and (only_asks(request.clause) or is_errand(request.clause))
    return ACTS[act].family == "question" and request.domains[ACTS[act].domain] < 1 - 1.5 * WORTH_OFFERING


def _lost(request: Request) -> Part:
    [(domain, _)] = request.domains.most_common(1)
    clause = request.clause
    is_own = clause.without("cues.request", "cues.errand").has("cues.me", "ledger.noun", "schedule.noun")
    is_worldly = (only_asks(clause) and not is_own) or is_errand(clause)
    if is_worldly and request.chances["chat"] > (1 - SURE) / 2:
        domain = "conversation"
    text = (clause - clause.opening("cues.firm_joiner") or clause).text
    room = WORTH_OFFERING if clause.marked("money", "number") else 2 * WORTH_OFFERING
    return Part(domain, text, is_talk=request.chances["chat"] > 1 - room)


def _readings(request: Request, found: Part, situation: Situation) -> Iterator[tuple[str, ToolCall]]:
    """A reading that has doubts of its own says so, and is offered even after it is chosen."""
    if found.calls and not found.calls[0].tool.endswith(("_insert", "_save")):
        return
    if (
        not found.calls
        and request.act not in (*CHOICES, "hard", "loan")
        and request.act != "chat"
        and request.chances[request.act] > 0.5
    ):
        return  # It asks or changes something, and is nothing to add.
    for act in (act for act in request.chances if act in CHOICES):
        if (reading := read_as(request, act, situation)) and (act != "refund" or request.chances[act] > 1 - SURE):
            doubt = "guess" if reading.doubts else None
            yield act, reading.calls[0].model_copy(update={"doubt": doubt, "toolset": reading.domain})
