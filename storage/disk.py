"""Whether the database has room. Of a server that someone else runs, only its refusals tell."""

import logging
import math
import shutil
import time
from contextlib import suppress
from pathlib import Path

from .errors import DiskFull

logger = logging.getLogger(__name__)

RESERVED_MEGABYTES = 20
"""Postgres grows its log 16 MB at a time, and crashes if it cannot."""
LOW_MEGABYTES = 500
_REFUSAL_SECONDS = 60
_WARNING_SECONDS = 3600


class Disk:
    """`home` is the private cluster's."""

    def __init__(self, home: Path | None) -> None:
        self._folder = home and home / "postgres"
        self._refused_at = self._warned_at = -math.inf

    def free_megabytes(self) -> float:
        """Infinite if it is unknown."""
        with suppress(OSError):
            if self._folder:
                return shutil.disk_usage(self._folder).free / 2**20
        return math.inf

    def megabytes_if_low(self) -> int | None:
        return int(free) if (free := self.free_megabytes()) < LOW_MEGABYTES else None

    def is_full(self) -> bool:
        return self.free_megabytes() < RESERVED_MEGABYTES or time.monotonic() - self._refused_at < _REFUSAL_SECONDS

    def note_refusal(self) -> None:
        """Postgres has said that it has no room."""
        self._refused_at = time.monotonic()

    def check_room(self) -> None:
        """Before a write, so that it is refused whole rather than fail half way."""
        if (free := self.megabytes_if_low()) is None:
            return
        if time.monotonic() - self._warned_at > _WARNING_SECONDS:
            self._warned_at = time.monotonic()
            logger.warning("The disk of %s has only %d MB left.", self._folder, free)
        if free < RESERVED_MEGABYTES:
            raise DiskFull
