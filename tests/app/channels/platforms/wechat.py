import os
import re
import time
from base64 import b64decode, b64encode
from collections import Counter
from hashlib import sha1
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import httpx

from daykeeper.tests.app.channels.platforms.platform import Platform, Shown, aes, padded

APP, SECRET, TOKEN, AES_KEY = (
    "wx1234567890",
    "wechat-secret",
    "wechat-token",
    "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFG",
)
KEY = b64decode(f"{AES_KEY}=")


def signature(*parts):
    return sha1("".join(sorted(parts)).encode()).hexdigest()


class WeChat(Platform):
    name = "wechat"
    takes_files = False
    voice_format = "amr"
    seconds = 5
    verified = True
    """Only a verified account may send customer-service messages."""

    def __init__(self, safe):
        super().__init__(webhook=True)
        self.safe, self.token, self.allowance, self.timeouts = safe, "access-1", Counter(), 0
        self.settings = {"wechat_app_id": APP, "wechat_token": TOKEN, "wechat_app_secret": SECRET}
        self.settings |= {"wechat_url": self.url, "wechat_aes_key": AES_KEY if safe else None}

    def text(self, who, text):
        return self.message(who, "text", Content=text)

    def sticker(self, who):
        return self.message(who, "location", Label="Somewhere")

    def media(self, who, kind, content, name=""):
        return self.message(who, kind.replace("audio", "voice"), MediaId=self.keep_file(content))

    def message(self, who, kind, **fields):
        parties = {"ToUserName": "gh_day", "FromUserName": who, "CreateTime": str(int(time.time()))}
        return parties | {"MsgType": kind, "MsgId": str(next(self.ids)), **fields}

    def deliver(self, event, forged=False, age=0, shown=True):
        """Three tries of five seconds each. A redelivered message's reply is shown once."""
        stamp, token, who = str(int(time.time() - age)), "guess" if forged else TOKEN, event["FromUserName"]
        query = {"timestamp": stamp, "nonce": "nonce", "signature": signature(token, stamp, "nonce"), "openid": who}
        body = "<xml>" + "".join(f"<{name}>{escape(value)}</{name}>" for name, value in event.items()) + "</xml>"
        if self.safe:
            plain = os.urandom(16) + len(body.encode()).to_bytes(4) + body.encode() + APP.encode()
            secret = b64encode(aes(KEY, KEY[:16]).encryptor().update(padded(plain, 32))).decode()
            query |= {"encrypt_type": "aes", "msg_signature": signature(token, stamp, "nonce", secret)}
            body = f"<xml><ToUserName>gh_day</ToUserName><Encrypt><![CDATA[{secret}]]></Encrypt></xml>"
        self.allowance[who] = 5
        for _ in range(3):
            try:
                response = self.hook(body.encode(), params=query, timeout=self.seconds)
            except httpx.TimeoutException:
                self.timeouts += 1
                continue
            if response.status_code == 200 and response.text != "success":
                response.carried = self._read_reply(response.text, who)
                if shown and not event.get("_seen"):
                    self._show(who, response.carried)
                    event["_seen"] = "yes"
            return response
        raise AssertionError("The person is told that the account is out of service.")

    def answer(self, request):
        if request.path == "/cgi-bin/stable_token":
            if request.json != {"grant_type": "client_credential", "appid": APP, "secret": SECRET}:
                return _error(40125, "invalid appsecret")
            return 200, {"access_token": self.token, "expires_in": 7200}
        if request.query["access_token"] != self.token:
            return _error(42001, "access_token expired")
        if request.path == "/cgi-bin/media/get":
            file = self.files.get(request.query["media_id"])
            return (200, file) if file else _error(40007, "invalid media_id")
        assert request.path == "/cgi-bin/message/custom/send"
        assert b"\\u" not in request.body
        who = request.json["touser"]
        if not self.verified:
            return _error(48001, "api unauthorized")
        if not self.allowance[who]:
            return _error(45047, "out of response count limit")
        self.allowance[who] -= 1
        self._show(who, request.json["text"]["content"])
        return _error(0, "ok")

    def _read_reply(self, xml, who):
        fields = {each.tag: each.text for each in ElementTree.fromstring(xml)}
        if self.safe:
            assert fields["MsgSignature"] == signature(TOKEN, fields["TimeStamp"], fields["Nonce"], fields["Encrypt"])
            plain = aes(KEY, KEY[:16]).decryptor().update(b64decode(fields["Encrypt"]))
            end = 20 + int.from_bytes(plain[16:20])
            assert plain == padded(plain[:end] + APP.encode(), 32)
            fields = {each.tag: each.text for each in ElementTree.fromstring(plain[20:end])}
        assert (fields["ToUserName"], fields["FromUserName"], fields["MsgType"]) == (who, "gh_day", "text")
        return fields["Content"]

    def _show(self, who, text):
        assert len(text.encode()) <= 2048
        self.shown[who].append(Shown(re.sub(r"<a\b.*?</a>", "(link)", text)))


def _error(code, words):
    return 200, {"errcode": code, "errmsg": words}
