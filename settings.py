"""Every setting, read from keywords, DAYKEEPER_* variables or a .env file, in that order."""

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
    database_url: SecretStr | None = None
    postgres_bin: Path | None = None
    pool_size: int = Field(default=10, ge=1)
    backups_kept: int = Field(default=7, ge=0)

    model: str | None = None
    router_model: str | None = None
    vision_model: str | None = None
    api_key: SecretStr | None = Field(default=None, validation_alias=AliasChoices("OPENAI_API_KEY"))
    base_url: str | None = Field(default=None, validation_alias=AliasChoices("OPENAI_BASE_URL"))
    provider: str | None = None
    model_timeout: float = Field(default=60, gt=0)
    model_retries: int = Field(default=2, ge=0)
    model_output_limit: int | None = Field(default=None, ge=1)
    model_request_fields: dict[str, JsonValue] = {}
    local_reader: bool = True

    embedding_model: str | None = None
    embedding_base_url: str | None = None
    embedding_api_key: SecretStr | None = None
    embedding_threshold: float = Field(default=0.3, ge=0, le=1)

    transcription_model: str | None = None
    transcription_base_url: str | None = None
    transcription_api_key: SecretStr | None = None

    timezone: str | None = None
    language: str | None = None
    currency: str | None = None
    rates_url: str = "https://api.frankfurter.dev/v2"

    private_destinations: list[IPvAnyNetwork] = []
    private_pages: list[IPvAnyNetwork] = []

    weather_url: str = OPEN_METEO
    geocoding_url: str | None = None
    searxng_url: str | None = None
    tavily_api_key: SecretStr | None = Field(
        default=None, validation_alias=AliasChoices("DAYKEEPER_TAVILY_API_KEY", "TAVILY_API_KEY")
    )
    tavily_url: str = "https://api.tavily.com"
    sql_sources: dict[str, SqlSource] = {}

    mcp_config: Path | None = None
    mcp_private_networks: list[IPvAnyNetwork] = []

    telegram_token: SecretStr | None = None
    telegram_webhook_url: str | None = None
    telegram_url: str = "https://api.telegram.org"

    feishu_app_id: str | None = None
    feishu_app_secret: SecretStr | None = None
    feishu_encrypt_key: SecretStr | None = None
    feishu_url: str = "https://open.feishu.cn"

    onebot_url: str | None = None
    onebot_token: SecretStr | None = None
    onebot_websocket_url: str | None = None
    onebot_secret: SecretStr | None = None

    wechat_app_id: str | None = None
    wechat_token: SecretStr | None = None
    wechat_app_secret: SecretStr | None = None
    wechat_aes_key: SecretStr | None = None
    wechat_url: str = "https://api.weixin.qq.com"

    mini_program_app_id: str | None = None
    mini_program_app_secret: SecretStr | None = None
    mini_program_template_id: str | None = None
    mini_program_version: Literal["developer", "trial", "formal"] = "trial"

    public_url: str | None = None
    allowed_hosts: list[str] = []
    trusted_proxies: list[IPvAnyNetwork] = [ip_network("127.0.0.0/8"), ip_network("::1")]
    requests_per_minute: int = Field(default=1200, ge=1)
    tokens: dict[str, str] = Field(default_factory=dict, repr=False)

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
