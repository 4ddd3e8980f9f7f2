"""Running Python that a model wrote, in Monty: an interpreter of its own, in a process of its own.

It has no files, network or environment unless the host hands them in, and nothing is handed in.
"""

import ast
import threading
from dataclasses import dataclass
from datetime import datetime
from importlib.util import find_spec

SECONDS = 5
MAX_MEGABYTES = 64
MAX_OUTPUT = 6000
"""In bytes."""

_RUNNING = threading.BoundedSemaphore(2)

INSTALL = 'pip install ".[scripts]"'
"""The command, in a clone, that brings the sandbox."""


class SandboxBusy(Exception):
    pass


@dataclass(frozen=True)
class Run:
    output: str
    error: str = ""


def is_installed() -> bool:
    return find_spec("pydantic_monty") is not None


def run_script(code: str, now: datetime) -> Run:
    if not _RUNNING.acquire(timeout=SECONDS):
        raise SandboxBusy
    try:
        return _run(_printing_its_value(code), now)
    finally:
        _RUNNING.release()


def _run(code: str, now: datetime) -> Run:
    from pydantic_monty import CollectString, Monty, MontyError, MontyRuntimeError, MontySyntaxError

    printed = CollectString(max_bytes=MAX_OUTPUT)
    try:
        with (
            Monty(max_processes=1, request_timeout=2 * SECONDS) as pool,
            pool.checkout(
                limits={"max_feed_duration_secs": SECONDS, "max_memory": MAX_MEGABYTES * 2**20},
                os_policy={"datetime": now, "sleep": "zero"},
            ) as session,
        ):
            session.feed_run(code, print_callback=printed)
    except MontyError as error:
        told = error.display("type-msg") if isinstance(error, MontyRuntimeError | MontySyntaxError) else str(error)
        return Run(printed.output, told[:500])
    return Run(printed.output)


def _printing_its_value(code: str) -> str:
    """A last expression is printed inside the sandbox, under its limits, so that no object ever crosses out of it."""
    try:
        *_, last = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return f"{code}\nNone"  # Monty says what is wrong with it.
    if not isinstance(last, ast.Expr):
        return f"{code}\nNone"
    lines = code.encode().splitlines(keepends=True)
    at = sum(map(len, lines[: last.lineno - 1])) + last.col_offset
    named = b"".join([code.encode()[:at], b"_value = ", code.encode()[at:]]).decode()
    return f"{named}\nif _value is not None:\n    print(_value)\nNone"
