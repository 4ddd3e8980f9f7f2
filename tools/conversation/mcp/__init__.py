"""Calling the tools of MCP servers, and keeping a user's list of servers."""

from . import calling, keeping

__all__ = ["calling", "keeping"]
