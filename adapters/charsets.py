"""The text of a page, whose server and whose own tag may each name the wrong encoding, or none."""

import codecs
import re
from contextlib import suppress

from .documents import decoded

_DECLARED = re.compile(rb"""<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?\s*([\w-]{1,20})""", re.I)
_BOMS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# Pages use characters that only a superset of the encoding they name has, and browsers allow it.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs", "shift_jis": "cp932", "euc_kr": "cp949"}
_LEGACY = re.compile(r"gb|big5|cp\d|iso8859|iso2022|koi8|euc|shift")
# What a server says when nobody has told it anything.
_DEFAULTS = ("iso8859-1", "cp1252")


def page_text(content: bytes, served_as: str | None) -> str:
    """Raises Unreadable for what is not text."""
    if marked := next((name for mark, name in _BOMS.items() if content.startswith(mark)), None):
        return content.decode(marked, "replace")
    if b"\0" not in content[:1000] and not content.isascii() and (text := _fitting(content, "utf-8")):
        return text
    tag = _DECLARED.search(content[:20_000])
    for encoding in filter(None, map(_codec, (served_as, tag and tag[1].decode()))):
        if text := _fitting(content, encoding):
            return text
    return decoded(content)


def _codec(label: str | None) -> str | None:
    with suppress(LookupError, ValueError):
        name = codecs.lookup((label or "").lower().removeprefix("x-")).name
        return _SUPERSETS.get(name, name) if _LEGACY.match(name) and name not in _DEFAULTS else None
    return None


def _fitting(content: bytes, encoding: str) -> str | None:
    """A few broken characters are allowed: sites cut their summaries in the middle of one."""
    text = content.decode(encoding, "replace")
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    return text if 10 * text.count("\ufffd") <= foreign else None
