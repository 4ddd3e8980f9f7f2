"""Passwords, hashed with Argon2id. A hash takes a tenth of a second, so make and check them outside transactions."""

import threading
from functools import cache
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from ...core.refusals import Refusal
from .secrets import new_secret

MIN_PASSWORD = 10
MAX_PASSWORD = 256
_MIN_DISTINCT = 4

_hasher = PasswordHasher()
_at_once = threading.Semaphore(2)  # Each takes 64 MB while it runs.


def hashed(password: str) -> str:
    """The hash of a new password, which must be fit to be one."""
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise Refusal("password.length", least=MIN_PASSWORD, most=MAX_PASSWORD)
    if len(set(password)) < _MIN_DISTINCT:
        raise Refusal("password.plain")
    with _at_once:
        return _hasher.hash(_bytes(password))


def matches(password: str, known: str | None) -> bool:
    """It takes as long with no hash to compare with, so that the time does not tell who has an account."""
    try:
        with _at_once:
            return _hasher.verify(known or _nobodys(), _bytes(password))
    except VerificationError:
        return False


@cache
def _nobodys() -> str:
    return _hasher.hash(new_secret())


def _bytes(password: str) -> bytes:
    """Keyboards differ in how they write an accent, and a Chinese one may type full-width letters."""
    return normalize("NFKC", password).encode(errors="surrogatepass")
