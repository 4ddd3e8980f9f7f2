"""What surrounds every response: the headers that confine a browser, its count, and an answer to whatever is raised."""

import time
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .errors import answer
from .metrics import Metrics

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; "
    "font-src 'self'; connect-src 'self'; manifest-src 'self'; worker-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# Browsers take these only over HTTPS, and complain of the second anywhere else.
_SECURE_HEADERS = {
    "Strict-Transport-Security": "max-age=15552000",
    "Cross-Origin-Opener-Policy": "same-origin",
}


@dataclass
class Boundary:
    app: ASGIApp
    metrics: Metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began, has_answered = time.perf_counter(), False

        async def sending(message: Message) -> None:
            nonlocal has_answered
            if message["type"] == "http.response.start":
                has_answered = True
                _add_headers(scope, MutableHeaders(scope=message))
                self.metrics.count(scope, message["status"], time.perf_counter() - began)
            await send(message)

        try:
            await self.app(scope, receive, sending)
        except ClientDisconnect:
            pass
        except Exception as raised:
            if has_answered:
                raise
            response = await run_in_threadpool(answer, HTTPConnection(scope), raised)
            await response(scope, receive, sending)
        return None


def _add_headers(scope: Scope, headers: MutableHeaders) -> None:
    for name, value in (_HEADERS | _SECURE_HEADERS if scope["scheme"] == "https" else _HEADERS).items():
        headers.setdefault(name, value)
    if headers.get("content-type", "").startswith("text/event-stream"):
        headers.setdefault("X-Accel-Buffering", "no")  # Or nginx would hold the events back.
