"""Past imports: listing them, and removing one whole."""

from typing import Literal

from sqlalchemy import func

from ...domain.core.unit_of_work import Selection
from ...domain.ledger.imports.history import Import, imports
from ...domain.ledger.imports.removing import remove_import
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Ids, Phrase
from ..runtime.views import MAX_SHOWN, View
from .remarks import remarks_on


@tool(Toolset.LEDGER, risk=Risk.READ, title="List imports", tags=("import",), rare=True)
def ledger_import_list(call: Call) -> View:
    """The statements that were imported."""
    voice, found = call.voice, call.unit.newest(Import, limit=MAX_SHOWN)[::-1]
    if not found:
        return View([], voice.say("past_import.none"))
    how = voice.say("past_import.how", id=found[-1].id)
    return View(found, "\n".join([voice.say("past_import.list"), *(each.line(voice) for each in found), how]))


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Remove an import", tags=("import",), timeout=600, rare=True)
def ledger_import_delete(
    call: Call, ids: Ids = (), match: Phrase = "", scope: Literal["one", "latest"] = "one"
) -> View:
    """Remove every row that an imported statement brought. match is part of its file's or account's name."""
    unit, voice, earlier = call.unit, call.voice, len(call.unit.journal.changes)
    named = func.strpos(func.lower(imports.c.name + " " + imports.c.account), match.lower()) > 0
    lines, removed, restored = [], 0, 0
    for made in unit.choose(Import, Selection(ids, match, scope=scope), named):
        gone, back = remove_import(unit, made)
        removed, restored = removed + len(gone), restored + len(back)
        lines.append(f"{voice.say('past_import.deleted')} {made.line(voice)}")
    lines.append(voice.say("past_import.removed", count=removed))
    lines += [voice.say("past_import.restored", count=restored)] if restored else []
    if call.ledger.in_chat:
        call.ask_first(voice.say("past_import.would_remove", count=removed))
    lines += remarks_on(unit, unit.journal.changes[earlier:])
    return View({"removed": removed, "restored": restored}, "\n".join(lines))
