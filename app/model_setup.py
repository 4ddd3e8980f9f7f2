"""Checking the model settings that an administrator typed, in the console or at the terminal."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from pydantic import SecretStr

from ..adapters.providers import PROVIDERS, choose_provider
from ..domain.core.refusals import Refusal
from ..domain.people.models.choice import ModelChoice


def checked_choice(typed: Mapping[str, str | None], key: str | None) -> ModelChoice:
    """`typed` has the fields of `ModelChoice` but the key. An empty one takes the provider's default."""
    given = {name: value or None for name, value in typed.items()}
    name, base_url = given.get("provider"), given.get("base_url")
    try:
        choose_provider(None, base_url)
    except ValueError:
        raise Refusal("admin.bad_address") from None
    if base_url and base_url != without_secrets(base_url):
        raise Refusal("admin.secret_address")
    try:
        provider = choose_provider(name, base_url)
    except ValueError:
        raise Refusal("admin.bad_provider", known=", ".join(PROVIDERS)) from None
    if not provider.address(base_url):
        raise Refusal("admin.bad_address")
    if not (model := given.get("model") or provider.default_model):
        raise Refusal("admin.no_model_name")
    if key and not (key.isascii() and key.isprintable()):
        raise Refusal("admin.bad_key")
    secret = None if key is None else SecretStr(key)
    return ModelChoice.model_validate(given | {"provider": name and provider.name, "model": model, "api_key": secret})


def without_secrets(address: str) -> str:
    """A password or a query in an address would go back to the browser with it."""
    try:
        url = urlsplit(address)
    except ValueError:
        return ""
    bare = url._replace(netloc=url.netloc.rpartition("@")[2], query="")
    return address if bare == url else bare.geturl()
