"""The graph as a file, the only way that Aegra loads one. It is run outside the package, so its import is absolute."""

from daykeeper.app.platform import graph  # pyright: ignore[reportMissingImports]

__all__ = ["graph"]
