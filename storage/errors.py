"""Storage failures. Each message can be shown to a user as it is, and none holds a password."""


class StorageError(Exception):
    """Something is wrong with the database; the message says what, and what to do."""


class DatabaseUnavailable(StorageError):
    """The database cannot be reached now. A write that was being committed may or may not have been kept."""


class LockTimeout(StorageError):
    """Another holder kept a lock for longer than the caller would wait."""
