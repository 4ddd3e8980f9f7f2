"""The private Postgres under a Daykeeper home, shared by everyone who uses that home and stopped after the last."""

import fcntl
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .backups.folder import backup_without_cluster
from .errors import StorageError
from .postmaster import PORT, ROLE, Postmaster

logger = logging.getLogger(__name__)


class Cluster:
    """One user's share in the cluster: a shared flock, which the kernel gives up however the process ends."""

    def __init__(self, home: Path, postgres_bin: Path | None = None) -> None:
        self.folder = home / "postgres"
        self._postmaster = Postmaster(self.folder, postgres_bin)
        self._share: BinaryIO | None = None

    def join(self) -> dict[str, str]:
        """Take a share, start the server if it is down, and return libpq's parameters for it. Safe to repeat."""
        if "\n" in str(self.folder):
            raise StorageError("Postgres cannot use a folder with a line break in its name. Change DAYKEEPER_HOME.")
        try:
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            if self.folder.stat().st_uid != os.geteuid():
                # Under sudo we would otherwise take their data from them.
                raise StorageError(
                    f"{self.folder} belongs to another user. Run Daykeeper as that user, "
                    "or make it yours with `chown -R`, or choose another DAYKEEPER_HOME."
                )
            with self._turn():
                self._share = self._share or self._take_share()
                if backup := backup_without_cluster(self.folder.parent):
                    logger.warning("The database is gone, so an empty one is made. For its data, restore %s.", backup)
                socket_folder = self._postmaster.ensure_running()
        except OSError as error:
            raise StorageError(
                f"Cannot keep data in {self.folder.parent}: {error.strerror}. "
                "Set DAYKEEPER_HOME to a local folder that you can write to."
            ) from error
        # The last four override PG* variables that were meant for another server.
        return {
            "host": str(socket_folder),
            "port": str(PORT),
            "user": ROLE,
            "dbname": "postgres",
            "hostaddr": "",
            "options": "",
            "target_session_attrs": "any",
            "channel_binding": "disable",
        }

    def leave(self) -> None:
        """Give up the share. If it was the last, return once the server has stopped."""
        share, self._share = self._share, None
        if share is None:
            return
        # If the home was deleted under us, closing the share is enough: the warden stops the server.
        with share, suppress(FileNotFoundError), self._turn(), self._postmaster.users_lock.open("ab") as users:
            share.close()
            try:
                fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                # Granted at once if there are other users, or after the shutdown if the warden was quicker.
                fcntl.flock(users, fcntl.LOCK_SH)
            else:
                self._postmaster.stop()

    def origin(self) -> str:
        """Where the running server's programs came from."""
        return self._postmaster.origin()

    def _take_share(self) -> BinaryIO:
        share = self._postmaster.users_lock.open("ab")
        fcntl.flock(share, fcntl.LOCK_SH)
        return share

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Let one thread of one process at a time join or leave."""
        turn = os.open(self.folder / "turn.lock", os.O_RDWR | os.O_CREAT, 0o600)
        try:
            fcntl.flock(turn, fcntl.LOCK_EX)
            yield
        finally:
            fcntl.flock(turn, fcntl.LOCK_UN)  # Closing is not enough if another thread forked meanwhile.
            os.close(turn)
