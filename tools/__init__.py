"""A folder for each toolset, and `runtime/`, which runs them. A plug-in imports what it needs from here."""

from .errand import Errand
from .runtime.call import Call, Context
from .runtime.declaration import Need, Risk, Tool, Toolset, TryAgain, tool
from .runtime.parameters import Address, Amount, Duration, FutureTime, PastTime, Words
from .runtime.views import View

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
