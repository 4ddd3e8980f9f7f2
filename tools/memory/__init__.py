"""The memory toolset, with the profile."""

from . import keeping, learning, profile, recalling, triples

__all__ = ["keeping", "learning", "profile", "recalling", "triples"]
