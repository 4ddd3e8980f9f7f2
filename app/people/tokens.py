"""Bearer tokens: those that users made and the database holds, and the fixed ones in DAYKEEPER_TOKENS."""

import re
from collections.abc import Mapping

from ...domain.core.text import checked_id
from ...domain.people.access.credentials import Credentials
from ...domain.people.access.secrets import digest

MIN_TOKEN = 24

_TOKEN = re.compile(rf"[!-~]{{{MIN_TOKEN},}}")
_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe(32))"'


class Misconfigured(RuntimeError):
    """The server must not start like this. The message says what to set."""


class FixedTokens:
    def __init__(self, tokens: Mapping[str, str]) -> None:
        # By digest, so that the time a look-up takes tells nothing about any token.
        self._users: dict[bytes, str] = {}
        for user, token in tokens.items():
            checked_id(user, "A user id in DAYKEEPER_TOKENS")
            if not _TOKEN.fullmatch(token):
                raise Misconfigured(
                    f"Each token in DAYKEEPER_TOKENS must be at least {MIN_TOKEN} ASCII characters with no space, and "
                    f"the one for {_shown(user)} is not. {_MAKE_ONE}"
                )
            if (first := self._users.setdefault(digest(token), user)) != user:
                raise Misconfigured(f"In DAYKEEPER_TOKENS, {first!r} and {user!r} share a token. {_MAKE_ONE}")

    def __bool__(self) -> bool:
        return bool(self._users)

    def user_of(self, token: str, stored: Credentials) -> str | None:
        """Whose token this is, of either kind."""
        if user := self._users.get(digest(token)):
            return user
        found = stored.use("token", token)
        return found and found.user_id


def bearer_in(headers: Mapping[str, str]) -> str | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def _shown(user: str) -> str:
    """Where ids and tokens were swapped, the id is a secret."""
    return repr(user[:8] + "…" if _TOKEN.fullmatch(user) else user)
