"""Running a tool's function for a limited time."""

import contextvars
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, cast

import psycopg
from sqlalchemy import Connection

_MOST_IDLE = 4
_idle: list[SimpleQueue[Callable[[], None]]] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # A child has none of its parent's threads.


class TimedOut(Exception):
    pass


def within(seconds: float, connection: Connection, function: Callable[[], Any]) -> Any:
    """Python cannot stop a thread, so a late one is cut off from its transaction instead: it can commit nothing."""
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

    def work() -> None:
        try:
            result.set_result(function())
        except BaseException as error:  # noqa: BLE001 - raised again in the caller's thread
            result.set_exception(error)

    _hand_over(partial(contextvars.copy_context().run, work))
    try:
        result.exception(timeout=seconds)
    except TimeoutError:
        raise TimedOut from None
    return result


def _hand_over(work: Callable[[], None]) -> None:
    """To a thread that is idle, or a new one. A `ThreadPoolExecutor` would wait for a stuck tool at exit."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        threading.Thread(target=_serve, args=[inbox], name="daykeeper-tool", daemon=True).start()
    inbox.put(work)


def _serve(inbox: SimpleQueue[Callable[[], None]]) -> None:
    while True:
        inbox.get()()
        if len(_idle) >= _MOST_IDLE:
            return
        _idle.append(inbox)
