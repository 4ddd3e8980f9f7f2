"""Messages about notes and background tasks.

People call their memories "notes" too, so these rules take that word only from a user who has the note in question.
"""

from .clause import Clause
from .parts import intent, is_write, part
from .reading import Part, Situation


def read_note_request(clause: Clause, situation: Situation) -> Part | None:
    if not clause.has("notes.noun"):
        return None
    core, is_draft = clause.trim("edits.lead_in", "cues.closing"), clause.has("notes.drafts")

    def has(words: str) -> bool:
        return situation.holds("conversation", words)

    for words in (clause, core):
        if words.match("notes.list"):
            return part("conversation", clause, intent("note_list")) if is_draft or has("") else None
    if query := core.match("notes.search").slot("query"):
        return part("conversation", clause, intent("note_search", query=query)) if is_draft or has(query.text) else None
    if core.match("notes.deleting"):
        # Left to the later rules, "delete my notes" would delete memories.
        return part("conversation", clause) if situation.focus.last_domain != "memory" and has("") else None
    tool, hit = core.classify("notes.tools")
    if not tool:
        return None
    name = hit.slot("note").text
    # A number must not fall through to the memory that happens to have it.
    if not (has(name) or (name.isdecimal() and (is_draft or has("")))):
        return None
    call = intent(tool, **hit.slots)
    return part("conversation", clause, *([] if clause.asks and is_write(call) else [call]))


def read_task_request(clause: Clause, situation: Situation) -> Part | None:
    for words in (clause, clause.trim("edits.lead_in", "cues.closing")):
        if words.match("notes.tasks"):
            return part("conversation", clause, intent("task_list"))
        tool, hit = words.classify("notes.task_tools")
        if tool:
            call = intent(tool, **hit.slots)
            return part("conversation", clause, *([] if clause.asks and is_write(call) else [call]))
    return None
