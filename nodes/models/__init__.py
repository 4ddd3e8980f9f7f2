"""Calling a chat model: its prompt and tools, the quota and the log, and streaming its text."""
