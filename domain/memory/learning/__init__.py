"""Picking up memories from what the user says in passing."""
