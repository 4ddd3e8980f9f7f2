"""The table of how OpenAI-compatible servers differ, and which row a user's settings name."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Provider:
    name: str
    aliases: Sequence[str] = ()
    hosts: Sequence[str] = ()
    port: int | None = None
    base_url: str | None = None
    default_model: str | None = None
    needs_key: bool = False
    limit_parameter: str = "max_tokens"
    token_limit: int = 2048
    always_stream: bool = False
    needs_reasoning: bool = False
    sources: Sequence[str] = ()


_TABLE = tomllib.loads(Path(__file__).with_name("providers.toml").read_text("utf-8"))
PROVIDERS = {name: Provider(name, **row) for name, row in _TABLE.items()}


def choose_provider(name: str | None, base_url: str | None) -> Provider:
    """The provider named, else the one at the URL's host or port. Raises ValueError for a bad name or URL."""
    host, port = _address(base_url) if base_url else ("", None)
    if name:
        for provider in PROVIDERS.values():
            if name.strip().lower() in (provider.name, *provider.aliases):
                return provider
        raise ValueError(f"DAYKEEPER_PROVIDER must be one of {', '.join(PROVIDERS)}")
    if not base_url:
        return PROVIDERS["openai"]
    by_host = [row for row in PROVIDERS.values() if any(fnmatchcase(host, pattern) for pattern in row.hosts)]
    by_port = [row for row in PROVIDERS.values() if port and port == row.port]
    return (by_host or by_port or [PROVIDERS["generic"]])[0]


def _address(base_url: str) -> tuple[str, int | None]:
    # The URL is left out of the message, as it may hold a password.
    problem = ValueError("OPENAI_BASE_URL must look like https://host/v1")
    try:
        url = urlsplit(base_url)
        port = url.port
    except ValueError:
        raise problem from None
    if url.scheme not in ("http", "https") or not url.hostname or not base_url.isprintable():
        raise problem
    return url.hostname, port
