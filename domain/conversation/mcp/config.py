"""The `mcpServers` form that MCP clients share."""

import json
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import Annotated, Any, Self
from urllib.parse import unquote, urlsplit

from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from ...core.refusals import Refusal
from ...core.text import Storable, made_storable

MAX_CONFIG = 50_000
MAX_TIMEOUT = 120
SHORTEST_SECRET = 8

Text = Annotated[Storable, Field(max_length=4096)]
Short = Annotated[Storable, Field(min_length=1, max_length=128)]
Header = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,100}$")]
HeaderValue = Annotated[str, Field(pattern=r"^[ -~]*$", max_length=8192)]

_NAME = re.compile(r"\w[\w .-]{0,59}")
_TRANSPORTS = ("stdio", "http", "streamablehttp")
_SECRET_NAME = re.compile("key|token|secret|pass|auth|cookie|credential", re.IGNORECASE)


class ServerConfig(BaseModel, frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True):
    """Keys that only other clients know are ignored."""

    command: Text = ""
    args: list[Text] = Field(default=[], max_length=100, repr=False)
    env: dict[Annotated[Short, Field(pattern="^[^=]+$")], Text] = Field(default={}, repr=False)
    cwd: Text | None = None
    url: Text = Field(default="", validation_alias=AliasChoices("url", "serverUrl", "baseUrl", "httpUrl"), repr=False)
    headers: dict[Header, HeaderValue] = Field(default={}, repr=False)
    description: Annotated[Storable, Field(max_length=300)] = ""
    aliases: list[Annotated[Storable, Field(min_length=2, max_length=40)]] = Field(default=[], max_length=10)
    allowed_tools: list[Short] | None = Field(
        default=None, max_length=200, validation_alias=AliasChoices("allowedTools", "allowed_tools", "includeTools")
    )
    read_only_tools: list[Short] = Field(
        default=[], max_length=200, validation_alias=AliasChoices("readOnlyTools", "read_only_tools")
    )
    """For a server that does not mark them itself."""
    timeout: float = Field(default=30, gt=0, allow_inf_nan=False)
    disabled: bool = False

    @model_validator(mode="after")
    def _names_one_server(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise Refusal("mcp.config.url_or_command")
        if self.url and not _is_web_address(self.url):
            raise Refusal("mcp.config.bad_url")
        return self

    @property
    def seconds(self) -> float:
        """Some clients write the timeout in milliseconds."""
        return min(self.timeout / 1000 if self.timeout >= 1000 else self.timeout, MAX_TIMEOUT)

    @property
    def place(self) -> str:
        """The host or the program: all that can be shown, since any other part may be a secret."""
        return urlsplit(self.url).netloc.rpartition("@")[2] if self.url else PurePath(self.command.split()[0]).name

    def allows(self, tool: str) -> bool:
        return self.allowed_tools is None or any(fnmatchcase(tool, each) for each in self.allowed_tools)

    def vouches_for(self, tool: str) -> bool:
        return any(fnmatchcase(tool, each) for each in self.read_only_tools)

    def secrets(self) -> list[str]:
        """Whatever in it could be one, longest first. A plain word, such as "production", counts only by its name."""
        found = {
            form
            for name, value in self._values()
            if len(value) >= SHORTEST_SECRET and (_SECRET_NAME.search(name) or re.search(r"\d", value))
            for form in (value, unquote(value))
        }
        return sorted(found, key=len, reverse=True)

    def _values(self) -> Iterator[tuple[str, str]]:
        url = urlsplit(self.url)
        yield "password", url.password or ""
        yield from (("", each) for each in (url.username or "", *url.path.split("/")))
        yield from ((name, value) for name, _, value in (each.partition("=") for each in url.query.split("&")))
        yield from self.env.items()
        yield from ((name, value.rpartition(" ")[2]) for name, value in self.headers.items())
        for before, argument in zip(["", *self.args], self.args, strict=False):
            yield before + argument.rpartition("=")[0], re.split("[= ]", argument)[-1]


def entries_in(text: str) -> dict[str, Any]:
    """Each server's entry, by name. The outer `mcpServers` may be left out."""
    if len(text) > MAX_CONFIG:
        raise Refusal("mcp.config.too_large", limit=MAX_CONFIG)
    try:
        whole = json.loads(text.lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        raise Refusal("mcp.config.not_json", line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise Refusal("mcp.config.shape") from None
    entries = whole.get("mcpServers", whole.get("servers", whole)) if isinstance(whole, dict) else None
    if not isinstance(entries, dict) or not all(isinstance(each, dict) for each in entries.values()):
        raise Refusal("mcp.config.shape")
    return entries


def checked(name: str, entry: dict[str, Any]) -> ServerConfig:
    if not _NAME.fullmatch(name) or name != name.strip():
        raise Refusal("mcp.config.bad_name", name=made_storable(name[:60]))
    transport = entry.get("type") or entry.get("transport") or "http"
    if re.sub("[-_]", "", str(transport)).lower() not in _TRANSPORTS:
        raise Refusal("mcp.config.transport", name=name)
    try:
        return ServerConfig.model_validate(entry)
    except ValidationError as error:
        raise Refusal("mcp.config.bad_field", name=name, field=error.errors()[0]["loc"][0]) from None
    except Refusal as refusal:
        raise Refusal(refusal.key, name=name) from None


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    except ValueError:
        return False
