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
from typing import Any
from xml.etree import ElementTree

from ...settings import Settings
from .calling import AccessToken, Answer, Caller
from .channel import (
    Button,
    CannotPush,
    Channel,
    ChannelError,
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

_CLOCK_SLACK = 300
_BLOCK = 32
_STALE_TOKEN = (40001, 40014, 42001)
_NOT_PERMITTED = 48001
_WINDOW_CLOSED = (45015, 45047)
_BUSY = {-1: 0, 45009: 3600, 45011: 60}  # With the seconds to wait.
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class WeChat(Channel):
    name = "wechat"
    replies_in_response = True
    longest = 1900  # Of 2,048, which leaves room to say that there is more.
    pause = 0.2
    has_webhook = True

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._url, self._app = settings.wechat_url.rstrip("/"), settings.wechat_app_id or ""
        self._secret, self._signing = revealed(settings.wechat_app_secret), revealed(settings.wechat_token)
        self._key = b64decode(f"{revealed(settings.wechat_aes_key)}=") if settings.wechat_aes_key else None
        self.can_push = bool(self._secret)
        self._caller, self._token = Caller(per_second=20), AccessToken(self._new_token)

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
        answer = self._call("POST", "message/custom/send", content=body.encode())
        code = answer.json.get("errcode")
        self.can_push = code != _NOT_PERMITTED
        if code != 0:
            error = _failure(answer)
            raise CannotPush(str(error)) if code in (_NOT_PERMITTED, *_WINDOW_CLOSED) else error

    def download(self, media: Media) -> bytes:
        if not self._secret:
            raise Refused("DAYKEEPER_WECHAT_APP_SECRET")
        answer = self._call("GET", "media/get", {"media_id": media.reference})
        if answer.status != 200 or "errcode" in answer.json:
            raise _failure(answer)
        return answer.body

    def check(self) -> str:
        if self._secret:
            self._token.current()
        return self._app

    def close(self) -> None:
        self._caller.close()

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

    def _call(self, method: str, path: str, query: dict[str, str] | None = None, **options: Any) -> Answer:
        def call(token: str) -> Answer:
            parameters = {"access_token": token, **(query or {})}
            return self._caller.request(method, f"{self._url}/cgi-bin/{path}", params=parameters, **options)

        return self._token.used(call, lambda answer: answer.json.get("errcode") in _STALE_TOKEN)

    def _new_token(self) -> tuple[str, float]:
        """The stable kind, since fetching an ordinary one voids the one that another process holds."""
        credentials = {"grant_type": "client_credential", "appid": self._app, "secret": self._secret}
        answer = self._caller.request("POST", f"{self._url}/cgi-bin/stable_token", json=credentials)
        if "access_token" not in answer.json:
            error = _failure(answer)
            raise ChannelError(str(error), error.retry_after)
        return answer.json["access_token"], answer.json["expires_in"]


def _failure(answer: Answer) -> ChannelError:
    if (code := answer.json.get("errcode")) is None:
        return answer.failure()
    detail = f"{code} {answer.json.get('errmsg', '')}"[:200]
    return ChannelError(detail, _BUSY.get(code, 0)) if code in (*_BUSY, *_STALE_TOKEN) else Refused(detail)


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
