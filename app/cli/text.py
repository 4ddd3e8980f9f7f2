"""Making any text safe and fit for a terminal."""

import json
import re
from typing import Any

from rich.cells import cell_len, chop_cells

# Control characters, the marks that reorder a line, and halves of surrogate pairs.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LEAD = re.compile(r" +|\S+ {2,}|[·•*-] |\d+\. ")
_HAN = "\u2e80-\u9fff\uf900-\ufaff"
_OPENING, _CLOSING = "“（《「", "，。、；：？！”）》」…"
# Chinese may break between any two characters, except next to the punctuation that belongs to one.
_WORD = re.compile(rf" +|[{_OPENING}]*(?:\d*[{_HAN}]|[^ {_HAN}{_OPENING}{_CLOSING}]+)[{_CLOSING}]*|.")


def harmless(text: str) -> str:
    """Text from a user, a file or a model, with nothing left in it that a terminal would obey."""
    return _UNSAFE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def as_json(value: Any) -> bytes:
    """UTF-8 whatever the locale, with the characters that `harmless` replaces escaped instead."""
    text = json.dumps(value, ensure_ascii=False, indent=2)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n"


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most `width` cells. What runs over hangs under the text after a bullet, a number or a label."""
    return [line for paragraph in text.expandtabs(4).split("\n") for line in _wrap(paragraph, max(width, 4))]


def _wrap(paragraph: str, width: int) -> list[str]:
    lead = _LEAD.match(paragraph)
    indent = " " * cell_len(lead[0]) if lead and cell_len(lead[0]) <= width // 3 else ""
    lines = [""]
    for word in _WORD.findall(paragraph):
        for piece in chop_cells(word, width - len(indent)):
            if piece.isspace() or cell_len(lines[-1] + piece) <= width:
                lines[-1] += piece
            else:
                lines.append(indent + piece)
    return [line.rstrip() for line in lines]
