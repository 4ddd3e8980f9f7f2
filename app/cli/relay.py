"""Hands `daykeeper say` to a server that runs in the same home, which saves loading the whole assistant.

This module must import nothing slow. The other end is `answering`.
"""

import json
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import SecretStr

from ...domain.core.text import MAX_MESSAGE
from ...settings import Settings
from .screen import Screen

SHOWING = ("write", "table", "ring", "json")
"""The methods of a screen that the server calls from afar."""
GREETING_SECONDS = 5


@dataclass
class Saying:
    """One `daykeeper say`, as it was typed."""

    text: str
    id: str
    thread: str | None
    user: str | None
    bases: list[str]
    as_json: bool


def text_of(words: list[str]) -> str:
    """Of standard input, enough to tell that it is too long. Bytes that are not text stay in, to be refused."""
    if words != ["-"]:
        return " ".join(words)
    given = sys.stdin.buffer.read(8 * MAX_MESSAGE).decode(sys.stdin.encoding, "surrogateescape")
    return given if len(given) > MAX_MESSAGE + 2 else given.removeprefix("\ufeff").strip()


def socket_folder(settings: Settings) -> Path:
    return settings.home / "sockets"


def terms(settings: Settings, names: set[str]) -> dict[str, str]:
    """What both ends must agree on. A setting that the command leaves unset is the server's to choose."""
    values = {name: getattr(settings, name, None) for name in names - {"version"} | {"database_url"}}
    shown = {
        name: repr(each.get_secret_value() if isinstance(each, SecretStr) else each) for name, each in values.items()
    }
    return shown | {"version": version("daykeeper")}


def relayed(home: Path | None, saying: Saying) -> int | None:
    """The exit code, or None if no server saw it through. It is then safe to run `saying` here: it has one effect."""
    try:
        settings = Settings(home=home) if home else Settings()
    except ValueError:  # Starting up will say what is wrong.
        return None
    screens = {"output": Screen(), "errors": Screen(errors=True)}
    request = {
        "terms": terms(settings, settings.model_fields_set),
        "saying": asdict(saying),
        "terminals": {name: screen.is_terminal for name, screen in screens.items()},
    }
    for path in socket_folder(settings).glob("*.socket"):
        with socket.socket(socket.AF_UNIX) as server, server.makefile("rb") as lines:
            if thread := _offer(server, path, request, lines):
                saying.thread = thread
                with _stopping_on_interrupt(server):
                    return _shown(_events(lines), screens)
    return None


def _offer(server: socket.socket, path: Path, request: dict[str, Any], lines: BinaryIO) -> str | None:
    """The message's thread, if this server takes it on. It does nothing until it is told to go ahead."""
    try:
        server.settimeout(GREETING_SECONDS)
        with chdir(path.parent):  # A socket's path is limited to about 100 bytes.
            server.connect(path.name)
        server.sendall(json.dumps(request).encode() + b"\n")
        thread = next(_events(lines), None)
        if thread:
            server.sendall(b"\n")
            server.settimeout(None)
        return thread
    except ConnectionRefusedError:  # Its server was killed.
        with suppress(OSError):
            path.unlink()
    except OSError:
        pass
    return None


def _events(lines: BinaryIO) -> Iterator[Any]:
    while True:
        try:
            yield json.loads(lines.readline())
        except (OSError, ValueError):
            return


def _shown(events: Iterator[Any], screens: dict[str, Screen]) -> int | None:
    with screens["errors"].waiting("Daykeeper") as spinner:
        for event in events:
            spinner.close()
            if isinstance(event, int):
                return event
            screen, method, arguments = event
            if method in SHOWING:
                getattr(screens[screen], method)(*arguments)
    return None


@contextmanager
def _stopping_on_interrupt(server: socket.socket) -> Iterator[None]:
    """Ctrl-C asks the server to stop the turn, and its reply is still shown. A second one gives up on that."""

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, handler)
        with suppress(OSError):
            server.shutdown(socket.SHUT_WR)

    handler = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
