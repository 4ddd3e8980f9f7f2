"""Reading a page, and searching for one."""

import re
from itertools import islice
from typing import Annotated, Any

from pydantic import Field

from ....adapters.documents import Unreadable
from ....adapters.downloads import NotDownloaded
from ....adapters.pages import MAX_MEGABYTES, open_page
from ....adapters.web_search import Hit, engine_of, search_web
from ....domain.core.refusals import Refusal
from ....language.wording import Localizer
from ...errand import Errand
from ...runtime.declaration import Need, Risk, Toolset, tool
from ...runtime.outcome import MAX_ITEMS
from ...runtime.parameters import Address
from ...runtime.views import View

PAGE_CHARACTERS = 8000
SHOWN_CHARACTERS = 1000
SEARCH_ENGINE = Need("DAYKEEPER_SEARXNG_URL / TAVILY_API_KEY", engine_of)


@tool(
    Toolset.CONVERSATION,
    risk=Risk.READ,
    title="Read a web page",
    tags=("web",),
    timeout=30,
    waits=True,
    untrusted=True,
    room=PAGE_CHARACTERS,
)
def fetch_url(errand: Errand, url: Address, start: Annotated[int, Field(ge=0)] = 0) -> View:
    """A web page's text. To read on, pass its `next` as start."""
    voice = errand.voice
    has_scheme = re.match(r"[a-z][a-z0-9+.-]*:(?!\d)", url, re.IGNORECASE)
    try:
        page = open_page(url if has_scheme else f"https://{url}", errand.outside.settings.private_pages)
    except NotDownloaded as error:
        raise Refusal("web.not_opened", url=url[:200], reason=reason_for(error, voice)) from None
    except Unreadable as error:
        reason = voice.say(f"web.unreadable.{error.problem}", limit=MAX_MEGABYTES)
        raise Refusal("web.not_opened", url=url[:200], reason=reason) from None
    end = start + PAGE_CHARACTERS
    text, links = page.text[start:end], dict(islice(page.links.items(), 0 if start else MAX_ITEMS))
    data = {"url": page.url, "title": page.title, "text": text, "links": links}
    data |= {"next": end} if end < len(page.text) else {"cut_short": True} if page.cut else {}
    source = " · ".join(filter(None, [page.title, page.url]))
    excerpt = text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…"
    footnote = voice.say("web.read", source=source)
    return View(
        data,
        f"{source}\n{excerpt}",
        links=[page.url, *page.links],
        footnote=footnote,
        card=_card([Hit(title=page.title, url=page.url, content=excerpt)]),
    )


@tool(
    Toolset.CONVERSATION,
    risk=Risk.READ,
    title="Search the web",
    tags=("web",),
    timeout=30,
    waits=True,
    untrusted=True,
    needs=SEARCH_ENGINE,
)
def web_search(errand: Errand, query: Annotated[str, Field(min_length=1, max_length=400)]) -> View:
    """Search the web. The app lists the sources under your answer."""
    voice, settings = errand.voice, errand.outside.settings
    try:
        hits = search_web(settings, query)
    except NotDownloaded as error:
        raise Refusal("web.no_search", reason=search_fault(error, engine_of(settings), voice)) from None
    if not hits:
        return View([], voice.say("web.nothing", query=query))
    sources = [f"· {each.title} · {each.url}" for each in hits]
    found = [f"{source}\n  {(each.content or '')[:200]}".rstrip() for source, each in zip(sources, hits, strict=True)]
    return View(
        hits,
        "\n".join([voice.say("web.found", query=query), *found]),
        links=[str(each.url) for each in hits],
        footnote="\n".join([voice.say("web.sources"), *sources]),
        card=_card(hits),
    )


def _card(pages: list[Hit]) -> dict[str, Any]:
    return {"kind": "pages", "pages": pages}


def reason_for(error: NotDownloaded, voice: Localizer) -> str:
    return voice.say(f"web.problems.{error.problem}", status=error.status)


def search_fault(error: NotDownloaded, engine: str | None, voice: Localizer) -> str:
    known = {("SearXNG", 403): "no_json", ("Tavily", 401): "key", ("Tavily", 432): "quota", ("Tavily", 433): "quota"}
    fault = known.get((engine or "", error.status))
    return voice.say(f"web.search_faults.{fault}") if fault else reason_for(error, voice)
