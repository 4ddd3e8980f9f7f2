"""The memory toolset, with the profile and knowledge bases."""

from . import keeping, knowledge, profile, recalling, wordings

__all__ = ["keeping", "knowledge", "profile", "recalling", "wordings"]
