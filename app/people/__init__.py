"""A user's beginning and end: their defaults, their tokens, and deleting them."""
