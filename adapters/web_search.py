"""Searching the web through Tavily or a SearXNG server. A request holds the query and nothing else of the user's."""

from pydantic import BaseModel

from ..settings import Settings
from .downloads import ask_service
from .pages import is_link, one_line

SECONDS = 15
MOST_HITS = 5


class Hit(BaseModel):
    title: str | None = None
    url: str | None = None
    content: str | None = None


class _Answer(BaseModel):
    """Both services answer in this shape."""

    results: list[Hit]


def engine_of(settings: Settings) -> str | None:
    return "SearXNG" if settings.searxng_url else "Tavily" if settings.tavily_api_key else None


def search_web(settings: Settings, query: str) -> list[Hit]:
    """Raises NotDownloaded."""
    if settings.searxng_url:
        address, request = settings.searxng_url, {"params": {"q": query, "format": "json"}}
    else:
        assert settings.tavily_api_key
        key = {"Authorization": f"Bearer {settings.tavily_api_key.get_secret_value()}"}
        address = settings.tavily_url
        request = {"method": "POST", "headers": key, "json": {"query": query, "max_results": MOST_HITS}}
    answer = ask_service(f"{address.rstrip('/').removesuffix('/search')}/search", _Answer, seconds=SECONDS, **request)
    return [
        Hit(title=one_line(each.title or each.url)[:200], url=each.url, content=one_line(each.content or "")[:700])
        for each in answer.results
        if each.url and is_link(each.url)
    ][:MOST_HITS]
