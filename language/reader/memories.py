"""Messages that save a memory or ask for one."""

from .certainty import BEYOND_DOUBT, SURE, SURE_OF_DOMAIN, doubted, doubts_of_act
from .clause import Clause
from .inert import AMOUNTS, is_question, is_unreal
from .parts import part, tool_call
from .reading import Doubt, Part, Situation
from .tagger import Request
from .targets import STORES, named_rows, touched

_LONGEST_FACT = 14
_MOST_LOOKUPS = 8


def read_memory(clause: Clause, situation: Situation) -> Part | None:
    """An order to remember something, or more about what was just remembered."""
    if content := _ordered(clause):
        is_entry = content.has("ledger.paid") and (content.marked(*AMOUNTS) or clause.has("ledger.record"))
        return None if is_entry else _save(clause, content)
    added = clause.match("memory.append").slot("content")
    if not added and clause.match("memory.addition") and not is_question(clause) and not clause.marked("time"):
        added = clause.trim("cues.opening", "memory.content_ending")
    if added and (rows := touched(("memory",), situation)) and len(rows.ids) == 1 and rows is situation.focus.touched:
        return part("memory", clause, tool_call("memory_append", content=added, ids=rows.ids))
    return None


def read_fact_request(request: Request, situation: Situation) -> Part | None:
    """A fact that the tagger found, with or without an order to keep it."""
    clause = request.clause
    told = clause.match("memory.jot").slot("content") or clause.trim("memory.profile_opening", "memory.content_ending")
    subject = request.join([word for word in request.words if request.chance_of_role(word, "subject") > 0.1])
    dropped = clause[:0]
    if subject and told.size > _LONGEST_FACT:
        # Whole phrases, since half of one may say the opposite.
        whole = told.phrase_of(subject)
        dropped = told.before(whole) + told.after(whole)
        told = (told - dropped).trim("memory.profile_opening", "memory.content_ending")
    if not told:
        return None
    told = (told - told.opening("edits.correction_opening")) or told
    old = _outdated_by(clause, situation)
    if (
        told.marked("money", "number")
        and told.marked("thing")
        and told.has("ledger.got")
        and not clause.has("memory.opener")
    ):
        return doubted(
            part("memory", clause, tool_call("memory_save", content=told)), Doubt("second reading", "expense")
        )
    saving = part("memory", clause, tool_call("memory_save", content=told, replaces=old))
    is_personal = clause.has("cues.me", "cues.person", "memory.opener", "memory.attribute")
    may_pass = clause.has("facts.done") and not clause.has("memory.opener")  # What happened need not last.
    return doubted(
        saving,
        *doubts_of_act(request, "remember", least=SURE if is_personal and not may_pass else SURE_OF_DOMAIN),
        *[Doubt("row", str(old))] * bool(old),
        *[Doubt("left over", dropped.text)] * (dropped.size > _LONGEST_FACT / 2),
    )


def _outdated_by(clause: Clause, situation: Situation) -> int | None:
    """A memory of the last few turns that these words, which tell of a change, are probably about."""
    if not clause.has("memory.change", "edits.oops"):
        return None
    recent = [rows for rows in situation.focus.recent if rows.domain == "memory"]
    named = next((number for rows in recent for number in named_rows(rows, clause)), None)
    last = touched(("memory",), situation)
    return named or (last.ids[0] if last and last is situation.focus.touched and len(last.ids) == 1 else None)


def read_recall_request(request: Request, situation: Situation) -> Part | None:
    """Finding nothing is an answer only where the question is surely one for memory."""
    clause = request.clause
    subject = request.join(request.playing("subject"))
    query = subject + clause.join(each for each in clause.phrases() if is_question(each)).without("memory.query_word")
    if not (query := query or clause.without("memory.query_word")):
        return None
    if clause.has("memory.change") and not clause.asks and request.chances["recall"] < SURE_OF_DOMAIN:
        return None  # News of a change is no question.
    if not (is_question(clause) or clause.has("cues.show", "memory.recall", "cues.question_word", "cues.order")):
        return None if request.chances["recall"] < BEYOND_DOUBT else doubted(_search(clause, query), Doubt("role"))
    if situation.holds("memory", query.text):
        return doubted(_search(clause, query), *doubts_of_act(request, "recall", least=0.5))
    if (
        (last := touched(STORES, situation))
        and is_question(clause)
        and not clause.has("memory.change")
        and last.domain != "ledger"
        and len(last.labels) == 1
        and not situation.holds("schedule", subject.text or "-")
    ):
        # Nothing has these words, so the question may be about what was just said.
        about = {"query": last.labels[0]} if last.domain == "memory" else {"match": last.labels[0]}
        call = tool_call("memory_search" if last.domain == "memory" else "schedule_list", **about)
        return doubted(part(last.domain, clause, call), Doubt("row", last.labels[0]))
    if subject and situation.holds("schedule", subject.text):
        return part("schedule", clause, tool_call("schedule_list", match=subject))
    return doubted(_search(clause, query), Doubt("row")) if request.chances["recall"] >= SURE else None


def read_long_memory(clause: Clause) -> Part | None:
    """An order to remember a text that is too long to split, if nothing in it looks like a second order."""
    content = _ordered(clause)
    return (
        _save(clause, content) if content and not content.has("schedule.firm_trigger", "ledger.firm_record") else None
    )


def read_fact(clause: Clause, situation: Situation) -> Part | None:
    """A lasting fact about the user, told without an order to keep it."""
    content = clause.trim("memory.fact_opening", "memory.content_ending")
    if content.size > _LONGEST_FACT or not content[:1].unquoted or is_question(clause) or is_unreal(clause):
        return None
    phrases = [phrase.trim("memory.fact_opening", "memory.content_ending") for phrase in content.phrases()]
    stated = content.match("memory.fact") or all(phrase.match("memory.fact") for phrase in phrases)
    if not stated and clause.match("memory.disclosure") and len(phrases) == 1:
        stated = not content.marked(*AMOUNTS) and not content.has("cues.wish", "ledger.paid", "memory.mood")
    passing = content.has("memory.passing") or (content.marked("time", "repeat") and not content.has("memory.dated"))
    return _save(clause, content) if stated and not passing and not content.has("memory.not_fact") else None


def read_memory_list(clause: Clause, situation: Situation) -> Part | None:
    core = clause.trim("cues.opening", "cues.closing")
    listing = core.has("memory.listing") and not core.has("edits.verb", "cues.negation") and not core.marked("time")
    return part("memory", clause, tool_call("memory_list")) if listing else None


def read_memory_question(clause: Clause, situation: Situation) -> Part | None:
    core = clause.trim("cues.opening", "cues.closing")
    if query := core.match("memory.recall").slot("query"):
        return _search(clause, query.without("memory.query_word") or query)
    if not (is_question(clause) or clause.opening("cues.showing") or clause.has("schedule.telling")):
        return None
    question = clause.join(phrase for phrase in clause.phrases() if is_question(phrase)) or clause
    query = question.without("memory.query_word")
    if not query or question.has("memory.advice"):
        return None
    return _search(clause, query) if core.has("memory.own_question") or _is_held(question, query, situation) else None


def _ordered(clause: Clause) -> Clause:
    """What a firm "remember" is followed by, unless it reminisces or asks."""
    content = clause.match("memory.save").slot("content")
    asked = clause.asks and not clause.opening("cues.ordering").has("cues.request")
    return content[:0] if asked or content.has("memory.not_content") or not (clause - content).unquoted else content


def _save(clause: Clause, content: Clause) -> Part | None:
    # Told to remember something at a day and an hour, the user may well expect to be reminded.
    if any(time.value.has_clock and time.value.has_day for time in content.marked("time")):
        return None
    content -= content.ending("memory.content_ending")
    return part("memory", clause, tool_call("memory_save", content=content)) if content else None


def _search(clause: Clause, query: Clause) -> Part:
    return part("memory", clause, tool_call("memory_search", query=" ".join(run.text for run in query.runs())))


def _is_held(question: Clause, query: Clause, situation: Situation) -> bool:
    """Whether memory has enough of the words: half of them in a question about oneself, and most otherwise."""
    if len(query) > _MOST_LOOKUPS or not situation.holds("memory", query.text):
        return False
    held = sum(situation.holds("memory", query[at : at + 1].text) for at in range(len(query)))
    return held >= len(query) * (0.5 if question.has("cues.me") else 0.66)
