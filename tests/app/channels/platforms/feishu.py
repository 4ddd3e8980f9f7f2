import json
import os
import re
import time
from base64 import b64encode
from hashlib import sha256

from daykeeper.adapters.channels.feishu_frames import Frame
from daykeeper.tests.app.channels.platforms.platform import Platform, Shown, Sockets, aes, padded

APP, SECRET, KEY = "cli_day", "feishu-secret", "encrypt-key"


class Feishu(Platform):
    name = "feishu"
    has_buttons = True

    def __init__(self, webhook):
        super().__init__(webhook)
        self.settings = {"feishu_app_id": APP, "feishu_app_secret": SECRET, "feishu_url": self.url}
        if webhook:
            self.settings["feishu_encrypt_key"] = KEY
        self.token, self.pings, self.acknowledged, self._uuids = "t-1", 0, [], set()
        self.sockets = Sockets(lambda request: "ticket=good" in request.path and not self.down, self._heard)

    def __exit__(self, *_):
        self.sockets.close()
        super().__exit__()

    def text(self, who, text):
        return self.message(who, "text", {"text": text})

    def in_group(self, who, text):
        return self.message(who, "text", {"text": text}, chat_type="group")

    def sticker(self, who):
        return self.message(who, "sticker", {"file_key": "sticker"})

    def media(self, who, kind, content, name=""):
        named = {"file_name": name} if kind == "file" else {}
        return self.message(
            who, kind, {"image_key" if kind == "image" else "file_key": self.keep_file(content)} | named
        )

    def press(self, who, data):
        action = {"tag": "button", "value": {"data": data}}
        return self._event("card.action.trigger", {"operator": {"open_id": who}, "action": action})

    def message(self, who, kind, content, **fields):
        message = {"message_id": f"om_{next(self.ids)}", "create_time": str(int(time.time() * 1000))}
        message |= {"chat_type": "p2p", "message_type": kind, "content": json.dumps(content), **fields}
        sender = {"sender_id": {"open_id": who}, "sender_type": "user"}
        return self._event("im.message.receive_v1", {"sender": sender, "message": message})

    def deliver(self, event, forged=False, signed=True):
        plain = json.dumps(event).encode()
        if not self.webhook:  # In two pieces, the second first.
            about = {"type": "event", "message_id": str(next(self.ids)), "trace_id": "trace", "sum": "2"}
            for number, piece in ((1, plain[40:]), (0, plain[:40])):
                headers = [{"key": key, "value": value} for key, value in (about | {"seq": str(number)}).items()]
                frame = Frame(SeqID=1, LogID=1, service=7, method=1, headers=headers, payload=piece)
                self.sockets.send(frame.SerializeToString())
            return None
        iv, stamp = os.urandom(16), str(int(time.time()))
        secret = iv + aes(sha256(KEY.encode()).digest(), iv).encryptor().update(padded(plain, 16))
        body = json.dumps({"encrypt": b64encode(secret).decode()}).encode()
        signature = sha256(f"{stamp}nonce{'guess' if forged else KEY}".encode() + body).hexdigest()
        headers = {"X-Lark-Request-Timestamp": stamp, "X-Lark-Request-Nonce": "nonce", "X-Lark-Signature": signature}
        return self.hook(body, headers=headers if signed else {})

    def answer(self, request):
        path = request.path.removeprefix("/open-apis/")
        if path in ("/callback/ws/endpoint", "auth/v3/tenant_access_token/internal"):
            if list(request.json.values()) != [APP, SECRET]:
                return 200, {"code": 10014, "msg": "app secret invalid"}
            place = {"URL": f"{self.sockets.url}/ws/v2?device_id=1&service_id=7&ticket=good"}
            place["ClientConfig"] = {"PingInterval": 120}
            return 200, {"code": 0, "data": place, "tenant_access_token": self.token, "expire": 7200}
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return 400, {"code": 99991663, "msg": "Invalid access token for authorization."}
        if path == "bot/v3/info":
            return 200, {"code": 0, "bot": {"app_name": "Day"}}
        if found := re.fullmatch(r"im/v1/messages/om_\d+/resources/(\w+)", path):
            assert request.query["type"] in ("image", "file")
            return 200, self.files[found[1]]
        assert (path, request.query) == ("im/v1/messages", {"receive_id_type": "open_id"})
        return self._send(request)

    def _send(self, request):
        given = request.json
        if self.is_limited():
            return 429, {"code": 99991400, "msg": "request trigger frequency limit"}, {"x-ogw-ratelimit-reset": 2}
        if given["receive_id"] in self.blocked:
            return 400, {"code": 230013, "msg": "Bot has NO availability to this user."}
        if len(request.body) > 30 * 1024 or len(given.get("uuid", "")) > 50:
            return 400, {"code": 230025, "msg": "The length of the message content reaches its limit."}
        content = json.loads(given["content"])
        if given["msg_type"] == "post":
            shown = Shown("\n".join(piece["text"] for line in content["zh_cn"]["content"] for piece in line))
        else:
            words, row = content["elements"]
            assert words["text"]["tag"] == "plain_text"
            shown = Shown(words["text"]["content"], {b["text"]["content"]: b["value"]["data"] for b in row["actions"]})
        if "uuid" not in given or given["uuid"] not in self._uuids:
            self._uuids.add(given.get("uuid"))
            self.shown[given["receive_id"]].append(shown)
        return 200, {"code": 0, "data": {}}

    def _event(self, kind, event):
        return {"schema": "2.0", "header": {"event_id": f"e{next(self.ids)}", "event_type": kind}, "event": event}

    def _heard(self, socket, data):
        frame = Frame.FromString(data)
        if frame.method:
            self.acknowledged.append(json.loads(frame.payload)["code"])
        else:
            self.pings += 1
            frame.headers[0].value = "pong"
            socket.send(frame.SerializeToString())
