"""One module per toolset, the registry, and the one executor. A plug-in imports what it needs from here."""

from .call import Call, Context
from .declaration import Risk, Tool, Toolset, TryAgain, tool
from .parameters import Amount, Duration, FutureTime, PastTime, Words
from .views import View

__all__ = [
    "Amount",
    "Call",
    "Context",
    "Duration",
    "FutureTime",
    "PastTime",
    "Risk",
    "Tool",
    "Toolset",
    "TryAgain",
    "View",
    "Words",
    "tool",
]
