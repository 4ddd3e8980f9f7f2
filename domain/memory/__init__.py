"""What is known about the user: what they said, when it held, and what took its place."""

from .memories import Memories
from .memory import MAX_CONTENT, Memory

__all__ = ["MAX_CONTENT", "Memories", "Memory"]
