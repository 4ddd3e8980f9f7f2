"""Telegram's Bot API, by long polling or by webhook."""

import hmac
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from threading import Event
from typing import Any

from ...settings import Settings
from .calling import SECONDS, Caller
from .channel import (
    MALFORMED,
    Button,
    Channel,
    ChannelError,
    Hook,
    Incoming,
    Media,
    Opened,
    Take,
    TooLarge,
    revealed,
    verify,
)

logger = logging.getLogger(__name__)

_POLL_SECONDS = 25
_UPDATES = ["message", "edited_message", "callback_query"]


class Telegram(Channel):
    name = "telegram"
    has_buttons = True
    longest, encoding = 4096 * 2, "utf-16-le"
    pause = 1.0

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._url, self._token = settings.telegram_url.rstrip("/"), revealed(settings.telegram_token)
        self._webhook = settings.telegram_webhook_url
        self.has_webhook = bool(self._webhook)
        # From the token, so that every process knows it and nobody has to choose one.
        self._secret = hmac.new(self._token.encode(), b"webhook", "sha256").hexdigest()
        self._caller = Caller(per_second=25)

    def register_webhook(self) -> None:
        self._call("setWebhook", url=self._webhook, secret_token=self._secret, allowed_updates=_UPDATES)

    def open(self, hook: Hook) -> Opened:
        verify(hook.headers.get("x-telegram-bot-api-secret-token"), self._secret)
        update = json.loads(hook.body)
        press = update.get("callback_query")
        answer = {"method": "answerCallbackQuery", "callback_query_id": press["id"]} if press else {}
        return Opened(_read(update), json.dumps(answer))

    def listen(self, take: Take, stopping: Event) -> None:
        """Asking from a later offset is what acknowledges an update."""
        self._call("deleteWebhook")
        offset = 0
        while not stopping.is_set():
            for update in self._call("getUpdates", offset=offset, timeout=_POLL_SECONDS, allowed_updates=_UPDATES):
                if stopping.is_set():
                    return
                try:
                    message = _read(update)
                except MALFORMED:
                    logger.warning("Telegram update %s could not be read", update["update_id"])
                    message = None
                if message:
                    take(message)
                if message and message.button:
                    with suppress(ChannelError):  # It only stops the button's spinner.
                        self._call("answerCallbackQuery", callback_query_id=update["callback_query"]["id"])
                offset = update["update_id"] + 1

    def post(self, to: str, text: str, buttons: Sequence[Button], key: str) -> None:
        """With no parse mode nothing is markup, and with no preview Telegram fetches no link that a model wrote."""
        keys = [{"text": each.label, "callback_data": each.data} for each in buttons]
        # A row's keys share its width equally, and Telegram cuts a label that does not fit.
        abreast = max(1, min(3, 30 // max([1, *(len(each.label) for each in buttons)])))
        rows = [keys[at : at + abreast] for at in range(0, len(keys), abreast)]
        markup = {"reply_markup": {"inline_keyboard": rows}} if keys else {}
        self._call("sendMessage", chat_id=int(to), text=text, link_preview_options={"is_disabled": True}, **markup)

    def download(self, media: Media) -> bytes:
        if not (path := self._call("getFile", file_id=media.reference).get("file_path")):
            raise TooLarge("no file path")
        return self._caller.file(f"{self._url}/file/bot{self._token}/{path}")

    def check(self) -> str:
        if self.has_webhook:
            webhook = self._call("getWebhookInfo")
            if webhook.get("pending_update_count") and (error := webhook.get("last_error_message")):
                raise ChannelError(f"webhook: {error}")
        return f"@{self._call('getMe')['username']}"

    def close(self) -> None:
        self._caller.close()

    def _call(self, method: str, **parameters: Any) -> Any:
        url, patience = f"{self._url}/bot{self._token}/{method}", SECONDS + parameters.get("timeout", 0)
        answer = self._caller.request("POST", url, json=parameters, timeout=patience)
        if answer.json.get("ok"):
            return answer.json["result"]
        error = answer.failure(answer.json.get("description", ""))
        error.retry_after = answer.json.get("parameters", {}).get("retry_after", error.retry_after)
        raise error


def _read(update: dict[str, Any]) -> Incoming | None:
    press, edited = update.get("callback_query"), update.get("edited_message")
    message = press.get("message") if press else edited or update.get("message")
    if not message or message["chat"]["type"] != "private":
        return None
    person = (press or message)["from"]
    name = f"@{person['username']}" if person.get("username") else person.get("first_name", "")
    sender: dict[str, Any] = {"sender": str(person["id"]), "name": name}
    if press:
        return Incoming(id=f"press/{press['id']}", button=press.get("data", ""), **sender)
    if edited:  # A live location, too, arrives as edit after edit.
        return Incoming(id=f"edit/{update['update_id']}", edited=True, **sender) if "text" in edited else None
    text = message.get("text") or message.get("caption", "")
    key = f"{message['date']}/{message['message_id']}"
    return Incoming(id=key, text=text, media=_media(message), sent_at=message["date"], **sender)


def _media(message: dict[str, Any]) -> list[Media]:
    largest = max(message.get("photo", []), key=lambda size: size["width"], default=None)
    files = {"image": largest, "file": message.get("document"), "audio": message.get("voice") or message.get("audio")}
    return [
        Media.model_validate(
            {"kind": kind, "reference": f["file_id"], "name": f.get("file_name", ""), "size": f.get("file_size", 0)}
        )
        for kind, f in files.items()
        if f
    ]
