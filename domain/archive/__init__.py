"""All of one user's data as JSON, out and back in."""

from .export import export
from .format import Archive
from .restore import Restored, restore

__all__ = ["Archive", "Restored", "export", "restore"]
