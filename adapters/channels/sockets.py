"""A long connection, for the platforms that push events down a WebSocket."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from .calling import SECONDS
from .channel import ChannelError


@contextmanager
def connected(url: str, headers: Mapping[str, str] | None = None) -> Iterator[ClientConnection]:
    """The library's own pings notice a connection that has died in silence. Like Feishu's SDK, it uses no proxy."""
    try:
        with connect(url, additional_headers=headers, proxy=None, open_timeout=SECONDS, close_timeout=1) as socket:
            yield socket
    except (WebSocketException, OSError) as error:
        raise ChannelError(" ".join(_reason(error).split())[:200]) from None


def _reason(error: Exception) -> str:
    """What the other side said. An error's own words may hold the address, and so a ticket."""
    if isinstance(error, InvalidStatus):
        return f"HTTP {error.response.status_code} {' '.join(error.response.headers.get_all('handshake-msg'))}"
    if isinstance(error, ConnectionClosed) and error.rcvd:
        return f"closed with {error.rcvd.code} {error.rcvd.reason}"
    return type(error).__name__


def next_frame(socket: ClientConnection) -> bytes | None:
    """None after a quiet moment, so that the caller can see whether to stop."""
    try:
        frame = socket.recv(timeout=0.5)
    except TimeoutError:
        return None
    return frame.encode() if isinstance(frame, str) else frame
