"""A WeChat mini-program. Its messages come through the HTTP API, so WeChat is needed only to sign in and to remind."""

import json
import re
import unicodedata
from datetime import datetime

from ...settings import Settings
from .channel import CannotPush, Refused, revealed
from .wechat_api import WeChatApi, failure

_PAGE = "pages/today/today"
_NO_GRANT = 43101
_BAD_LOGIN = (40029, 40163, 40226)  # The code is wrong, or used, or WeChat has barred the person.
_THING = 20
"""The most characters in a template's field of the kind `thing`."""


class MiniProgram:
    name = "mini_program"
    has_webhook = False

    def __init__(self, settings: Settings) -> None:
        self.template, self._version = settings.mini_program_template_id, settings.mini_program_version
        self._app, secret = settings.mini_program_app_id or "", revealed(settings.mini_program_app_secret)
        self._api = WeChatApi(settings.wechat_url, self._app, secret, per_second=100)
        self._fields: list[str] = []

    def identity(self, login_code: str) -> str | None:
        """The OpenID of whoever got this code from `wx.login`, or None if WeChat does not accept the code."""
        query = self._api.credentials | {"js_code": login_code, "grant_type": "authorization_code"}
        answer = self._api.request("GET", "sns/jscode2session", params=query)
        if not answer.json.get("openid") and answer.json.get("errcode") not in _BAD_LOGIN:
            raise failure(answer)
        return answer.json.get("openid")

    def notify(self, to: str, text: str, at: datetime, language: str) -> None:
        """One subscription message, which uses up one of the person's grants. Raises CannotPush if none is left."""
        fields = self._template_fields()
        things = [each for each in fields if each.startswith("thing")]
        values = dict.fromkeys(fields, f"{at.year}年{at.month}月{at.day}日 {at:%H:%M}")
        values.update(zip(things, _pieces(text, len(things)), strict=True))
        message = {
            "touser": to,
            "template_id": self.template,
            "page": _PAGE,
            "miniprogram_state": self._version,
            "lang": "zh_CN" if language == "zh" else "en_US",
            "data": {name: {"value": value} for name, value in values.items()},
        }
        body = json.dumps(message, ensure_ascii=False).encode()
        answer = self._api.call("POST", "cgi-bin/message/subscribe/send", content=body)
        if (code := answer.json.get("errcode")) != 0:
            raise CannotPush("no grant") if code == _NO_GRANT else failure(answer)

    def check(self) -> str:
        """Try the credentials and the template, and return the AppID."""
        self._api.token.current()
        if self.template:
            self._template_fields()
        return self._app

    def close(self) -> None:
        self._api.close()

    def _template_fields(self) -> list[str]:
        """Such as `thing2` and `time5`. Each template has names of its own, so WeChat is asked once."""
        if self._fields:
            return self._fields
        answer = self._api.call("GET", "wxaapi/newtmpl/gettemplate")
        if "data" not in answer.json:
            raise failure(answer)
        contents = {each["priTmplId"]: each["content"] for each in answer.json["data"]}
        if self.template not in contents:
            raise Refused("DAYKEEPER_MINI_PROGRAM_TEMPLATE_ID is not one of this mini-program's templates")
        fields = re.findall(r"\{\{(\w+)\.DATA\}\}", contents[self.template])
        if {each.rstrip("0123456789") for each in fields} - {"time", "date"} != {"thing"}:
            raise Refused(f"the template needs a thing, and besides only times and dates, but has {', '.join(fields)}")
        self._fields = fields
        return fields


def _pieces(text: str, count: int) -> list[str]:
    """The text, spread over `count` fields. None may be empty, or hold a line break or an uncommon symbol."""
    common = (" " if unicodedata.category(each) in ("Cc", "Cf", "So", "Sk") else each for each in text)
    text = " ".join("".join(common).replace("\ufe0f", "").split())
    if len(text) > count * _THING:
        text = text[: count * _THING - 1] + "…"
    return [text[n * _THING : (n + 1) * _THING] or "Daykeeper" for n in range(count)]
