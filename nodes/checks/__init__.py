"""Checks on a model: whether its writes rest on what the user said, and which of its words the user gets."""
