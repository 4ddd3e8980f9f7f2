"""Conversations and their turns, and what else that toolset keeps: notes, skills, tasks, chats and MCP servers."""
