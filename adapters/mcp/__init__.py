"""The client of MCP servers. The SDK is imported with the first connection, since it is slow to load."""
