"""Clients of things outside the process."""
