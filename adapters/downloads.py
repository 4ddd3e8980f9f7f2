"""One HTTP exchange with a server that is not trusted to be quick or brief."""

import socket
import threading
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from .private_addresses import Networks, public_only
from .proxies import http_client

if TYPE_CHECKING:
    import httpx

MAX_REDIRECTS = 5
_SERVICE_BYTES = 2 * 2**20
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Daykeeper)", "Accept-Encoding": "gzip, deflate"}

Problem = Literal["address", "private", "unreachable", "slow", "redirects", "status", "garbled"]
Shape = TypeVar("Shape", bound=BaseModel)


class NotDownloaded(Exception):
    def __init__(self, problem: Problem, status: int = 0) -> None:
        super().__init__(problem, status)
        self.problem: Problem = problem
        self.status = status


@dataclass(frozen=True)
class Download:
    url: str
    """After any redirects."""
    media_type: str
    charset: str | None
    content: bytes
    cut: bool
    """There was more than the limit."""


def download(url: str, *, seconds: float, limit: int, proxied: bool, method: str = "GET", **request: Any) -> Download:
    """`seconds` is for all of it, and `limit` counts unpacked bytes. `request` holds httpx's arguments."""
    import httpx

    with _Cutoff(seconds) as cutoff:
        try:
            client = cutoff.enter_context(http_client(headers=_HEADERS, timeout=seconds, trust_env=proxied))
            first = client.build_request(method, url, extensions={"trace": cutoff.watch}, **request)
            with _last_response(client, first) as response:
                content = _body(response, limit + 1)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError, OverflowError):
            raise NotDownloaded("address") from None
        except httpx.HTTPError as error:
            late = cutoff.passed or isinstance(error, httpx.TimeoutException)
            raise NotDownloaded("slow" if late else "unreachable") from error
        if cutoff.passed:  # A body of no stated length just seems to end.
            raise NotDownloaded("slow")
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    return Download(str(response.url), media_type, response.charset_encoding, content[:limit], len(content) > limit)


def download_public(url: str, allowed: Networks, *, seconds: float, limit: int) -> Download:
    """From an address that a user chose. It uses no proxy, which would hide the real address from the fence."""
    with public_only(allowed) as fence:
        try:
            return download(url, seconds=seconds, limit=limit, proxied=False)
        except NotDownloaded as error:
            raise NotDownloaded("private") if fence.refused and error.problem == "unreachable" else error from None


def ask_service(url: str, shape: type[Shape], *, seconds: float, **request: Any) -> Shape:
    """The JSON answer of a service that the admin chose, which may therefore be private or behind a proxy."""
    answer = download(url, seconds=seconds, limit=_SERVICE_BYTES, proxied=True, **request)
    try:
        return shape.model_validate_json(answer.content)
    except ValidationError:
        raise NotDownloaded("garbled") from None


@contextmanager
def _last_response(client: "httpx.Client", request: "httpx.Request") -> Iterator["httpx.Response"]:
    """Left to follow redirects itself, httpx would read each one's body, whatever its size."""
    for _ in range(MAX_REDIRECTS + 1):
        response = client.send(request, stream=True)
        try:
            if response.next_request is None:
                if not response.is_success:
                    raise NotDownloaded("status", response.status_code)
                yield response
                return
            request = response.next_request
        finally:
            response.close()
    raise NotDownloaded("redirects")


def _body(response: "httpx.Response", limit: int) -> bytes:
    """Unpacked here, because httpx unpacks each piece whole, and one piece can hold a thousand times its size."""
    packing = response.headers.get("Content-Encoding", "").strip().lower()
    if packing in ("br", "zstd") or "," in packing:
        raise NotDownloaded("garbled")
    body = bytearray()
    for piece in response.iter_raw():
        body += piece
        if len(body) >= limit:
            break
    if packing not in ("gzip", "x-gzip", "deflate") or not body:
        return bytes(body)
    for window in (zlib.MAX_WBITS | 32, -zlib.MAX_WBITS):  # Some servers send deflate without its header.
        with suppress(zlib.error):
            return zlib.decompressobj(window).decompress(body, limit)
    raise NotDownloaded("garbled")


class _Cutoff(ExitStack):
    """Shuts an exchange's sockets when its time is up. A timeout on each read never stops a server that drips."""

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.passed = False
        self._sockets: list[socket.socket] = []
        timer = threading.Timer(seconds, self._shut)
        timer.daemon = True
        timer.start()
        self.callback(timer.cancel)

    def watch(self, event: str, details: dict[str, Any]) -> None:
        if event.endswith("connect_tcp.complete"):
            # A copy, since TLS takes the original over.
            self._sockets.append(self.enter_context(details["return_value"].get_extra_info("socket").dup()))
            if self.passed:
                self._shut()

    def _shut(self) -> None:
        self.passed = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
