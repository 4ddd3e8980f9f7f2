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
    title: str
    title_zh: str | None = None
    aliases: Sequence[str] = ()
    hosts: Sequence[str] = ()
    models: Sequence[str] = ()
    """Names that choose this row at an unknown host, which is then taken for a proxy."""
    port: int | None = None
    base_url: str | None = None
    international_url: str | None = None
    """Where accounts made outside mainland China are served."""
    path: str = ""
    """Added to an address that has none."""
    default_model: str | None = None
    needs_key: bool = False
    limit_parameter: str = "max_tokens"
    token_limit: int | None = None
    """Without one the server's own applies. A limit above what a model or its context allows is refused."""
    always_stream: bool = False
    needs_reasoning: bool = False
    responses_models: Sequence[str] = ()
    """Those that can call tools only through the Responses API."""

    @property
    def asks_address(self) -> bool:
        """Whether setting it up takes an address as well as a key."""
        return not (self.needs_key and self.base_url) or bool(self.international_url)

    def title_in(self, language: str) -> str:
        return (language == "zh" and self.title_zh) or self.title

    def address(self, base_url: str | None) -> str | None:
        """Where requests go."""
        if base_url and self.path and not urlsplit(base_url).path.strip("/"):
            return base_url.rstrip("/") + self.path
        return base_url or self.base_url

    def uses_responses(self, model: str) -> bool:
        return _matches(model, self.responses_models)


_TABLE = tomllib.loads(Path(__file__).with_name("providers.toml").read_text("utf-8"))
PROVIDERS = {name: Provider(name, **row) for name, row in _TABLE.items()}


def choose_provider(name: str | None, base_url: str | None, model: str = "") -> Provider:
    """The one named, else that of the URL's host, the model or the port. Raises ValueError for a bad name or URL."""
    host, port = _address(base_url) if base_url else ("", None)
    if name:
        for provider in PROVIDERS.values():
            if name.strip().lower() in (provider.name, *provider.aliases):
                return provider
        raise ValueError(f"DAYKEEPER_PROVIDER must be one of {', '.join(PROVIDERS)}")
    if not base_url:
        return PROVIDERS["openai"]
    by_host = [row for row in PROVIDERS.values() if _matches(host, row.hosts)]
    by_model = [row for row in PROVIDERS.values() if _matches(model, row.models)]
    by_port = [row for row in PROVIDERS.values() if port and port == row.port]
    return (by_host or by_model or by_port or [PROVIDERS["generic"]])[0]


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in patterns)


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
