"""A web page as its reader sees it: the title, the text without menus and scripts, and the links in that text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any
from urllib.parse import urldefrag, urljoin

from chardet.registry import lookup_encoding

from ..charsets import decoded
from .documents import Unreadable, read_document
from .downloads import Download, download_public
from .private_addresses import Networks

SECONDS = 15
MAX_MEGABYTES = 5
MAX_ADDRESS = 500

# Not "head": where a page leaves out its <body> tag, lxml puts what it does not know of HTML5 in there.
_UNSEEN = "title script style noscript template svg iframe object select button dialog nav aside footer"
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BLOCKS = "p div br hr li tr dt dd pre h1 h2 h3 h4 h5 h6 section article header blockquote table caption figcaption"
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_DECLARED = re.compile(rb"""<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?\s*([\w-]{1,20})""", re.I)
_SERVER_DEFAULTS = ("ascii", "iso8859-1", "cp1252")
"""What a server says when nobody has told it anything."""
_SUPERSETS = {"shift_jis_2004": "cp932", "euc_kr": "cp949"}
"""Pages use characters that only a superset of the encoding they name has, and browsers allow it."""
_MOST_MEASURED = 300
"""Hidden elements and links. Each may hold all the rest of the page, so more could take minutes."""
_LINE_BREAK = "\u2029"


@dataclass(frozen=True)
class Page:
    url: str
    title: str
    text: str
    links: dict[str, str] = field(default_factory=dict)
    """Each address with its words."""
    cut: bool = False


def open_page(url: str, allowed: Networks) -> Page:
    """Raises NotDownloaded or Unreadable."""
    page = _read(download_public(url, allowed, seconds=SECONDS, limit=MAX_MEGABYTES * 2**20))
    if not page.text:
        raise Unreadable("no_text")
    return page


def one_line(text: str) -> str:
    """Without control characters, which could drive a terminal and which Postgres may not store."""
    return " ".join(_CONTROLS.sub("", text).split())


def is_link(url: str) -> bool:
    return len(url) <= MAX_ADDRESS and url.isprintable() and bool(re.fullmatch(r"https?://\S+", url, re.IGNORECASE))


def _read(found: Download) -> Page:
    if found.content.startswith(b"%PDF-"):
        if found.cut:
            raise Unreadable("too_large")
        pages = read_document("page.pdf", found.content)
        return Page(found.url, "", _lines("\n".join(each.text for each in pages).splitlines()))
    if found.media_type and not re.search("^text/|html|xml|json", found.media_type):
        raise Unreadable("not_text")
    if (text := decoded(found.content, "replace", _label(found))) is None:
        raise Unreadable("not_text")
    text = _CONTROLS.sub("", text)
    if "html" in found.media_type or (not found.media_type and text.lstrip().startswith("<")):
        return _from_html(found, text)
    return Page(found.url, "", text.strip(), cut=found.cut)


def _label(found: Download) -> str:
    """The encoding that the server names, or else the page's own tag, or else a browser's default."""
    tag = _DECLARED.search(found.content[:20_000])
    named = (lookup_encoding(each) for each in (found.charset, tag and tag[1].decode()) if each)
    label = next((each for each in named if each and each not in _SERVER_DEFAULTS), "cp1252")
    return _SUPERSETS.get(label, label)


def _from_html(found: Download, source: str) -> Page:
    from lxml import html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = html.document_fromstring(f"{source}<p>".encode(), parser)  # lxml refuses a document with no element.
    title = one_line(root.findtext(".//title") or "")[:200]
    base = _resolved(found.url, next(iter(root.xpath("//base/@href")), ""))
    for element in [*root.iter(*_UNSEEN.split()), *_hidden(root)]:
        element.clear(keep_tail=True)
    content = _content(root)
    anchors = content.xpath(".//a[@href]")[:_MOST_MEASURED]
    words = ((each.get("href"), one_line(each.text_content()[:400])) for each in anchors)
    links = {url: text[:80] for href, text in words if text and is_link(url := _resolved(base, href))}
    links.pop(found.url, None)
    return Page(found.url, title, _text(content), links, found.cut)


def _hidden(root: Any) -> list[Any]:
    """A page that its script reveals hides all of itself, so only what is short counts as hidden."""
    styled = root.xpath("//*[@hidden or @style][not(self::html or self::body)]")
    marked = (each for each in styled if "hidden" in each.attrib or _HIDDEN.search(each.get("style")))
    return [each for each in islice(marked, _MOST_MEASURED) if len(each.text_content()) < 500]


def _content(root: Any) -> Any:
    """The part that the page marks as its own, if that holds a fair share of the text."""
    whole = len(one_line(root.text_content()))
    for path in ("//article[not(ancestor::article)]", "//main|//*[@role='main']"):
        if len(parts := root.xpath(path)) == 1 and 4 * len(one_line(parts[0].text_content())) >= whole:
            return parts[0]
    return root


def _text(content: Any) -> str:
    from lxml import etree  # pyright: ignore[reportAttributeAccessIssue]

    blocks, pieces, verbatim = set(_BLOCKS.split()), [], 0
    for event, element in etree.iterwalk(content, events=("start", "end")):
        opens = event == "start"
        verbatim += (element.tag == "pre") * (1 if opens else -1)
        if element.tag in blocks:
            pieces.append(_LINE_BREAK)
        elif opens and element.tag in ("td", "th") and element.getprevious() is not None:
            pieces.append(" | ")
        text = (element.text if opens else element.tail if element is not content else "") or ""
        pieces.append(text.replace("\n", _LINE_BREAK) if verbatim else text)
    return _lines("".join(pieces).split(_LINE_BREAK))


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(filter(None, map(one_line, lines)))


def _resolved(base: str, href: str) -> str:
    with suppress(ValueError):
        return urldefrag(urljoin(base, href.strip())).url
    return ""
