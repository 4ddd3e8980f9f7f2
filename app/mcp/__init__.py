"""Daykeeper as an MCP server: the ledger, the schedule and memory, for other assistants."""
