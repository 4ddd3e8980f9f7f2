"""One module per toolset, the registry, and the one executor. A plug-in imports what it needs from here."""

from .call import Call, Context
from .declaration import Need, Risk, Tool, Toolset, TryAgain, tool
from .errand import Errand
from .parameters import Address, Amount, Duration, FutureTime, PastTime, Words
from .views import View

__all__ = [
    "Address",
    "Amount",
    "Call",
    "Context",
    "Duration",
    "Errand",
    "FutureTime",
    "Need",
    "PastTime",
    "Risk",
    "Tool",
    "Toolset",
    "TryAgain",
    "View",
    "Words",
    "tool",
]
