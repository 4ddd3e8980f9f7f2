"""A real HTTP server on loopback, for standing in for an outside service. A subclass writes `answer`."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body or b"{}")


class Loopback(ThreadingHTTPServer):
    daemon_threads = True
    block_on_close = False
    down = False
    """While set, every connection is dropped unanswered."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.dropped = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, request):
        """A status, a body as bytes or JSON values, and perhaps headers."""
        raise NotImplementedError


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.down:
            self.server.dropped += 1
            return
        url = urlsplit(self.path)
        status, content, *more = self.server.answer(Request(url.path, dict(parse_qsl(url.query)), self.headers, body))
        kind = "application/octet-stream" if isinstance(content, bytes) else "application/json"
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {"Content-Type": kind, "Content-Length": len(content), **dict(*more)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass
