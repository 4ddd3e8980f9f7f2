"""Messages that save a memory or ask for one."""

from .clause import Clause
from .entries import read_entries
from .inert import is_question, is_unreal
from .parts import intent, part
from .reading import Part, Situation
from .targets import touched

_LONGEST_FACT = 14
_MOST_LOOKUPS = 8


def read_memory(clause: Clause, situation: Situation) -> Part | None:
    """An order to remember something."""
    if content := clause.match("memory.save").slot("content"):
        asked = clause.asks and not clause.opening("cues.ordering").has("cues.request")
        if asked or content.has("memory.not_content") or (clause - content).tokens[0].quoted:
            return None
        if (entry := read_entries(content, situation)) and entry.intents and content.has("ledger.paid"):
            return part("ledger", clause, *entry.intents)
        return _save(clause, content)
    if content := clause.match("memory.jot").slot("content"):
        return _jotted(clause, content, situation)
    added = clause.match("memory.append").slot("content")
    if not added and clause.match("memory.addition") and not is_question(clause):
        added = clause.trim("cues.opening", "memory.content_ending")
    if added and (rows := touched(("memory",), situation)) and len(rows.ids) == 1:
        return part("memory", clause, intent("memory_append", content=added, ids=rows.ids))
    return None


def read_fact(clause: Clause, situation: Situation) -> Part | None:
    """A lasting fact about the user, told without an order to keep it."""
    content = clause.trim("memory.fact_opening", "memory.content_ending")
    phrases = [phrase.trim("memory.fact_opening", "memory.content_ending") for phrase in content.phrases()]
    stated = content.match("memory.fact") or (phrases and all(phrase.match("memory.fact") for phrase in phrases))
    if not stated or content.size > _LONGEST_FACT or len(content.unquoted) < len(content) / 2:
        return None
    if is_question(clause) or is_unreal(clause) or content.has("memory.not_fact", "memory.passing"):
        return None
    return _save(clause, content)


def read_memory_question(clause: Clause, situation: Situation) -> Part | None:
    core = clause.trim("cues.opening", "cues.closing")
    if core.has("memory.listing") and not core.has("edits.verb"):
        return part("memory", clause, intent("memory_list"))
    if query := core.match("memory.recall").slot("query"):
        return part("memory", clause, intent("memory_search", query=_query(query) or query))
    if not is_question(clause) and not clause.opening("cues.showing") and not clause.has("schedule.telling"):
        return None
    question = clause.join(phrase for phrase in clause.phrases() if is_question(phrase)) or clause
    query = _query(question)
    if (
        query
        and not question.has("memory.advice")
        and (core.has("memory.own_question") or _is_held(question, query, situation))
    ):
        return part("memory", clause, intent("memory_search", query=" ".join(run.text for run in query.runs())))
    return None


def _jotted(clause: Clause, content: Clause, situation: Situation) -> Part | None:
    """ "Note down" also introduces entries and appointments."""
    entry = read_entries(clause, situation)
    if entry and entry.intents and not content.has("memory.stating"):
        return entry
    if is_question(content) or content.has("memory.not_content"):
        return None
    if content.has("ledger.paid", "ledger.elsewhere") or (
        content.marked("money", "number")
        and not content.has("memory.stating", "ledger.measure")
        and not content.marked("repeat")
    ):
        return part("ledger", clause)
    if any(time.value.has_clock for time in content.marked("time")):
        return part("schedule", clause)
    return _save(clause, content)


def _save(clause: Clause, content: Clause) -> Part | None:
    content -= content.ending("memory.content_ending")
    return part("memory", clause, intent("memory_save", content=content)) if content else None


def _query(question: Clause) -> Clause:
    return question.without("memory.query_word")


def _is_held(question: Clause, query: Clause, situation: Situation) -> bool:
    """Whether memory has enough of the words: half of them in a question about oneself, and nearly all otherwise."""
    if len(query) > _MOST_LOOKUPS or not situation.holds("memory", query.text):
        return False
    held = sum(situation.holds("memory", query[at : at + 1].text) for at in range(len(query)))
    return held >= len(query) * (0.5 if question.has("cues.me") else 0.66)
