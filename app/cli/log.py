"""The log file under the home, which takes everything that libraries would otherwise print."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)

MAX_BYTES = 1_000_000


class _PrivateLog(RotatingFileHandler):
    """A traceback can quote what the user wrote, so only they may read it."""

    def _open(self) -> Any:
        Path(self.baseFilename).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor = os.open(self.baseFilename, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        return os.fdopen(descriptor, "a", encoding="utf-8", errors="backslashreplace")

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full disk or a read-only home must not spill tracebacks into the chat."""


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    handler = _PrivateLog(path, maxBytes=MAX_BYTES, backupCount=2, delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.getLogger().addHandler(handler)
    logging.captureWarnings(capture=True)
    hook, threading.excepthook = threading.excepthook, _log_failure
    try:
        yield
    finally:
        threading.excepthook = hook
        logging.captureWarnings(capture=False)
        logging.getLogger().removeHandler(handler)
        with suppress(OSError):  # On a full disk the last lines cannot be flushed.
            handler.close()


def _log_failure(failure: threading.ExceptHookArgs) -> None:
    logger.error("A thread failed", exc_info=failure.exc_value)
