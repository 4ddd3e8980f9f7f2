"""The model settings. No response holds the key."""

from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field, StringConstraints
from sqlalchemy import Connection

from .....adapters.providers import PROVIDERS
from .....domain.people.models.choice import ModelChoice, save_choice, saved_choice
from .....settings import Settings
from ....evaluation.probe import Probed, probe_models
from ....model_setup import checked_choice, without_secrets
from ...dependencies import Admin, InPerson, Keeper
from ...rows import Body
from .acts import Acting

router = APIRouter(prefix="/model")

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Long = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]


class ModelFields(Body):
    provider: Name | None = Field(None, description="Default: the one that the address belongs to.")
    base_url: Long | None = Field(None, description="Default: the provider's.")
    model: Name | None = Field(None, description="Default: the provider's, if it has one.")
    router_model: Name | None = None
    vision_model: Name | None = None


class ModelForm(ModelFields):
    api_key: Long | None = Field(None, description='Null keeps the key, if the address stays the same. "" is no key.')


class KnownProvider(BaseModel, from_attributes=True):
    name: str
    title: str
    title_zh: str | None
    base_url: str | None
    international_url: str | None
    default_model: str | None
    needs_key: bool
    asks_address: bool


class ModelState(ModelFields):
    source: Literal["console", "environment", "none"] = Field(description="The console's rank above the environment's.")
    has_key: bool
    environment_has_model: bool
    providers: list[KnownProvider]


@router.get("")
def show_model(keeper: Keeper) -> ModelState:
    with keeper.database.transaction() as connection:
        return _state(connection, keeper.settings)


@router.put("")
def change_model(body: ModelForm, _: InPerson, acts: Acting) -> ModelState:
    """Every process uses these from its next model call on, in place of all the environment's."""
    with acts.doing("change_model", **body.model_dump(exclude={"api_key"}), new_key=bool(body.api_key)) as unit:
        save_choice(unit.connection, _choice(body, unit.connection))
        return _state(unit.connection, acts.keeper.settings)


@router.patch("")
def amend_model(body: ModelForm, _: InPerson, acts: Acting) -> ModelState:
    """The same, but what is left out stays as it is."""
    given = body.model_dump(exclude_unset=True)
    facts = {name: value for name, value in given.items() if name != "api_key"}
    with acts.doing("change_model", **facts, new_key=bool(body.api_key)) as unit:
        current = _state(unit.connection, acts.keeper.settings).model_dump(include=set(ModelFields.model_fields))
        save_choice(unit.connection, _choice(ModelForm(**current | given), unit.connection))
        return _state(unit.connection, acts.keeper.settings)


@router.delete("")
def reset_model(acts: Acting) -> ModelState:
    """Forget the saved settings and their key, and go back to the environment's."""
    with acts.doing("reset_model") as unit:
        save_choice(unit.connection, None)
        return _state(unit.connection, acts.keeper.settings)


@router.post("/test")
def try_model(body: ModelForm, admin: Admin, keeper: Keeper) -> list[Probed]:
    """Try each of these models, and save nothing. The tokens count as the caller's."""
    with keeper.database.transaction() as connection:
        settings = _choice(body, connection).over(keeper.settings)
    return list(probe_models(keeper, admin.id, settings, admin.voice))


def _choice(form: ModelForm, connection: Connection) -> ModelChoice:
    choice = checked_choice(form.model_dump(exclude={"api_key"}), form.api_key)
    return choice.keeping_key_of(saved_choice(connection))


def _state(connection: Connection, environment: Settings) -> ModelState:
    saved = saved_choice(connection)
    settings = saved.over(environment) if saved else environment
    return ModelState.model_construct(
        provider=settings.provider,
        base_url=settings.base_url and without_secrets(settings.base_url),
        model=settings.model,
        router_model=settings.router_model,
        vision_model=settings.vision_model,
        source="console" if saved else "environment" if environment.has_model else "none",
        has_key=bool(settings.api_key),
        environment_has_model=environment.has_model,
        providers=[KnownProvider.model_validate(each) for each in PROVIDERS.values()],
    )
