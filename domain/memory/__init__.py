"""What the user asked to have remembered."""

from .memories import MAX_CONTENT, Memories, Memory

__all__ = ["MAX_CONTENT", "Memories", "Memory"]
