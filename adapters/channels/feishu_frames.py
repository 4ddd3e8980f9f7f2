"""Feishu's long connection: protobuf frames on a WebSocket, laid out as in its SDK, lark-oapi.

The SDK's own client cannot be stopped, so a process that ran it could not hand the connection to another.
"""

import json
import time
from collections.abc import Callable
from threading import Event
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from .sockets import connected, next_frame

CONTROL, DATA = 0, 1
_MOST_UNFINISHED = 100


def _frame_class() -> Any:
    field = descriptor_pb2.FieldDescriptorProto
    long, short, text = field.TYPE_UINT64, field.TYPE_INT32, field.TYPE_STRING
    layouts = {
        "Header": {"key": text, "value": text},
        "Frame": {"SeqID": long, "LogID": long, "service": short, "method": short, "headers": field.TYPE_MESSAGE}
        | {"payload_encoding": text, "payload_type": text, "payload": field.TYPE_BYTES},
    }
    file = descriptor_pb2.FileDescriptorProto(name="frames.proto")
    for name, fields in layouts.items():
        layout = file.message_type.add(name=name)
        for number, (key, kind) in enumerate(fields.items(), 1):
            added = layout.field.add(name=key, number=number, type=kind, label=field.LABEL_OPTIONAL)
            if key == "headers":
                added.label, added.type_name = field.LABEL_REPEATED, ".Header"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Frame"))


Frame = _frame_class()


def receive_events(url: str, ping_seconds: float, handle: Callable[[bytes], None], stopping: Event) -> None:
    """Each event is acknowledged after `handle` returns. Feishu sends one again that is not."""
    service = int(dict(parse_qsl(urlsplit(url).query))["service_id"])
    ping = Frame(SeqID=0, LogID=0, service=service, method=CONTROL, headers=[{"key": "type", "value": "ping"}])
    unfinished: dict[str, dict[int, bytes]] = {}
    next_ping = 0.0
    with connected(url) as socket:
        while not stopping.is_set():
            if time.monotonic() >= next_ping:
                socket.send(ping.SerializeToString())
                next_ping = time.monotonic() + ping_seconds
            frame = Frame.FromString(next_frame(socket) or b"")
            headers = {each.key: each.value for each in frame.headers}
            if frame.method != DATA or headers.get("type") != "event":
                continue
            if len(unfinished) > _MOST_UNFINISHED:
                unfinished.clear()
            pieces = unfinished.setdefault(headers["message_id"], {})
            pieces[int(headers["seq"])] = frame.payload
            if len(pieces) >= int(headers["sum"]):
                del unfinished[headers["message_id"]]
                handle(b"".join(pieces[number] for number in sorted(pieces)))
                frame.payload = json.dumps({"code": 200}).encode()
                socket.send(frame.SerializeToString())
