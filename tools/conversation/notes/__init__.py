"""The conversation toolset's notes: reading them, changing them, and a model's four ways of working on them."""

from . import changing, drafting, reading

__all__ = ["changing", "drafting", "reading"]
