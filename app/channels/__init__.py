"""Talking with people in their chat apps. `ChatApps` runs it all."""
