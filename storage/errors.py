"""Storage failures. Each message can be shown to a user as it is, and none holds a password."""

from collections.abc import Sequence


class StorageError(Exception):
    """Something is wrong with the database; the message says what, and what to do."""


class DatabaseUnavailable(StorageError):
    """The database cannot be reached now. A write that was being committed may or may not have been kept."""


class DiskFull(DatabaseUnavailable):
    """The database has no room. `kept` has the receipts of what the request had saved by then; the rest was not."""

    def __init__(self, kept: Sequence[str] = ()) -> None:
        saved = "\n".join(["Only this was saved:", *kept]) if kept else "Nothing was saved."
        super().__init__(f"The database's disk is full. Free some space there. {saved}")
        self.kept = kept


class Abandoned(StorageError):
    """Nobody waits for the work any more. As a storage failure it ends the work and rolls its transaction back."""

    def __init__(self) -> None:
        super().__init__("The request was stopped, because its client has gone.")


class LockTimeout(StorageError):
    """Another holder kept a lock for longer than the caller would wait."""
