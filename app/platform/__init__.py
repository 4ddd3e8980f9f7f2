"""What langgraph.json points at. Importing it checks the settings, so a server set up wrongly does not start."""

import os
from dataclasses import replace

from .access import build_auth
from .callers import Callers
from .checkpoints import ServerCheckpointer
from .hosting import Hosting
from .http import build_app

_hosting = Hosting.of(os.environ)
keeper = _hosting.keeper()
_callers = Callers(keeper.settings.tokens, _hosting)

# The server refuses a graph that has a checkpointer, and gives it the one below for each run.
graph = keeper.graph.copy({"checkpointer": None, "threads": replace(keeper.threads, on_server=True)})
checkpointer = ServerCheckpointer(keeper.database, keeper.threads)
auth = build_auth(_callers, keeper.threads)
app = build_app(keeper, _callers, _hosting)
