import json
import threading
import time

from daykeeper.tests.app.channels.platforms.platform import Platform, Shown
from daykeeper.tests.app.platform.dev_server import eventually

TOKEN = "12345:telegram-secret"


class Telegram(Platform):
    name = "telegram"
    has_buttons = True

    def __init__(self, webhook):
        super().__init__(webhook)
        self.settings = {"telegram_token": TOKEN, "telegram_url": self.url}
        if webhook:
            self.settings["telegram_webhook_url"] = f"{self.url}/stands-for-the-public-address"
        self.secret, self.unconfirmed, self.answered, self.polls = None, [], [], 0
        self._change, self._updates = threading.Condition(), iter(range(500, 10**9))

    def text(self, who, text):
        return self._message(who, text=text)

    def in_group(self, who, text):
        return self._message(who, text=text, chat={"id": -100, "type": "supergroup"})

    def sticker(self, who):
        return self._message(who, sticker={"file_id": "sticker"})

    def media(self, who, kind, content, name=""):
        file = {"file_id": self.keep_file(content), "file_size": len(content)}
        thumbnail = {"file_id": self.keep_file(b"too small to read"), "width": 90}
        shapes = {"image": {"photo": [thumbnail, file | {"width": 1280}]}, "audio": {"voice": file}}
        return self._message(who, **shapes.get(kind, {"document": file | {"file_name": name}}))

    def press(self, who, data):
        under = self._message(who)["message"]
        press = {"id": str(next(self.ids)), "from": under["from"], "message": under | {"from": {"id": 12345}}}
        return {"callback_query": press | {"data": data}}

    def deliver(self, event, forged=False):
        if not self.webhook:
            with self._change:
                self.unconfirmed.append({"update_id": next(self._updates)} | event)
                self._change.notify_all()
            return None
        headers = {"X-Telegram-Bot-Api-Secret-Token": "guess" if forged else eventually(lambda: self.secret)}
        response = self.hook(json.dumps({"update_id": next(self._updates)} | event), headers=headers)
        if response.json().get("method") == "answerCallbackQuery":
            self.answered.append(response.json()["callback_query_id"])
        return response

    def answer(self, request):
        if request.path.startswith(f"/file/bot{TOKEN}/"):
            return 200, self.files[request.path.rpartition("/")[2]]
        if not request.path.startswith(f"/bot{TOKEN}/"):
            return _error(401, "Unauthorized")
        given = request.json
        match request.path.rpartition("/")[2]:
            case "getMe":
                return _ok({"id": 12345, "is_bot": True, "first_name": "Day", "username": "day_bot"})
            case "getWebhookInfo":
                return _ok({"pending_update_count": 0})
            case "setWebhook" | "deleteWebhook":
                self.secret = given.get("secret_token")
            case "answerCallbackQuery":
                self.answered.append(given["callback_query_id"])
            case "getFile":
                return _ok({"file_path": f"documents/{given['file_id']}"})
            case "getUpdates":
                return self._poll(given)
            case "sendMessage":
                return self._send(given)
        return _ok(True)

    def _poll(self, given):
        with self._change:
            self.polls = mine = self.polls + 1
            self.unconfirmed = [each for each in self.unconfirmed if each["update_id"] >= given["offset"]]
            self._change.notify_all()
            self._change.wait_for(lambda: self.unconfirmed or self.polls != mine, given["timeout"])
            if self.polls != mine or self.secret:
                return _error(409, "Conflict: terminated by other getUpdates request")
            return _ok(self.unconfirmed[:100])

    def _send(self, given):
        keys = [key for row in given.get("reply_markup", {}).get("inline_keyboard", []) for key in row]
        if self.is_limited():
            return _error(429, "Too Many Requests: retry after 2", parameters={"retry_after": 2})
        if str(given["chat_id"]) in self.blocked:
            return _error(403, "Forbidden: bot was blocked by the user")
        if not 0 < len(given["text"].encode("utf-16-le")) <= 8192 or any(len(k["callback_data"]) > 64 for k in keys):
            return _error(400, "Bad Request")
        text = "(markup)" if "parse_mode" in given else given["text"]
        self.shown[str(given["chat_id"])].append(Shown(text, {key["text"]: key["callback_data"] for key in keys}))
        return _ok({"message_id": next(self.ids)})

    def _message(self, who, **fields):
        person, chat = {"id": int(who), "first_name": "Ann", "username": "ann"}, {"id": int(who), "type": "private"}
        return {
            "message": {"message_id": next(self.ids), "date": int(time.time()), "from": person, "chat": chat} | fields
        }


def _ok(result):
    return 200, {"ok": True, "result": result}


def _error(status, description, **more):
    return status, {"ok": False, "error_code": status, "description": description, **more}
