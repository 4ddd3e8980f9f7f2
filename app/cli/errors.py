"""The one error that a command raises on purpose."""


class CommandError(Exception):
    """Why a command cannot go on, in words for the user."""
