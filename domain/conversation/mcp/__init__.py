"""The MCP servers that a user may call: their own, and those that the admin names for everyone."""
