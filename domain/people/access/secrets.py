"""The random secrets behind sessions, tokens, links and invitations. Only their digests are stored."""

from hashlib import sha256
from secrets import token_urlsafe


def new_secret() -> str:
    return token_urlsafe(32)


def digest(secret: str) -> bytes:
    """A fast hash is enough, since nobody can guess 256 random bits."""
    return sha256(secret.encode(errors="surrogatepass")).digest()
