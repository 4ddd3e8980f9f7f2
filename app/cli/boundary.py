"""What surrounds every command: something on screen at once, and one line for whatever goes wrong."""

import io
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ...storage.errors import StorageError
from .errors import CommandError
from .log import logging_to
from .screen import Screen

if TYPE_CHECKING:
    from .launch import Launch

logger = logging.getLogger(__name__)

FAILED = 1
INTERRUPTED = 130
PIPE_CLOSED = 141


def prepare_streams() -> None:
    """A character that the terminal's encoding lacks must not cost the user a receipt."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


@contextmanager
def boundary(
    home: Path | None, shortcut: Callable[[], int | None] = lambda: None, *, demo: bool = False
) -> Iterator["Launch"]:
    """If the `shortcut` gives an exit code, it has done the command's work and nothing is started."""
    errors, launch = Screen(errors=True), None
    with ExitStack() as log:
        try:
            if (code := shortcut()) is not None:
                sys.exit(code)
            with ExitStack() as resources:
                loading = resources.enter_context(errors.waiting("Daykeeper"))
                from ...domain.core.refusals import Refusal
                from .launch import Launch

                launch = Launch(home, resources, loading.close, demo=demo)
                log.enter_context(logging_to(launch.log))
                try:
                    yield launch
                except Refusal as refusal:
                    raise CommandError(refusal.worded(launch.voice)) from None
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except BrokenPipeError:
            # Python flushes standard output once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(PIPE_CLOSED)
        except (CommandError, StorageError) as error:
            errors.problem(str(error))
            sys.exit(FAILED)
        except Exception as error:
            if launch:
                logger.exception("A command failed")
            errors.problem(launch.apology() if launch else f"Daykeeper could not start: {error!r}")
            sys.exit(FAILED)
