"""Messages about notes and background tasks.

People call their memories "notes" too, so a search or a title is left to memory unless a note has its words.
"""

import re

from .clause import Clause
from .parts import part, tool_call
from .reading import Part, Reading, Situation
from .reminders import find_trigger

_BEFORE_THE_TEXT = re.compile(r"[\"”」》]?[ \t]*[:：\r\n][ \t]*")


def read_dictation(message: Clause) -> Reading | None:
    """An order that ends in a colon or a new line, and then a note's text, in which nothing is a request."""
    order = message.opening("notes.dictation")
    colon = _BEFORE_THE_TEXT.match(message.source, order.tokens[-1].end) if order else None
    if not colon or not (text := message.source[colon.end() :]).strip():
        return None
    whole = message.source.strip()
    if message.after(order).has("schedule.firm_trigger", "ledger.firm_record"):  # It may be a second order.
        return Reading((Part("conversation", whole, open_ended=True),), sure=False)
    call = tool_call("note_append" if order.slot("note") else "note_save", text=text, **order.slots)
    return Reading((Part("conversation", whole, (call,)),))


def read_note_request(clause: Clause, situation: Situation) -> Part | None:
    if not clause.has("notes.noun"):
        return None
    core = clause.trim("edits.lead_in", "cues.closing")

    def has(words: str) -> bool:
        return situation.holds("conversation", words)

    if clause.match("notes.list") or core.match("notes.list"):
        return part("conversation", clause, tool_call("note_list"))
    if query := core.match("notes.search").slot("query"):
        if clause.has("notes.drafts") or has(query.text) or not situation.holds("memory", query.text):
            return part("conversation", clause, tool_call("note_search", query=query))
        return part("memory", clause, tool_call("memory_search", query=query))
    if core.match("notes.deleting"):
        if situation.focus.last_domain == "memory" and core.has("notes.pointing"):
            return None
        # Left to the later rules, "delete my notes" would delete memories.
        return part("conversation", clause, *([] if has("") else [tool_call("note_list")]))
    tool, hit = core.classify("notes.tools")
    # A number must not fall through to the memory that happens to have it.
    if tool and ((name := hit.slot("note").text).isdecimal() or has(name)):
        return _calling(clause, tool, hit, situation)
    if clause.opening("notes.working") and not find_trigger(clause):
        return Part("conversation", clause.text, open_ended=True)
    return None


def read_task_request(clause: Clause, situation: Situation) -> Part | None:
    if not clause.has("notes.background"):
        return None
    for words in (clause, clause.trim("edits.lead_in", "cues.closing")):
        if words.match("notes.tasks"):
            return part("conversation", clause, tool_call("task_list"))
        tool, hit = words.classify("notes.task_tools")
        if tool:
            return _calling(clause, tool, hit, situation)
    return None


def _calling(clause: Clause, tool: str, hit: Clause, situation: Situation) -> Part:
    """A write that is only asked about is left to a model."""
    call = tool_call(tool, **hit.slots)
    return part("conversation", clause, *([] if clause.asks and situation.is_write(tool) else [call]))
