"""All of one user's data as JSON, out and back in, with a module for each part of it.

A later release may add keys, but must still read every file that this one writes.
"""

from typing import Any, Literal

from pydantic import BaseModel

from ...core.unit_of_work import UnitOfWork
from . import conversations, extensions, imports, knowledge, ledger, memory, notes, profile, schedule
from .rows import Importer

FORMAT = 1

# The profile first: the others follow its time zone.
_PARTS = (profile, ledger, imports, schedule, memory, knowledge, extensions, notes, conversations)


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


class Restored(BaseModel):
    added: dict[str, int]
    """By kind of row."""
    skipped: int


def export(unit: UnitOfWork) -> dict[str, Any]:
    """Every time is in the user's zone."""
    return {"format": FORMAT} | {key: value for part in _PARTS for key, value in part.export(unit).items()}


def restore(unit: UnitOfWork, archive: Archive) -> Restored:
    """Rows that the user already has are skipped, so a second import adds nothing."""
    importer = Importer(unit)
    for part in _PARTS:
        part.restore(importer, archive)
    return Restored(added=importer.added, skipped=importer.skipped)
