"""Running a tool's function for a limited time."""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, cast

import psycopg
from sqlalchemy import Connection


class TimedOut(Exception):
    pass


def within(seconds: float, connection: Connection, function: Callable[[], Any]) -> Any:
    """The function's result. Python cannot stop a late thread, so it is cut off from its transaction instead."""
    driver = cast(psycopg.Connection, connection.connection.driver_connection)
    try:
        result = finished(seconds, function)
    except BaseException:  # Ctrl-C abandons the thread too.
        with suppress(psycopg.Error):
            driver.cancel_safe()
        with driver.lock:
            connection.invalidate()
        raise
    return result.result()


def finished(seconds: float, function: Callable[[], Any]) -> Future[Any]:
    """The function's result or error. If it is late this raises TimedOut, and its thread is left to end by itself."""
    result: Future[Any] = Future()
    # Not a `ThreadPoolExecutor`, which would wait for a stuck tool at exit.
    threading.Thread(
        target=contextvars.copy_context().run, args=[_fill, result, function], name="daykeeper-tool", daemon=True
    ).start()
    try:
        result.exception(timeout=seconds)
    except TimeoutError:
        raise TimedOut from None
    return result


def _fill(result: Future[Any], function: Callable[[], Any]) -> None:
    try:
        result.set_result(function())
    except BaseException as error:  # noqa: BLE001 - raised again in the caller's thread
        result.set_exception(error)
