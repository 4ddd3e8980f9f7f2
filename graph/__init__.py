"""Wiring only: the table of domains, the router graph and the subgraphs."""

from .domains import DOMAINS, tools_of
from .main import build_graph

__all__ = ["DOMAINS", "build_graph", "tools_of"]
