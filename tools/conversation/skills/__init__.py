"""Using skills, and keeping a user's own."""

from . import keeping, using

__all__ = ["keeping", "using"]
