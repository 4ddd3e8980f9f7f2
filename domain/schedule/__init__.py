"""Reminders, the times at which they fire, and the inbox that they fire into."""
