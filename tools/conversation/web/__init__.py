"""The conversation toolset's ways out to the internet. None holds a database connection while it waits."""

from . import pages, weather

__all__ = ["pages", "weather"]
