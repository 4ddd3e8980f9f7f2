"""All of one user's data as JSON, out and back in, with a module for each part of it.

A later release may add keys, but must still read every file that this one writes.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from pydantic import BaseModel, Field, PrivateAttr

from ...core.unit_of_work import UnitOfWork
from . import conversations, extensions, imports, knowledge, ledger, memory, notes, profile, schedule
from .rows import Importer

FORMAT = 1

# The profile first: the others follow its time zone.
_PARTS = (profile, ledger, imports, schedule, memory, knowledge, extensions, notes, conversations)
LONG_LISTS = {
    "ledger": ledger,
    "import_matches": imports,
    "pictures": imports,
    "reminders": schedule,
    "notifications": schedule,
    "memories": memory,
    "knowledge": knowledge,
    "notes": notes,
    "conversations": conversations,
}
"""The lists that can grow without bound, each with the part that restores it. They can be read a piece at a time."""
_CHANGES_KEPT = 1000


class Archive(
    profile.ProfileSection,
    ledger.LedgerSection,
    imports.ImportsSection,
    schedule.ScheduleSection,
    memory.MemorySection,
    knowledge.KnowledgeSection,
    extensions.ExtensionsSection,
    notes.NotesSection,
    conversations.ConversationsSection,
):
    format: Literal[1]
    _later: Sequence[tuple[str, int, Callable[[], "Archive"]]] = PrivateAttr(default=())

    def continued(self, later: Sequence[tuple[str, int, Callable[[], "Archive"]]]) -> "Archive":
        """With more pieces of its LONG_LISTS: each one's key, how many rows come before it, and what reads it."""
        self._later = later
        return self


class Restored(BaseModel):
    added: dict[str, int]
    """By kind of row."""
    skipped: int
    remarks: list[str] = Field(exclude=True)


def export(unit: UnitOfWork) -> dict[str, Any]:
    data = export_lazily(unit)
    return data | {"pictures": list(data["pictures"])}


def export_lazily(unit: UnitOfWork) -> dict[str, Any]:
    """Every time is in the user's zone. `pictures` is an iterator, to be used up within the unit.

    It holds no secret. `enter_again` names what has one, and so cannot come back by itself.
    """
    data = {key: value for part in _PARTS for key, value in part.export(unit).items()}
    enter_again = {
        "destinations": [each["name"] or each["service"] for each in data["destinations"] if not each["url"]],
        "mcp_servers": [each["name"] for each in data["mcp_servers"]],
        "calendars": [each["name"] for each in data["calendars"] if each["host"]],
    }
    return {"format": FORMAT, "enter_again": enter_again} | data


def restore(unit: UnitOfWork, archive: Archive) -> Restored:
    """Rows that the user already has are skipped, so a second import adds nothing."""
    importer = Importer(unit)
    for part in _PARTS:
        part.restore(importer, archive)
    kept = len(unit.journal.changes) + _CHANGES_KEPT
    for key, importer.rows_before, read in archive._later:
        LONG_LISTS[key].restore(importer, read())
        del unit.journal.changes[kept:]  # Additions, which the receipt only counts. Undo reads them from its table.
    return Restored(added=importer.added, skipped=importer.skipped, remarks=importer.remarks)
