"""Messages about files: importing one, settling its possible duplicates, and exporting the ledger."""

import re

from .clause import Clause
from .parts import part, set_reply, tool_call
from .reading import Part, Situation


def read_file_request(clause: Clause, situation: Situation) -> Part | None:
    core = clause.trim("edits.lead_in", "cues.closing")
    for words in (clause, core):
        if hit := words.match("files.merge") or words.match("files.keep"):
            ids = [int(each) for each in re.findall(r"\d{1,9}", hit.slot("ids").text)]
            merge = tool_call("ledger_merge", ids=ids, keep_both=bool(words.match("files.keep")))
            return part("ledger", clause, *([] if clause.asks else [merge]))
    if core.match("files.waiting"):
        return part("ledger", clause, tool_call("ledger_duplicates"))
    if hit := core.match("files.export"):
        format = hit.slot("format").which("files.formats") or hit.slot("what").which("files.formats")
        return part("ledger", clause, tool_call("ledger_export", format=format, period=hit.slot("period")))
    if hit := core.match("files.again"):
        return part(
            "ledger", clause, tool_call("import_attachment", date_order=hit.slot("order").which("files.orders"))
        )
    return set_reply("ledger", clause, "how_to_import") if core.match("files.how") else None
