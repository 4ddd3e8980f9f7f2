"""Wiring only: the router graph and the domain subgraphs."""

from .main import build_graph

__all__ = ["build_graph"]
