"""Telling which encoding a text file is in."""

import codecs
import json
import re

from ....language.normalise import fold
from .words import foreign_words

_LEGACY = ("gb18030", "big5hkscs", "cp932", "cp949", "cp1251")
_SAMPLE = 20_000


def decoded(content: bytes) -> str | None:
    """None if it is not text."""
    marked = json.detect_encoding(content)
    text = _strictly(content, marked)
    if text is None and marked == "utf-8" and not _is_damaged_utf8(content):
        text = _legacy(content)
    if text is None or len(re.findall("[\0-\x08\x0e-\x19]", text[:_SAMPLE])) > 2 + len(text[:_SAMPLE]) // 100:
        return None
    return text.lstrip("\ufeff")


def _legacy(content: bytes) -> str | None:
    """A statement's own words decide. Statistics come last, because they are poor on a few short lines."""
    readings = {name: text for name in _LEGACY if (text := _strictly(content, name))}
    words = [fold(word) for word in foreign_words()]
    known = {name: sum(map(fold(text[:_SAMPLE]).__contains__, words)) for name, text in readings.items()}
    if any(known.values()):
        return readings[max(known, key=known.__getitem__)]
    runs = re.findall(rb"[\x80-\xff]+", content)[:1000]
    if 2 * sum(len(run) == 1 for run in runs) >= len(runs):
        return _strictly(content, "cp1252") or _strictly(content, "cp1250") or content.decode("latin-1")
    if _strictly(content, "gb2312"):
        return readings.get("gb18030")

    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=[*_LEGACY, "cp1252", "cp1250"]).best()
    return str(best) if best else readings.get("gb18030")


def _is_damaged_utf8(content: bytes) -> bool:
    """UTF-8 that is cut off in the middle of a character would pass for another encoding."""
    text = content.decode(errors="replace")
    return text.count("\ufffd") * 10 < len(text) - len(text.encode("ascii", "ignore"))


def _strictly(content: bytes, encoding: str) -> str | None:
    try:
        return codecs.decode(content, encoding)
    except UnicodeDecodeError:
        return None
