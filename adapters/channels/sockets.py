"""A long connection, for the platforms that push events down a WebSocket."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from .calling import SECONDS
from .channel import ChannelError


@contextmanager
def connected(url: str, headers: Mapping[str, str] | None = None) -> Iterator[ClientConnection]:
    """The library's own pings notice a connection that has died in silence."""
    try:
        with connect(url, additional_headers=headers, open_timeout=SECONDS, close_timeout=1) as socket:
            yield socket
    except (WebSocketException, OSError) as error:
        raise ChannelError(type(error).__name__) from None


def next_frame(socket: ClientConnection) -> bytes | None:
    """None after a quiet moment, so that the caller can see whether to stop."""
    try:
        frame = socket.recv(timeout=0.5)
    except TimeoutError:
        return None
    return frame.encode() if isinstance(frame, str) else frame
