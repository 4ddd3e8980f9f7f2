"""The one type for a tool call, from whoever makes it (the reader, a model or a program) to the executor."""

from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

Doubt = Literal["amount", "time", "words", "repeated", "unasked", "outside", "address", "guess", "older", "series"]
"""Why a call of a model's or the reader's needs the user's yes."""


def also_stored_as(name: str, stored: str, **options: Any) -> Any:
    """A field that turns, outcomes and checkpoints of release 0.1.0 hold under another name."""
    return Field(validation_alias=AliasChoices(name, stored), **options)


class ToolCall(BaseModel, frozen=True):
    tool: str
    arguments: dict[str, Any] = {}
    id: str = ""
    """A model's own name for the call, under which it is sent the result."""
    malformed: bool = False
    """A model's arguments were not JSON."""
    key: str | None = None
    """The idempotency key: calls with one key have one effect."""
    toolset: str | None = None
    """The toolset that the caller is confined to."""
    doubt: Doubt | None = None
    working: str = ""
    """How a model's values follow from the user's, worded for the receipt."""
    brought: list[Any] = []
    """The one result of a write that has waited, so that it is held, proposed and applied without waiting again."""
    digest: str | None = None
    """Of the request. Where it is given, a key that came with another request is refused instead of replayed."""
    expects: dict[str, int] = {}
    """The revisions that rows, such as "entries/41", must still have."""

    @model_validator(mode="before")
    @classmethod
    def _mark_malformed(cls, given: Any) -> Any:
        """Steps of release 0.1.0 say so with null arguments."""
        is_malformed = isinstance(given, dict) and given.get("arguments", {}) is None
        return given | {"arguments": {}, "malformed": True} if is_malformed else given

    @model_serializer(mode="wrap")
    def _without_empty_fields(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A turn stores each call several times, and most fields are empty."""
        return {name: value for name, value in serialize(self).items() if value or name in ("tool", "arguments")}
