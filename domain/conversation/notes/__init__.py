"""Notes: longer texts with versions, and the only files that the assistant has."""

from .note import MAX_TEXT, MAX_TITLE, Note, Snapshot, Version
from .notes import Notes

__all__ = ["MAX_TEXT", "MAX_TITLE", "Note", "Notes", "Snapshot", "Version"]
