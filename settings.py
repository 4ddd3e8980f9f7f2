"""Every setting, read from keywords, DAYKEEPER_* variables or a .env file, in that order.

Each field's docstring is its row in docs/reference/settings.md, and "See" names a page beside that one.
"""

import re
from ipaddress import ip_network
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import (
    AliasChoices,
    BaseModel,
    Field,
    HttpUrl,
    IPvAnyNetwork,
    JsonValue,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

OPEN_METEO = "https://api.open-meteo.com"


class SqlSource(BaseModel, frozen=True, extra="forbid", hide_input_in_errors=True):
    """An outside database that the conversation may query."""

    url: SecretStr
    description: str = ""
    users: list[str] = []
    """Who may use it besides administrators; "*" is everyone."""
    tables: list[str] = []
    """The only ones to show, if any are named."""

    @field_validator("url")
    @classmethod
    def _supported(cls, url: SecretStr) -> SecretStr:
        if not re.match(r"(mysql|mariadb|postgres|postgresql|sqlite)(\+\w+)?://", url.get_secret_value()):
            raise ValueError("give a mysql://, postgresql:// or sqlite:/// URL")
        return url


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DAYKEEPER_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
        hide_input_in_errors=True,  # A mistyped setting may be a secret.
    )

    home: Path = Field(default_factory=lambda: user_data_path("daykeeper", appauthor=False))
    """Holds the private database and the log. Default: the platform's data folder, such as
    `~/.local/share/daykeeper`.
    """
    database_url: SecretStr | None = None
    """A Postgres server. Default: a private cluster. See storage.md."""
    postgres_bin: Path | None = None
    """The bin folder for the private cluster. Default: found by itself."""
    pool_size: int = Field(default=10, ge=1)
    """Pooled connections for each process."""
    backups_kept: int = Field(default=7, ge=0)
    """How many daily backups of the private cluster to keep. 0 makes none. See backups.md."""

    model: str | None = None
    """The model's name. Default: the provider's. With neither this, a key nor a base URL, there is no model."""
    router_model: str | None = None
    """A cheaper model at the same endpoint, for splitting a message that spans several domains. Default:
    `DAYKEEPER_MODEL`.
    """
    vision_model: str | None = None
    """A model at the same endpoint that reads receipts and answers questions about pictures. Default: local OCR.
    See import-export.md.
    """
    api_key: SecretStr | None = Field(default=None, validation_alias=AliasChoices("OPENAI_API_KEY"))
    """The model provider's key. A local server needs none."""
    base_url: str | None = Field(default=None, validation_alias=AliasChoices("OPENAI_BASE_URL"))
    """Any OpenAI-compatible endpoint. Default: the provider's."""
    provider: str | None = None
    """Whose quirks to follow. Default: by the base URL. See providers.md."""
    model_timeout: float = Field(default=60, gt=0)
    """Seconds for one model call, with its retries."""
    model_retries: int = Field(default=2, ge=0)
    """Retries of a model call that may yet succeed."""
    model_output_limit: int | None = Field(default=None, ge=1)
    """The most tokens in one answer, thinking included. Default: the provider's. See providers.md#what-differs."""
    model_request_fields: dict[str, JsonValue] = {}
    """A JSON object that is added to each request. See providers.md#connecting-one."""
    local_reader: bool = True
    """With `false`, the model reads every message but a yes or no to a proposal. The reader only picks which
    subgraph is asked first.
    """

    embedding_model: str | None = None
    """Adds search by meaning: a hub name, a folder, or a model on a server. It comes before `daykeeper
    embeddings`. See memory.md#recall.
    """
    embedding_base_url: str | None = None
    """An OpenAI-compatible server for embeddings. Default: the chat model's."""
    embedding_api_key: SecretStr | None = None
    """That server's key. Default: the chat model's, on its server only."""
    embedding_threshold: float = Field(default=0.3, ge=0, le=1)
    """The least cosine similarity at which a text that shares no word with a question is found."""

    transcription_model: str | None = None
    """A speech-to-text model, such as `whisper-1`, for voice messages. See channels.md#voice-messages."""
    transcription_base_url: str | None = None
    """An OpenAI-compatible server for transcription. Default: the chat model's."""
    transcription_api_key: SecretStr | None = None
    """That server's key. Default: the chat model's, on its server only."""

    timezone: str | None = None
    """A new user's time zone. Default: the system's."""
    language: str | None = None
    """A new user's language, `en` or `zh`. Default: the locale's, or `en`."""
    currency: str | None = None
    """A new user's currency. Default: that of the time zone's country, else the locale's, else `USD`."""
    rates_url: str = "https://api.frankfurter.dev/v2"
    """A Frankfurter server, asked only when a user says to fetch exchange rates."""

    private_destinations: list[IPvAnyNetwork] = []
    """Private networks that any user's destinations may be in, as a JSON list. See reminders.md#destinations."""
    private_pages: list[IPvAnyNetwork] = []
    """Private networks whose pages and calendars any user may have read, as a JSON list. See web-tools.md#pages."""

    weather_url: str = OPEN_METEO
    """An Open-Meteo server, asked only when a user asks about the weather. See web-tools.md#weather."""
    geocoding_url: str | None = None
    """Where the names of places are looked up. Default: Open-Meteo's; with another weather server, that one."""
    searxng_url: str | None = None
    """A SearXNG server, for web search. See web-tools.md#search."""
    tavily_api_key: SecretStr | None = Field(
        default=None, validation_alias=AliasChoices("DAYKEEPER_TAVILY_API_KEY", "TAVILY_API_KEY")
    )
    """A Tavily key, for web search where there is no SearXNG."""
    tavily_url: str = "https://api.tavily.com"
    """Tavily's address."""
    sql_sources: dict[str, SqlSource] = {}
    """Outside databases, as a JSON object. See web-tools.md#outside-databases."""

    mcp_config: Path | None = None
    """A JSON file of MCP servers for every user. See mcp.md."""
    mcp_private_networks: list[IPvAnyNetwork] = []
    """Private networks that any user's own MCP servers may be in, as a JSON list."""

    telegram_token: SecretStr | None = None
    """A bot's token. It turns on Telegram. See channels.md#telegram."""
    telegram_webhook_url: str | None = None
    """This server's public address, ending in `/hooks/telegram`. Default: polling."""
    telegram_url: str = "https://api.telegram.org"
    """The Bot API's address."""

    feishu_app_id: str | None = None
    """A custom app's id. It turns on Feishu. See channels.md#feishu."""
    feishu_app_secret: SecretStr | None = None
    """That app's secret."""
    feishu_encrypt_key: SecretStr | None = None
    """With the app's encrypt key, events come by webhook. Default: the long connection."""
    feishu_url: str = "https://open.feishu.cn"
    """For Lark, `https://open.larksuite.com`."""

    onebot_url: str | None = None
    """A OneBot v11 program's HTTP API. It turns on QQ. See channels.md#qq."""
    onebot_token: SecretStr | None = None
    """That program's access token."""
    onebot_websocket_url: str | None = None
    """Its WebSocket, to take events from. Default: events by webhook."""
    onebot_secret: SecretStr | None = None
    """The secret that it signs webhook events with. Needed unless they come by WebSocket."""

    wechat_app_id: str | None = None
    """An Official Account's AppID. It turns on WeChat. See channels.md#wechat."""
    wechat_token: SecretStr | None = None
    """The token in its server configuration."""
    wechat_app_secret: SecretStr | None = None
    """Its AppSecret, for photos, voice and messages after the first five seconds."""
    wechat_aes_key: SecretStr | None = None
    """Its EncodingAESKey, for safe mode. Default: plain mode."""
    wechat_url: str = "https://api.weixin.qq.com"
    """The API's address, for the mini-program too."""

    mini_program_app_id: str | None = None
    """A WeChat mini-program's AppID. It turns on the mini-program. See mini-program.md."""
    mini_program_app_secret: SecretStr | None = None
    """Its AppSecret."""
    mini_program_template_id: str | None = None
    """The subscription message's template, for reminders."""
    mini_program_version: Literal["developer", "trial", "formal"] = "trial"
    """The version that a notification opens: `developer`, `trial` or `formal`."""

    public_url: str | None = None
    """The web app's address as browsers see it, such as `https://day.example.com`. Links and QR codes use it."""
    allowed_hosts: list[str] = []
    """More names that the web app answers to, as a JSON list."""
    trusted_proxies: list[IPvAnyNetwork] = [ip_network("127.0.0.0/8"), ip_network("::1")]
    """The networks whose `X-Forwarded-For` and `X-Forwarded-Proto` are believed, as a JSON list."""
    requests_per_minute: int = Field(default=1200, ge=1)
    """For each user, or stranger's address, in each server process."""
    tokens: dict[str, str] = Field(default_factory=dict, repr=False)
    """User ids and fixed tokens for them, for the HTTP API and a LangGraph server. See deployment.md."""

    @field_validator("home", "postgres_bin", "mcp_config")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("model_request_fields")
    @classmethod
    def _only_extra(cls, fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if own := sorted(fields.keys() & {"model", "messages", "input", "tools", "stream"}):
            raise ValueError(f"Daykeeper sets {', '.join(own)} itself")
        return fields

    @field_validator("public_url")
    @classmethod
    def _origin(cls, text: str | None) -> str | None:
        """Spelt as a browser spells it in an Origin header."""
        if text is None:
            return None
        url = HttpUrl(text)
        if url.path != "/" or url.query or url.fragment or url.username:
            raise ValueError("give an address with no path, such as https://day.example.com")
        return str(url).removesuffix("/")

    @field_validator("feishu_app_secret", "onebot_secret", "wechat_token", "mini_program_app_secret")
    @classmethod
    def _given_if_needed(cls, secret: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        """With an empty secret anybody could sign a message."""
        needs = {
            "feishu_app_secret": "feishu_app_id",
            "onebot_secret": "onebot_url",
            "wechat_token": "wechat_app_id",
            "mini_program_app_secret": "mini_program_app_id",
        }
        other = needs[info.field_name or ""]
        is_spared = other == "onebot_url" and info.data.get("onebot_websocket_url")
        if info.data.get(other) and not is_spared and not (secret and secret.get_secret_value().strip()):
            raise ValueError(f"it must be set when DAYKEEPER_{other.upper()} is")
        return secret

    @field_validator("wechat_aes_key")
    @classmethod
    def _whole_key(cls, key: SecretStr | None) -> SecretStr | None:
        if key and not re.fullmatch(r"[A-Za-z0-9+/]{43}", key.get_secret_value().strip()):
            raise ValueError("an EncodingAESKey has 43 letters and digits")
        return key

    @property
    def has_model(self) -> bool:
        return any((self.model, self.api_key, self.base_url))


def faults_in(error: ValidationError | SettingsError) -> str:
    """What is wrong, by each variable's name and without its value, which may be a secret."""
    if isinstance(error, ValidationError):
        faults = [(str(each["loc"][0]), each["msg"]) for each in error.errors()]
    else:  # It names its setting only in its text.
        faults = [(name, "it must be JSON") for name in re.findall(r'field "(\w+)"', str(error))]
    named = ((name if name.isupper() else f"DAYKEEPER_{name.upper()}", fault) for name, fault in faults)
    return " ".join(f"{variable} is wrong: {fault}." for variable, fault in named) or str(error)
