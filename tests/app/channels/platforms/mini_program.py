import re
from collections import Counter
from uuid import uuid4

from daykeeper.tests.support.loopback import Loopback

APP, SECRET, TEMPLATE = "wx0987654321", "mini-program-secret", "template-1"
RULES = {"thing": r"[^\n\U00010000-\U0010ffff]{1,20}", "time": r"\d{4}年\d\d?月\d\d?日 \d\d:\d\d"}


class MiniProgramPlatform(Loopback):
    """WeChat as a mini-program's server sees it. Paths under /phone stand for what happens inside the app."""

    fields = ("thing2", "time5", "thing7")

    def __init__(self):
        super().__init__()
        self.logins, self.grants, self.sent = {}, Counter(), []
        self.settings = {"wechat_url": self.url, "mini_program_template_id": TEMPLATE}
        self.settings |= {"mini_program_app_id": APP, "mini_program_app_secret": SECRET}

    def login(self, openid):
        self.logins[code := uuid4().hex] = openid
        return code

    def answer(self, request):
        return 200, self._phone(request) if request.path.startswith("/phone/") else self._server(request)

    def _phone(self, request):
        if request.path == "/phone/login":
            return {"code": self.login(request.json["openid"])}
        assert request.json["tmplIds"] == [TEMPLATE]
        self.grants[request.json["openid"]] += 1
        return {TEMPLATE: "accept"}

    def _server(self, request):
        if request.path in ("/sns/jscode2session", "/cgi-bin/stable_token"):
            given = request.query or request.json
            if (given["appid"], given["secret"]) != (APP, SECRET):
                return _error(40125, "invalid appsecret")
            if given["grant_type"] == "client_credential":
                return {"access_token": "access-1", "expires_in": 7200}
            openid = self.logins.pop(given["js_code"], None)
            return {"openid": openid, "session_key": "key"} if openid else _error(40029, "invalid code")
        assert request.query["access_token"] == "access-1"
        if request.path == "/wxaapi/newtmpl/gettemplate":
            content = "".join(f"名称:{{{{{name}.DATA}}}}\n" for name in self.fields)
            return _error(0, "ok") | {"data": [{"priTmplId": TEMPLATE, "content": content, "type": 2}]}
        assert (request.path, request.json["template_id"]) == ("/cgi-bin/message/subscribe/send", TEMPLATE)
        return self._send(request.json)

    def _send(self, message):
        values = [message["data"][name]["value"] for name in self.fields]
        if not all(re.fullmatch(RULES[name[:-1]], value) for name, value in zip(self.fields, values, strict=True)):
            return _error(47003, "argument invalid")
        if not self.grants[message["touser"]]:
            return _error(43101, "user refuse to accept the msg")
        self.grants[message["touser"]] -= 1
        self.sent.append((message["touser"], *values))
        return _error(0, "ok")


def _error(code, words):
    return {"errcode": code, "errmsg": words}
