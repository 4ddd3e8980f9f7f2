"""Which models to ask: those saved in the console, or else the environment's. The two are never mixed."""

from typing import Self

from pydantic import BaseModel, SecretStr
from sqlalchemy import Connection

from ....settings import Settings
from ...core.shared_settings import read_shared, write_shared

_NAME = "model"


class ModelChoice(BaseModel, frozen=True):
    """The settings of these names."""

    provider: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    """In a saved choice, None is the environment's key if the address is the environment's too, and "" is no key."""
    model: str | None = None
    router_model: str | None = None
    vision_model: str | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(**{name: getattr(settings, name) for name in cls.model_fields})

    def has_address_of(self, other: "ModelChoice") -> bool:
        """Without a URL the provider decides where requests go."""
        if self.base_url and other.base_url:
            return self.base_url.rstrip("/") == other.base_url.rstrip("/")
        return not (self.base_url or other.base_url) and (self.provider or "openai") == (other.provider or "openai")

    def keeping_key_of(self, earlier: "ModelChoice | None") -> Self:
        """A key follows an edit only while the address stays, so an edit cannot send it anywhere new."""
        keeps = self.api_key is None and earlier and self.has_address_of(earlier)
        return self.model_copy(update={"api_key": earlier.api_key}) if keeps and earlier else self

    def over(self, environment: Settings) -> Settings:
        choice = self.keeping_key_of(ModelChoice.of(environment))
        return environment.model_copy(update=dict(choice) | {"api_key": choice.api_key or None})


def saved_choice(connection: Connection) -> ModelChoice | None:
    saved = read_shared(connection, _NAME)
    return None if saved is None else ModelChoice(**saved)


def save_choice(connection: Connection, choice: ModelChoice | None) -> None:
    """None goes back to the environment."""
    key = None if choice is None or choice.api_key is None else choice.api_key.get_secret_value()
    write_shared(connection, _NAME, choice and dict(choice) | {"api_key": key})


def model_settings(connection: Connection, environment: Settings) -> Settings:
    """The settings that are in force now."""
    choice = saved_choice(connection)
    return choice.over(environment) if choice else environment
