"""What langgraph.json points at. Importing it checks the settings, so a server set up wrongly does not start."""

import os
import sys
from dataclasses import replace

from ..web.application import build_app as build_web_app
from ..web.site import host_of
from . import access, aegra
from .callers import Callers
from .checkpoints import ServerCheckpointer
from .hosting import Hosting
from .http import build_app

_hosting = Hosting.of_aegra(os.environ) if "aegra_api" in sys.modules else Hosting.of(os.environ)
_hosting.close_dev_folder()
keeper = _hosting.keeper()
_web = build_web_app(keeper, [host_of(_hosting.url)])
_callers = Callers(_web.state.site, _hosting)

# The server refuses a graph that has a checkpointer, and gives it the one below for each run.
graph = keeper.graph.copy({"checkpointer": None, "threads": replace(keeper.threads, on_server=True)})
checkpointer = ServerCheckpointer(keeper.database, keeper.threads)
if _hosting.is_aegra:
    aegra.install(keeper.threads.checkpointer)
auth = (aegra if _hosting.is_aegra else access).build_auth(_callers, keeper.threads)
app = build_app(_web, _callers, _hosting)
