"""Messages about memory itself: what used to be true, why something is believed, and what is learned unasked."""

from dataclasses import replace

from ...tool_call import ToolCall
from .clause import Clause
from .inert import core_of, is_question, is_unreal
from .parts import part, tool_call
from .reading import Part, Question, Situation
from .targets import touched

_MOST_SHOWN = 30


def read_recollection(clause: Clause, situation: Situation) -> Part | None:
    core = core_of(clause)
    if not core or len(core.unquoted) < len(core) / 2:
        return None
    if core.match("recollection.more") and (last := situation.focus.last_call) and _is_search(last):
        again = tool_call(
            last.tool if last.tool.startswith("search_") else "memory_search",
            query=last.arguments["query"],
            limit=_MOST_SHOWN,
        )
        return part("memory" if again.tool == "memory_search" else "conversation", clause, again)
    call = _asked(core, situation) or (None if is_unreal(core) else _ordered(core, situation))
    return part("memory", clause, call) if call else None


def read_relation_question(clause: Clause, situation: Situation) -> Part | None:
    """As in "where does my sister work?", which takes two facts to answer if she has a name."""
    core = clause.trim("cues.opening", "cues.closing")
    asked = core.match("recollection.relation") and not core.has("memory.advice") and not core.marked("time")
    return part("memory", clause, tool_call("query_knowledge_graph", query=core)) if asked else None


def read_replacement(clause: Clause, question: Question) -> Part | None:
    """A yes or a no to "does that replace …?". Its last choice is to keep all."""
    if question.slot != "replaces" or not question.call or clause.asks:
        return None
    keeps = clause.match("recollection.keeping")
    if not (keeps or (len(question.choices) == 2 and clause.match("recollection.replacing"))):
        return None
    call = ToolCall(
        tool=question.call.tool, arguments=question.call.arguments | {"replaces": question.choices[-bool(keeps)].value}
    )
    return replace(part("memory", clause, call), answers=True)


def _is_search(call: ToolCall) -> bool:
    """Of memory, or of a knowledge base."""
    return call.tool.startswith(("memory_search", "query_knowledge_graph", "search_")) and "query" in call.arguments


def _asked(core: Clause, situation: Situation) -> ToolCall | None:
    rows = touched(("memory",), situation)
    if core.match("recollection.why") and rows:
        return tool_call("memory_explain", ids=rows.ids[:5])
    if hit := core.match("recollection.why_about"):
        return _explain(hit, situation)
    if core.match("recollection.history"):
        return tool_call("memory_history", query=core)
    if core.match("recollection.all_history"):
        return tool_call("memory_history")
    if core.match("recollection.wordings"):
        return tool_call("wording_list")
    if core.match("recollection.learned"):
        return tool_call("memory_list", learned=True)
    if kind := core.classify("recollection.types")[0]:
        return tool_call("memory_list", type=kind)
    return tool_call("knowledge_list") if core.match("recollection.bases") else None


def _explain(hit: Clause, situation: Situation) -> ToolCall | None:
    if number := _number(hit):
        return tool_call("memory_explain", ids=[number])
    claim = hit.slot("claim")
    return tool_call("memory_explain", match=claim) if claim and situation.holds("memory", claim.text) else None


def _ordered(core: Clause, situation: Situation) -> ToolCall | None:
    if is_question(core) and core.has("cues.question_word"):
        return None
    if switch := core.classify("recollection.learning")[0]:
        return ToolCall(tool="memory_learning", arguments={"on": switch == "on"})
    if number := _number(core.match("recollection.remove_wording")):
        return tool_call("wording_delete", ids=[number])
    if hit := core.match("recollection.remove_base"):
        return tool_call("knowledge_remove", name=hit.slot("name"))
    if (what := core.match("recollection.forget").slot("what")) and situation.holds("memory", what.text):
        return tool_call("memory_delete", match=what)
    if (hit := core.match("recollection.reject")) and (ids := _ids(hit, situation)):
        return tool_call("memory_reject", ids=ids)
    if (hit := core.match("recollection.edit")) and (number := _number(hit)):
        return tool_call("memory_update", ids=[number], content=hit.slot("content"))
    if (hit := core.match("recollection.keep")) and (ids := _ids(hit, situation)):
        bounded = not hit.slot("end") or hit.has("facts.until", "facts.bounded", "recollection.extending")
        return tool_call("memory_update", ids=ids, until=hit.slot("end") or "never") if bounded else None
    return None


def _ids(hit: Clause, situation: Situation) -> list[int]:
    """The memory with this number, or else the one that the last reply was about."""
    rows, number = touched(("memory",), situation), _number(hit)
    if number:
        return [number] if rows or hit.has("memory.noun") else []
    return rows.ids if rows and len(rows.ids) == 1 else []


def _number(hit: Clause) -> int:
    digits = hit.slot("id").text
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 0
