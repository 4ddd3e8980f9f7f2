"""Waiting for the database to come back, for what cannot be put off by a row in it."""

import logging
import time
from collections.abc import Callable
from itertools import count

from .errors import DatabaseUnavailable

logger = logging.getLogger(__name__)

_RETRY = 0.1


def in_the_end(work: Callable[[], object], *, unless: Callable[[], bool]) -> None:
    """Try until the database answers. `work` must bear a repeat, since a commit may be made and not confirmed."""
    for attempt in count():
        try:
            work()
            return
        except DatabaseUnavailable as error:
            if unless():
                raise
            if not attempt:
                logger.warning("A record waits for the database: %s", error)
            time.sleep(_RETRY)
