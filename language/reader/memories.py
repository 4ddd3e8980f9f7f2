"""Messages that save a memory or ask for one."""

from .clause import Clause
from .entries import read_entries
from .inert import AMOUNTS, is_question, is_unreal
from .parts import part, tool_call
from .reading import Part, Situation
from .targets import touched

_LONGEST_FACT = 14
_MOST_LOOKUPS = 8


def read_memory(clause: Clause, situation: Situation) -> Part | None:
    """An order to remember something, or more about what was just remembered."""
    if content := _ordered(clause):
        entry = read_entries(content, situation) if content.has("ledger.paid") else None
        return part("ledger", clause, *entry.intents) if entry and entry.intents else _save(clause, content)
    if content := clause.match("memory.jot").slot("content"):
        return _jotted(clause, content, situation)
    added = clause.match("memory.append").slot("content")
    if not added and clause.match("memory.addition") and not is_question(clause) and not clause.marked("time"):
        added = clause.trim("cues.opening", "memory.content_ending")
    if added and (rows := touched(("memory",), situation)) and len(rows.ids) == 1 and rows is situation.focus.touched:
        return part("memory", clause, tool_call("memory_append", content=added, ids=rows.ids))
    return None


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


def _jotted(clause: Clause, content: Clause, situation: Situation) -> Part | None:
    """Words such as "note down" also introduce entries."""
    states = content.has("memory.stating", "ledger.measure") or content.marked("repeat")
    entry = read_entries(clause, situation)
    if entry and entry.intents and (not states or content.has("ledger.paid")):
        return entry
    if is_question(content) or content.has("memory.not_content"):
        return None
    if content.has("ledger.paid", "ledger.elsewhere") or (content.marked(*AMOUNTS) and not states):
        return part("ledger", clause)
    return _save(clause, content)


def _save(clause: Clause, content: Clause) -> Part | None:
    # Told to remember something at a day and an hour, the user may well expect to be reminded.
    if any(time.value.has_clock and time.value.has_day for time in content.marked("time")):
        return part("schedule", clause)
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
