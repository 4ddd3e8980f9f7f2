"""A server's end of `relay`: it runs `daykeeper say` for commands in the same home, and drives their screens."""

import io
import json
import logging
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from functools import partial
from secrets import token_hex
from typing import Any

from ...storage.errors import StorageError
from .boundary import FAILED
from .context import CommandContext
from .errors import CommandError
from .launch import checked_user
from .relay import SHOWING, Saying, socket_folder, terms
from .say import say, thread_of
from .screen import Screen

logger = logging.getLogger(__name__)

_MOST_BYTES = 2**22
_POLL_SECONDS = 0.1


class _FarScreen(Screen):
    def __init__(self, send: Callable[[Any], None], name: str, is_terminal: bool) -> None:
        super().__init__(stream=io.StringIO())
        self.is_terminal = is_terminal
        for method in SHOWING:
            setattr(self, method, lambda *arguments, method=method: send([name, method, arguments]))


@contextmanager
def answering(host: CommandContext) -> Iterator[None]:
    """Only the home's owner can reach the socket. Where there can be none, `daykeeper say` starts up by itself."""
    path = socket_folder(host.keeper.settings) / f"{token_hex(4)}.socket"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with chdir(path.parent):
            server = socketserver.ThreadingUnixStreamServer(path.name, partial(_answer, host))  # pyright: ignore[reportArgumentType]
    except (OSError, AttributeError) as error:  # Windows has no such server.
        logger.info("There is no socket for `daykeeper say`: %s", error)
        yield
        return
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=[_POLL_SECONDS], name="daykeeper-say", daemon=True).start()
    try:
        yield
    finally:
        path.unlink(missing_ok=True)
        server.shutdown()
        server.server_close()


def _answer(host: CommandContext, client: socket.socket, *_: object) -> None:
    """Whatever is wrong before the turn begins, the command finds out for itself when this hangs up."""

    def send(event: Any) -> None:
        with suppress(OSError):
            client.sendall(json.dumps(event).encode() + b"\n")

    with client.makefile("rb") as lines, suppress(CommandError, StorageError, ValueError, OSError):
        request = json.loads(lines.readline(_MOST_BYTES))
        if request["terms"] != terms(host.keeper.settings, set(request["terms"])):
            return
        saying = Saying(**request["saying"])
        command = CommandContext(host.keeper, checked_user(saying.user), host.log).searching(saying.bases)
        command.screen, command.errors = (_FarScreen(send, *each) for each in request["terminals"].items())
        thread = thread_of(command, saying)
        send(thread)
        if lines.readline():
            send(_exit_code(command, saying, thread, client))


def _exit_code(command: CommandContext, saying: Saying, thread: str, client: socket.socket) -> int:
    try:
        return say(command, saying, thread, until=client)
    except (CommandError, StorageError) as error:
        command.errors.problem(str(error))
    except Exception:  # The boundary of a command that is run here.
        logger.exception("A command failed")
        command.errors.problem(command.say("failed", log=command.log))
    return FAILED
