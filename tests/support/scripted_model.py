"""A real HTTP server on loopback that speaks OpenAI chat completions and answers from a script.

with ScriptedModel() as model:
    model.script(calls("ledger_insert", amount="28", note="lunch"), says("Done."))
    ...  # base_url=model.url
    assert len(model.requests) == 2
"""

import json
import select
import socket
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, Self

Answer = Callable[["Exchange"], None]
PIECE_LENGTH = 4
POLL_SECONDS = 0.02


def says(text: str, **fields: Any) -> Answer:
    """Text. `fields` join the message, as `reasoning_content` does."""
    return answers({"content": text, **fields})


def calls(name: str, /, **arguments: Any) -> Answer:
    return calls_many((name, arguments))


def calls_many(*wanted: tuple[str, dict[str, Any] | str], text: str | None = None) -> Answer:
    """Several tool calls in one message. Arguments given as a string are sent as they are."""

    def send(exchange: Exchange) -> None:
        tool_calls = [
            {
                "id": f"call_{next(exchange.server.ids)}",
                "type": "function",
                "function": {"name": name, "arguments": given if isinstance(given, str) else _dumps(given)},
            }
            for name, given in wanted
        ]
        answers({"content": text, "tool_calls": tool_calls}, "tool_calls")(exchange)

    return send


def answers(message: dict[str, Any], finish: str = "stop", usage: dict[str, Any] | None = None) -> Answer:
    """Any assistant message, plain or streamed as the request asks."""

    def send(exchange: Exchange) -> None:
        used = usage or _usage(exchange.body, message)
        if exchange.body.get("stream"):
            chunks = [*map(chunk, _deltas(message)), chunk({}, finish)]
            if exchange.body.get("stream_options", {}).get("include_usage"):
                chunks.append({**chunk({}), "choices": [], "usage": used})
            streams(chunks)(exchange)
        else:
            choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish}
            sends(json.dumps({**_envelope("chat.completion"), "choices": [choice], "usage": used}))(exchange)

    return send


def fails(status: int, message: str = "scripted failure", code: str | None = None, **headers: str) -> Answer:
    return sends(json.dumps({"error": {"message": message, "type": "error", "code": code}}), status, **headers)


def stalls() -> Answer:
    """Silence, until the client leaves or the server closes."""

    def send(exchange: Exchange) -> None:
        select.select([exchange.connection], [], [])
        exchange.close_connection = True

    return send


def cut_off(text: str) -> Answer:
    """The connection drops after `text`; a plain response drops inside its JSON."""

    def send(exchange: Exchange) -> None:
        if exchange.body.get("stream"):
            exchange.send_parts(map(_event, map(chunk, _deltas({"content": text}))), "text/event-stream", end=False)
        else:
            exchange.send_parts(['{"choices": [{"message": {"content": ' + json.dumps(text)[:-1]], end=False)

    return send


def sends(body: str | Iterable[str], status: int = 200, kind: str = "application/json", **headers: str) -> Answer:
    """Any body, whole or in parts. `retry_after="1"` sets the Retry-After header."""
    return lambda exchange: exchange.send_parts([body] if isinstance(body, str) else body, kind, status, headers)


def streams(chunks: Iterable[dict[str, Any]]) -> Answer:
    """Any server-sent events; see `chunk`."""

    def events() -> Iterator[str]:
        yield from map(_event, chunks)
        yield "data: [DONE]\n\n"

    return lambda exchange: exchange.send_parts(events(), "text/event-stream")


def chunk(delta: dict[str, Any], finish: str | None = None) -> dict[str, Any]:
    return {**_envelope("chat.completion.chunk"), "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


class ScriptedModel(ThreadingHTTPServer):
    """Answers from `script`, then from `respond`, and otherwise with a 400."""

    daemon_threads = False
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests: list[dict[str, Any]] = []
        self.respond: Callable[[dict[str, Any]], Answer] | None = None
        self.ids = count(1)
        self._queue: deque[Answer] = deque()
        self._lock = threading.Lock()
        self._connections: set[socket.socket] = set()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(POLL_SECONDS,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()

    def script(self, *answers: Answer) -> None:
        self._queue.extend(answers)

    def answer(self, request: dict[str, Any]) -> Answer:
        with self._lock:
            self.requests.append(request)
            if problem := _history_problem(request["messages"]):
                return fails(400, problem)
            if self._queue:
                return self._queue.popleft()
        return self.respond(request) if self.respond else fails(400, "unscripted request")

    def process_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().close_request(request)


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: ScriptedModel  # pyright: ignore[reportIncompatibleVariableOverride]
    body: dict[str, Any]

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        length = int(self.headers["Content-Length"])
        if len(body := self.rfile.read(length)) < length:
            raise ConnectionAbortedError
        self.body = json.loads(body)
        answer = self.server.answer(self.body) if self.path == "/v1/chat/completions" else fails(404, "no such path")
        answer(self)

    def send_parts(
        self,
        parts: Iterable[str],
        kind: str = "application/json",
        status: int = 200,
        headers: dict[str, str] | None = None,
        *,
        end: bool = True,
    ) -> None:
        self.send_response(status)
        for name, value in {"content_type": kind, "transfer_encoding": "chunked", **(headers or {})}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        for part in filter(None, parts):
            data = part.encode()
            self.wfile.write(b"%x\r\n%b\r\n" % (len(data), data))
        if end:
            self.wfile.write(b"0\r\n\r\n")
        else:
            self.close_connection = True

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _history_problem(messages: list[dict[str, Any]]) -> str | None:
    """Providers want each tool call answered by the tool messages straight after it, and no others."""
    waiting: set[str] = set()
    for message in messages:
        if message["role"] == "tool":
            if message["tool_call_id"] not in waiting:
                return f"tool message {message['tool_call_id']} answers no tool call"
            waiting.remove(message["tool_call_id"])
        elif waiting:
            break
        else:
            waiting = {call["id"] for call in message.get("tool_calls") or []}
    return f"tool calls without a tool message: {sorted(waiting)}" if waiting else None


def _deltas(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield {"role": "assistant", "content": ""}
    for field in ("reasoning_content", "reasoning", "content"):
        yield from ({field: piece} for piece in _pieces(message.get(field) or ""))
    for index, call in enumerate(message.get("tool_calls") or []):
        yield {"tool_calls": [{**call, "index": index, "function": {**call["function"], "arguments": ""}}]}
        for piece in _pieces(call["function"]["arguments"]):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def _pieces(text: str) -> list[str]:
    return [text[start : start + PIECE_LENGTH] for start in range(0, len(text), PIECE_LENGTH)]


def _usage(request: dict[str, Any], message: dict[str, Any]) -> dict[str, int]:
    """Four characters to a token."""
    read, written = len(_dumps([request["messages"], request.get("tools")])) // 4, len(_dumps(message)) // 4
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


def _envelope(kind: str) -> dict[str, Any]:
    return {"id": "chatcmpl-scripted", "object": kind, "created": 0, "model": "scripted"}


def _event(data: dict[str, Any]) -> str:
    return f"data: {json.dumps(data)}\n\n"


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
