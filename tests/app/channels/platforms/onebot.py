import hmac
import json
import time

from daykeeper.tests.app.channels.platforms.platform import Platform, Shown, Sockets

TOKEN, SECRET = "onebot-token", "onebot-secret"


class OneBot(Platform):
    """The standard, with the file segments that NapCat adds to it."""

    name = "qq"
    voice_format = "silk"
    online = True

    def __init__(self, webhook):
        super().__init__(webhook)
        self.sockets = Sockets(lambda request: request.headers.get("Authorization") == f"Bearer {TOKEN}")
        events = {"onebot_secret": SECRET} if webhook else {"onebot_websocket_url": self.sockets.url}
        self.settings = {"onebot_url": self.url, "onebot_token": TOKEN, **events}

    def __exit__(self, *_):
        self.sockets.close()
        super().__exit__()

    def text(self, who, text):
        return self.message(who, [{"type": "text", "data": {"text": text}}])

    def in_group(self, who, text):
        return self.text(who, text) | {"message_type": "group", "sub_type": "normal", "group_id": 100}

    def sticker(self, who):
        return self.message(who, "[CQ:face,id=178]")

    def media(self, who, kind, content, name=""):
        key = self.keep_file(content)
        data = {"file": name, "file_id": key} if kind == "file" else {"file": key, "url": f"{self.url}/files/{key}"}
        return self.message(who, [{"type": kind.replace("audio", "record"), "data": data}])

    def message(self, who, message):
        kind = {"post_type": "message", "message_type": "private", "sub_type": "friend"}
        about = {"time": int(time.time()), "self_id": 10001, "message_id": -next(self.ids), "user_id": int(who)}
        return kind | about | {"message": message, "sender": {"nickname": "Ann"}}

    def deliver(self, event, forged=False):
        body = json.dumps(event)
        if not self.webhook:
            return self.sockets.send(json.dumps({"post_type": "meta_event", "meta_event_type": "heartbeat"}), body)
        signature = hmac.new(b"guess" if forged else SECRET.encode(), body.encode(), "sha1").hexdigest()
        return self.hook(body, headers={"X-Signature": f"sha1={signature}", "Content-Type": "application/json"})

    def answer(self, request):
        if request.path.startswith("/files/"):
            assert "Authorization" not in request.headers
            return 200, self.files[request.path.removeprefix("/files/")]
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 403, b""
        given = request.json
        match request.path:
            case "/get_status":
                return _ok(online=self.online, good=self.online)
            case "/get_login_info":
                return _ok(user_id=10001, nickname="Day")
            case "/get_record":
                return _ok(file="/on/another/machine.mp3")
            case "/get_file":
                return _ok(file="/on/another/machine", url=f"{self.url}/files/{given['file']}")
            case "/send_private_msg" if self.is_limited():
                return 429, b"", {"Retry-After": 2}
            case "/send_private_msg" if self.online and str(given["user_id"]) not in self.blocked:
                pieces = (each["data"]["text"] if each["type"] == "text" else "(code)" for each in given["message"])
                self.shown[str(given["user_id"])].append(Shown("".join(pieces)))
                return _ok(message_id=next(self.ids))
        return 200, {"status": "failed", "retcode": 100, "data": None}


def _ok(**data):
    return 200, {"status": "ok", "retcode": 0, "data": data}
