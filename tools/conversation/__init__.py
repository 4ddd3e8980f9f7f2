"""The conversation toolset: conversations and undo, notes, background tasks, and whatever reaches outside."""

from . import archive, conversations, databases, images, mcp, notes, scripts, skills, tasks, undo, web

__all__ = [
    "archive",
    "conversations",
    "databases",
    "images",
    "mcp",
    "notes",
    "scripts",
    "skills",
    "tasks",
    "undo",
    "web",
]
