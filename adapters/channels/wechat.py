"""A WeChat Official Account, in plain mode or, given its AES key, in safe mode.

A reply rides in the webhook's response. Anything later is a customer-service message, which only a verified account
may send, and only five of them in the 48 hours after a person's message.
"""

import json
import os
import re
import time
from base64 import b64decode, b64encode
from collections.abc import Sequence
from functools import partial
from hashlib import sha1
from xml.etree import ElementTree

from ...settings import Settings
from .channel import (
    Button,
    CannotPush,
    Channel,
    Forged,
    Hook,
    Incoming,
    Media,
    Opened,
    Refused,
    revealed,
    verify,
)
from .ciphers import decrypt, encrypt
from .wechat_api import WeChatApi, failure

_CLOCK_SLACK = 300
_BLOCK = 32
_NOT_PERMITTED = 48001
_WINDOW_CLOSED = (45015, 45047)
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class WeChat(Channel):
    name = "wechat"
    replies_in_response = True
    longest = 1900  # Of 2,048, which leaves room to say that there is more.
    pause = 0.2
    has_webhook = True

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._app = settings.wechat_app_id or ""
        self._secret, self._signing = revealed(settings.wechat_app_secret), revealed(settings.wechat_token)
        self._key = b64decode(f"{revealed(settings.wechat_aes_key)}=") if settings.wechat_aes_key else None
        self.can_push = bool(self._secret)
        self._api = WeChatApi(settings.wechat_url, self._app, self._secret, per_second=20)

    def open(self, hook: Hook) -> Opened:
        stamp, nonce = hook.query.get("timestamp", ""), hook.query.get("nonce", "")
        verify(hook.query.get("signature"), self._signature(stamp, nonce))
        # That signature does not cover the body, so it must not stay good for long.
        if abs(time.time() - int(stamp)) > _CLOCK_SLACK:
            raise Forged
        if hook.method == "GET":
            return Opened(acknowledgement=hook.query["echostr"], media_type="text/plain")
        fields = _fields(hook.body)
        if self._key:
            verify(hook.query.get("msg_signature"), self._signature(stamp, nonce, fields.get("Encrypt", "")))
            plain = decrypt(self._key, self._key[:16], b64decode(fields["Encrypt"]), _BLOCK)
            end = 20 + int.from_bytes(plain[16:20])
            verify(plain[end:].decode(), self._app)
            fields = _fields(plain[20:end])
        return Opened(_read(fields), "success", "text/plain", partial(self._response, fields, nonce))

    def post(self, to: str, text: str, buttons: Sequence[Button], key: str) -> None:
        if not self._secret:
            raise CannotPush("no app secret")
        # WeChat shows \u escapes as they are.
        body = json.dumps({"touser": to, "msgtype": "text", "text": {"content": _inert(text)}}, ensure_ascii=False)
        answer = self._api.call("POST", "cgi-bin/message/custom/send", content=body.encode())
        code = answer.json.get("errcode")
        self.can_push = code != _NOT_PERMITTED
        if code != 0:
            error = failure(answer)
            raise CannotPush(str(error)) if code in (_NOT_PERMITTED, *_WINDOW_CLOSED) else error

    def download(self, media: Media) -> bytes:
        if not self._secret:
            raise Refused("DAYKEEPER_WECHAT_APP_SECRET")
        answer = self._api.call("GET", "cgi-bin/media/get", {"media_id": media.reference})
        if answer.status != 200 or "errcode" in answer.json:
            raise failure(answer)
        return answer.body

    def check(self) -> str:
        if self._secret:
            self._api.token.current()
        return self._app

    def close(self) -> None:
        self._api.close()

    def _signature(self, *parts: str) -> str:
        return sha1("".join(sorted([self._signing, *parts])).encode(errors="replace")).hexdigest()

    def _response(self, asked: dict[str, str], nonce: str, text: str) -> str:
        now, parties = int(time.time()), {"ToUserName": asked["FromUserName"], "FromUserName": asked["ToUserName"]}
        reply = _xml(**parties, CreateTime=now, MsgType="text", Content=_inert(text))
        if not self._key:
            return reply
        plain = os.urandom(16) + len(reply.encode()).to_bytes(4) + reply.encode() + self._app.encode()
        secret = b64encode(encrypt(self._key, self._key[:16], plain, _BLOCK)).decode()
        return _xml(Encrypt=secret, MsgSignature=self._signature(str(now), nonce, secret), TimeStamp=now, Nonce=nonce)


def _fields(body: bytes) -> dict[str, str]:
    """The root must come first, which leaves no place for a DTD and its entities."""
    if not re.match(rb"\s*(<\?xml[^<>]*\?>\s*)?<xml>", body):
        raise ValueError("not WeChat's XML")
    try:
        return {each.tag: each.text or "" for each in ElementTree.fromstring(_NOT_XML.sub("", body.decode()).strip())}
    except ElementTree.ParseError as error:
        raise ValueError("not XML") from error


def _xml(**fields: str | int) -> str:
    def value(given: str | int) -> str:
        return f"<![CDATA[{given.replace(']]>', ']]]]><![CDATA[>')}]]>" if isinstance(given, str) else str(given)

    return f"<xml>{''.join(f'<{name}>{value(given)}</{name}>' for name, given in fields.items())}</xml>"


def _inert(text: str) -> str:
    """WeChat makes a link of <a href=…>, and has no escape for it."""
    return re.sub(r"<(?=/?a\b)", "[", _NOT_XML.sub("", text), flags=re.IGNORECASE)


def _read(fields: dict[str, str]) -> Incoming | None:
    sender, kind = fields["FromUserName"], fields["MsgType"]
    if kind == "event":
        is_new = fields.get("Event") == "subscribe"
        return Incoming(id=f"subscribe/{fields['CreateTime']}", sender=sender, text="/start") if is_new else None
    media = []
    if kind in ("image", "voice"):
        media = [Media(kind="image" if kind == "image" else "audio", reference=fields["MediaId"])]
    text, sent_at = fields.get("Content", ""), int(fields["CreateTime"])
    return Incoming(id=fields["MsgId"], sender=sender, text=text, media=media, sent_at=sent_at)
