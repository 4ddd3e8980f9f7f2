"""Messages about files: importing one, settling its possible duplicates, and exporting the ledger."""

import re
from dataclasses import replace

from ...tool_call import ToolCall
from .books.names import as_name, known_name
from .clause import Clause
from .parts import part, set_reply, tool_call
from .reading import Part, Question, Situation


def read_file_request(clause: Clause, situation: Situation) -> Part | None:
    core = clause.trim("edits.lead_in", "cues.closing")
    for words in (clause, core):
        if hit := words.match("files.merge") or words.match("files.keep"):
            ids = [int(each) for each in re.findall(r"\d{1,9}", hit.slot("ids").text)]
            merge = tool_call("ledger_merge", ids=ids, keep_both=bool(words.match("files.keep")))
            return part("ledger", clause, *([] if clause.asks else [merge]))
    if core.match("files.waiting"):
        return part("ledger", clause, tool_call("ledger_duplicates"))
    if core.match("files.imports"):
        return part("ledger", clause, tool_call("ledger_import_list"))
    if hit := core.match("files.remove_import"):
        which = {"ids": [int(each) for each in re.findall(r"\d{1,9}", hit.slot("ids").text)], "match": hit.slot("name")}
        return part("ledger", clause, tool_call("ledger_import_delete", **which, scope=hit.slot("latest") and "latest"))
    if hit := core.match("files.picture"):
        rows, target = situation.focus.touched, hit.slot("target").trim("books.name_opening", "books.entry_ending")
        ids = [int(each) for each in re.findall(r"\d{1,9}", hit.slot("ids").text)]
        if not ids and (not target or target.match("edits.it")):
            ids, target = rows.ids[-1:] if rows and rows.domain == "ledger" else [], target[:0]
        return part("ledger", clause, tool_call("ledger_picture", ids=ids, match=target))
    if (hit := core.match("files.into")) and (name := _account(hit.slot("name"), situation)):
        return part("ledger", clause, tool_call("import_attachment", account=name))
    if hit := core.match("files.export"):
        format = hit.slot("format").which("files.formats") or hit.slot("what").which("files.formats")
        return part("ledger", clause, tool_call("ledger_export", format=format, period=hit.slot("period")))
    if hit := core.match("files.again"):
        return part(
            "ledger", clause, tool_call("import_attachment", date_order=hit.slot("order").which("files.orders"))
        )
    return set_reply("ledger", clause, "how_to_import") if core.match("files.how") else None


def read_books_answer(clause: Clause, question: Question) -> Part | None:
    """Words that pick a choice without naming it: a no to "is it the same payment?", which must not drop the entry."""
    if question.call is None or question.slot not in ("keep_both", "gap", "account", "to_account"):
        return None
    core, values = clause.trim("edits.lead_in", "cues.closing"), [str(each.value) for each in question.choices]
    if question.slot == "gap":
        value = core.classify("files.gap")[0]
    elif question.slot != "keep_both":  # "Did you mean this one, or a new one?"
        new = [each for each in values if each.startswith("+")]
        agrees = len(values) == 2 and clause.match("cues.agreement")
        value = (
            new[0]
            if new and (core.match("files.new_account") or clause.match("files.new_account"))
            else values[0]
            if agrees
            else None
        )
    else:
        value = False if clause.match("cues.agreement") else True if clause.match("cues.refusal") else None
    if value is None or clause.has("cues.dropping"):
        return None
    answer = ToolCall(tool=question.call.tool, arguments=question.call.arguments | {question.slot: value})
    return replace(part(question.domain, clause, answer), answers=True)


def _account(words: Clause, situation: Situation) -> str:
    words = words.trim("books.name_opening", "books.name_ending")
    return known_name(words, situation.names("account")) or ("" if words.has("files.not_account") else as_name(words))
