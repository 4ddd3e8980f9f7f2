"""QQ through a OneBot v11 program: its HTTP API, with events by signed POST or from its WebSocket."""

import hmac
import json
import logging
import re
from base64 import b64decode
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from threading import Event
from typing import Any, TypeGuard
from urllib.parse import urlsplit

from ...settings import Settings
from ..private_addresses import public_only
from .calling import Caller
from .channel import (
    MALFORMED,
    MAX_MEGABYTES,
    Button,
    Channel,
    ChannelError,
    Hook,
    Incoming,
    Media,
    Opened,
    Refused,
    Take,
    is_recent,
    revealed,
    verify,
)
from .sockets import connected, next_frame

logger = logging.getLogger(__name__)

_KINDS = {"image": "image", "record": "audio", "file": "file"}
_CODE = re.compile(r"\[CQ:([^\[\]]*)\]")
_AWAY = "[自动回复]"  # Answering QQ's away message would bring another, without end.


class OneBot(Channel):
    name = "qq"
    longest = 3000
    pause = 1.0

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._url, self._events = (settings.onebot_url or "").rstrip("/"), settings.onebot_websocket_url
        self._secret, self._networks = revealed(settings.onebot_secret), settings.private_destinations
        self._headers = {"Authorization": f"Bearer {revealed(settings.onebot_token)}"} if settings.onebot_token else {}
        self.has_webhook = not self._events
        self._caller = Caller(per_second=10)

    def open(self, hook: Hook) -> Opened:
        verify(
            hook.headers.get("x-signature"), f"sha1={hmac.new(self._secret.encode(), hook.body, 'sha1').hexdigest()}"
        )
        return Opened(_read(json.loads(hook.body)))

    def listen(self, take: Take, stopping: Event) -> None:
        assert self._events
        with connected(self._events, self._headers) as socket:
            while not stopping.is_set():
                try:
                    message = _read(_event(next_frame(socket)))
                except MALFORMED:
                    logger.warning("A OneBot event could not be read")
                    continue
                if message:
                    take(message)

    def post(self, to: str, text: str, buttons: Sequence[Button], key: str) -> None:
        """As a text segment, in which no CQ code is read."""
        try:
            self._call("send_private_msg", user_id=int(to), message=[{"type": "text", "data": {"text": text}}])
        except Refused:
            self._check_online()
            raise

    def download(self, media: Media) -> bytes:
        """The standard gives a path on the program's own machine, which is never read. NapCat adds the content."""
        found = json.loads(media.reference)
        if media.kind == "audio":
            with suppress(Refused):
                converted = self._call("get_record", file=found["file"], out_format="mp3")
                found["base64"] = converted.get("base64")
        elif not _is_link(found.get("url")):
            action = "get_image" if media.kind == "image" else "get_file"
            found = self._call(action, file=found.get("file_id") or found["file"])
        if found.get("base64"):
            return b64decode(found["base64"])
        if not _is_link(url := found.get("url")):
            raise Refused("no link; NapCat needs enableLocalFile2Url")
        return self._caller.file(url) if urlsplit(url).netloc == urlsplit(self._url).netloc else self._public_file(url)

    def check(self) -> str:
        self._check_online()
        account = self._call("get_login_info")
        if self._events:
            with connected(self._events, self._headers) as socket:
                _event(next_frame(socket))
        return f"{account['nickname']} ({account['user_id']})"

    def close(self) -> None:
        self._caller.close()

    def _public_file(self, url: str) -> bytes:
        """With a caller of its own, since a connection that is already open is not checked."""
        with public_only(self._networks) as fence, closing(Caller(per_second=10)) as caller:
            try:
                return caller.file(url, follow_redirects=True)
            except ChannelError:
                if fence.refused:
                    raise Refused("a private address") from None
                raise

    def _check_online(self) -> None:
        if self._call("get_status").get("online") is False:
            raise ChannelError("QQ is offline")

    def _call(self, action: str, **parameters: Any) -> dict[str, Any]:
        room = MAX_MEGABYTES * 2**20 * 4 // 3 + 10_000  # For a file in base64.
        answer = self._caller.request(
            "POST", f"{self._url}/{action}", json=parameters, headers=self._headers, limit=room
        )
        if answer.status == 403:  # The standard's answer to a wrong token.
            raise ChannelError("HTTP 403")
        if answer.status != 200 or "retcode" not in answer.json:
            raise Refused(f"no action {action}") if answer.status == 404 else answer.failure()
        if answer.json["retcode"] not in (0, 1):
            raise Refused(f"retcode {answer.json['retcode']}")
        return answer.json.get("data") or {}


def _is_link(url: object) -> TypeGuard[str]:
    return isinstance(url, str) and url.startswith(("http://", "https://"))


def _event(frame: bytes | None) -> dict[str, Any]:
    """NapCat accepts a connection whose token is wrong, and refuses it in the first frame."""
    event = json.loads(frame or "{}")
    if event.get("status") == "failed":
        raise ChannelError(f"WebSocket retcode {event.get('retcode')} {event.get('message') or ''}"[:200].strip())
    return event


def _read(event: dict[str, Any]) -> Incoming | None:
    if (event.get("post_type"), event.get("message_type"), event.get("sub_type")) != ("message", "private", "friend"):
        return None
    given = event["message"]
    segments = list(_segments(given)) if isinstance(given, str) else [(each["type"], each["data"]) for each in given]
    text = "".join(data["text"] for kind, data in segments if kind == "text")
    if event["user_id"] == event["self_id"] or text.startswith(_AWAY) or not is_recent(event["time"]):
        return None
    return Incoming(
        id=f"{event['time']}/{event['message_id']}",  # An id has only 32 bits, and comes round again.
        sender=str(int(event["user_id"])),
        name=event.get("sender", {}).get("nickname", ""),
        text=text,
        media=[_media(kind, data) for kind, data in segments if kind in _KINDS and not _is_sticker(kind, data)],
        sent_at=event["time"],
    )


def _is_sticker(kind: str, data: dict[str, Any]) -> bool:
    """It comes as an image. NapCat writes `sub_type` and Lagrange `subType`, and 0 is a photo."""
    sort = str(data.get("sub_type") or data.get("subType") or 0)
    return kind == "image" and (sort != "0" or bool(data.get("emoji_id")))


def _media(kind: str, data: dict[str, Any]) -> Media:
    reference = json.dumps({name: data.get(name) for name in ("file", "file_id", "url")})
    name = data.get("name") or data.get("file_name") or data["file"] if kind == "file" else ""
    return Media.model_validate(
        {"kind": _KINDS[kind], "reference": reference, "name": name, "size": data.get("file_size") or 0}
    )


def _segments(message: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Those of a message in the string format, which is text with CQ codes in it."""
    for place, piece in enumerate(_CODE.split(message)):
        if place % 2:
            kind, *parameters = piece.split(",")
            pairs = (each.partition("=") for each in parameters)
            yield kind, {name: _unescaped(value.replace("&#44;", ",")) for name, _, value in pairs}
        else:
            yield "text", {"text": _unescaped(piece)}


def _unescaped(text: str) -> str:
    return text.replace("&#91;", "[").replace("&#93;", "]").replace("&amp;", "&")
