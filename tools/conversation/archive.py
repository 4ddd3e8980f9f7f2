"""Importing. No subgraph has this tool: files come from `Daykeeper.import_file`, never from a model."""

from ...domain.people.archive import Archive, restore
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.receipts import counted, receipt
from ..runtime.views import View


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Import an export", tags=("import",), timeout=600)
def import_archive(call: Call, archive: Archive) -> View:
    """Add the rows of a Daykeeper export that the user does not have yet."""
    restored = restore(call.unit, archive)
    voice = call.voice  # After the import, which may set the language.
    lines = [
        voice.say("import.added", rows=counted(restored.added, voice))
        if restored.added
        else voice.say("import.nothing"),
        voice.say("import.skipped", count=restored.skipped) if restored.skipped else "",
        receipt([change for change in call.unit.journal.changes if change.before], voice),
        *restored.remarks,
    ]
    return View(restored, "\n".join(filter(None, lines)))
