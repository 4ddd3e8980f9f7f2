"""Daykeeper keeps a person's ledger, reminders and memory from plain chat."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .app.keeper import Daykeeper
    from .settings import Settings

__all__ = ["Daykeeper", "Settings"]

# Loaded on first use, because importing LangGraph takes seconds and `daykeeper --help` needs none of it.
_HOMES = {"Daykeeper": ".app.keeper", "Settings": ".settings"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
