"""WeChat's server API, which an Official Account and a mini-program call in the same way."""

from typing import Any

from .calling import AccessToken, Answer, Caller
from .channel import ChannelError, Refused

_STALE_TOKEN = (40001, 40014, 42001)
_BUSY = {-1: 0, 45009: 3600, 45011: 60}  # With the seconds to wait.


class WeChatApi:
    def __init__(self, url: str, app: str, secret: str, per_second: float) -> None:
        self._url, self.credentials = url.rstrip("/"), {"appid": app, "secret": secret}
        self._caller, self.token = Caller(per_second), AccessToken(self._new_token)

    def request(self, method: str, path: str, **options: Any) -> Answer:
        return self._caller.request(method, f"{self._url}/{path}", **options)

    def call(self, method: str, path: str, query: dict[str, str] | None = None, **options: Any) -> Answer:
        """A request with the access token."""

        def call(token: str) -> Answer:
            return self.request(method, path, params={"access_token": token, **(query or {})}, **options)

        return self.token.used(call, lambda answer: answer.json.get("errcode") in _STALE_TOKEN)

    def close(self) -> None:
        self._caller.close()

    def _new_token(self) -> tuple[str, float]:
        """The stable kind, since fetching an ordinary one voids the one that another process holds."""
        body = {"grant_type": "client_credential", **self.credentials}
        answer = self.request("POST", "cgi-bin/stable_token", json=body)
        if "access_token" not in answer.json:
            error = failure(answer)
            raise ChannelError(str(error), error.retry_after)
        return answer.json["access_token"], answer.json["expires_in"]


def failure(answer: Answer) -> ChannelError:
    if (code := answer.json.get("errcode")) is None:
        return answer.failure()
    detail = f"{code} {answer.json.get('errmsg', '')}"[:200]
    return ChannelError(detail, _BUSY.get(code, 0)) if code in (*_BUSY, *_STALE_TOKEN) else Refused(detail)
