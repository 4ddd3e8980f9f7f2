"""A Feishu (or Lark) custom app, by long connection or, given an encrypt key, by webhook."""

import json
import logging
from base64 import b64decode
from collections.abc import Sequence
from hashlib import sha256
from threading import Event
from typing import Any
from urllib.parse import quote

from ...settings import Settings
from .calling import AccessToken, Answer, Caller
from .channel import (
    MALFORMED,
    Button,
    Channel,
    ChannelError,
    Forged,
    Hook,
    Incoming,
    Media,
    Opened,
    Take,
    is_recent,
    revealed,
    verify,
)
from .ciphers import decrypt
from .feishu_frames import receive_events

logger = logging.getLogger(__name__)

_STALE_TOKEN = (99991661, 99991663, 99991664, 99991665, 99991666, 99991668)
# Too many requests, or a permission that the app has yet to be granted. They can come as HTTP 400.
_PASSING = (230020, 11020, 11021, 99991400, 99991402, 99991672, *_STALE_TOKEN)


class Feishu(Channel):
    name = "feishu"
    has_buttons = True
    longest = 10_000  # A request may have 30 KB, and its text is JSON within JSON.
    pause = 0.2

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._url, self._app = settings.feishu_url.rstrip("/"), settings.feishu_app_id
        self._secret, self._key = revealed(settings.feishu_app_secret), revealed(settings.feishu_encrypt_key)
        self.has_webhook = bool(self._key)
        self._caller, self._token = Caller(per_second=15), AccessToken(self._new_token)

    def open(self, hook: Hook) -> Opened:
        """The test of a new address is the one request that comes unsigned. Only the key can have encrypted it."""
        signature = hook.headers.get("x-lark-signature")
        if signature:
            signed = "".join(hook.headers.get(f"x-lark-request-{name}", "") for name in ("timestamp", "nonce"))
            verify(signature, sha256((signed + self._key).encode() + hook.body).hexdigest())
        try:
            secret = b64decode(json.loads(hook.body)["encrypt"])
            event = json.loads(decrypt(sha256(self._key.encode()).digest(), secret[:16], secret[16:]))
            if event.get("type") == "url_verification":
                return Opened(acknowledgement=json.dumps({"challenge": event["challenge"]}))
        except MALFORMED:
            raise Forged from None
        if not signature:
            raise Forged
        return Opened(_read(event))

    def listen(self, take: Take, stopping: Event) -> None:
        def handle(payload: bytes) -> None:
            try:
                message = _read(json.loads(payload))
            except MALFORMED:
                logger.warning("A Feishu event could not be read")
                return
            if message:
                take(message)

        credentials = {"AppID": self._app, "AppSecret": self._secret}
        place = _checked(self._caller.request("POST", f"{self._url}/callback/ws/endpoint", json=credentials))["data"]
        receive_events(place["URL"], (place.get("ClientConfig") or {}).get("PingInterval") or 120, handle, stopping)

    def post(self, to: str, text: str, buttons: Sequence[Button], key: str) -> None:
        """Never as type "text", in which <at> and [links](…) are markup."""
        if buttons:
            kind, content = "interactive", _card(text, buttons)
        else:
            kind, content = "post", {"zh_cn": {"content": [[{"tag": "text", "text": text}]]}}
        body = {"receive_id": to, "msg_type": kind, "content": json.dumps(content, ensure_ascii=False)}
        _checked(
            self._call("POST", "im/v1/messages?receive_id_type=open_id", json=body | ({"uuid": key} if key else {}))
        )

    def download(self, media: Media) -> bytes:
        answer = self._call("GET", f"im/v1/messages/{media.reference}?type={media.kind.replace('audio', 'file')}")
        if answer.status != 200:
            raise _failure(answer)
        return answer.body

    def check(self) -> str:
        return _checked(self._call("GET", "bot/v3/info"))["bot"]["app_name"]

    def close(self) -> None:
        self._caller.close()

    def _call(self, method: str, path: str, **options: Any) -> Answer:
        def call(token: str) -> Answer:
            headers = {"Authorization": f"Bearer {token}"}
            return self._caller.request(method, f"{self._url}/open-apis/{path}", headers=headers, **options)

        return self._token.used(call, lambda answer: answer.status != 200 and answer.json.get("code") in _STALE_TOKEN)

    def _new_token(self) -> tuple[str, float]:
        url = f"{self._url}/open-apis/auth/v3/tenant_access_token/internal"
        answer = self._caller.request("POST", url, json={"app_id": self._app, "app_secret": self._secret})
        if answer.json.get("code") != 0:
            raise ChannelError(str(_failure(answer)))
        return answer.json["tenant_access_token"], answer.json["expire"]


def _checked(answer: Answer) -> dict[str, Any]:
    if answer.json.get("code") != 0:
        raise _failure(answer)
    return answer.json


def _failure(answer: Answer) -> ChannelError:
    error = answer.failure(f"{answer.json.get('code', '')} {answer.json.get('msg', '')}")
    return ChannelError(str(error), error.retry_after) if answer.json.get("code") in _PASSING else error


def _card(text: str, buttons: Sequence[Button]) -> dict[str, Any]:
    def plain(words: str) -> dict[str, str]:
        return {"tag": "plain_text", "content": words}

    actions = [{"tag": "button", "type": "default", "text": plain(b.label), "value": {"data": b.data}} for b in buttons]
    elements = [{"tag": "div", "text": plain(text)}, {"tag": "action", "actions": actions}]
    return {"config": {"enable_forward": False}, "elements": elements}


def _read(envelope: dict[str, Any]) -> Incoming | None:
    header, event = envelope.get("header", {}), envelope.get("event", {})
    if header.get("event_type") == "card.action.trigger":
        data = event["action"]["value"]["data"]
        return Incoming(id=header["event_id"], sender=event["operator"]["open_id"], button=data)
    if header.get("event_type") != "im.message.receive_v1":
        return None
    message, sender = event["message"], event["sender"]
    if message["chat_type"] != "p2p" or sender["sender_type"] != "user":
        return None
    if not is_recent(sent_at := int(message["create_time"]) / 1000):
        return None
    text, media = _content(message["message_id"], message["message_type"], json.loads(message["content"]))
    # Not the event's id, which can differ when Feishu pushes a message twice.
    return Incoming(
        id=message["message_id"], sender=sender["sender_id"]["open_id"], text=text, media=media, sent_at=sent_at
    )


def _content(message_id: str, kind: str, content: dict[str, Any]) -> tuple[str, list[Media]]:
    def resource(key: str) -> str:
        return f"{quote(message_id, safe='')}/resources/{quote(key, safe='')}"

    if kind == "image":
        return "", [Media(kind=kind, reference=resource(content["image_key"]))]
    if kind == "file" or kind == "audio":
        return "", [Media(kind=kind, reference=resource(content["file_key"]), name=content.get("file_name", ""))]
    if kind == "post":  # What a picture with words, or a list, is sent as.
        lines = content["content"]
        words = [content.get("title"), *("".join(piece.get("text", "") for piece in line) for line in lines)]
        keys = (piece["image_key"] for line in lines for piece in line if piece["tag"] == "img")
        return "\n".join(filter(None, words)), [Media(kind="image", reference=resource(key)) for key in keys]
    return content["text"] if kind == "text" else "", []
