"""The size of Ollama's context. It drops the oldest messages of a longer prompt without a word."""

from pydantic import BaseModel

from .downloads import NotDownloaded, ask_service

LEAST_CONTEXT = 16_384
"""In tokens: room for a first call, a tool's longest result in Chinese, and some thinking."""


class _Loaded(BaseModel):
    name: str
    context_length: int | None = None


class _Running(BaseModel):
    models: list[_Loaded]


def context_length(base_url: str, model: str) -> int | None:
    """That of a model which has just answered, and so is loaded. None if the server does not say."""
    try:
        running = ask_service(f"{base_url.rstrip('/').removesuffix('/v1')}/api/ps", _Running, seconds=5)
    except NotDownloaded:
        return None
    names = (model.lower(), f"{model.lower()}:latest")
    return next((each.context_length for each in running.models if each.name.lower() in names), None)
