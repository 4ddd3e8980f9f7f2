"""The one way to turn the bytes of a file or a page into text."""

import re
from typing import Literal

import chardet

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CODE_PAGES = ("gb18030", "big5hkscs", "cp932", "cp949", "cp1251", "cp1252")
"""Few, because a short file fits many: with Windows-1250 among them, £3.50 is read as Ł3.50."""
_OTHER_SCRIPT = re.compile(
    rb"""[\x80-\xff] (?:
        [\x80-\xff]{2}                                      # three high bytes in a row
      | (?<![A-Za-z\x80-\xff].) (?<!\xa0) [\x80-\xff] (?![A-Za-z])  # two that are no part of a Latin word
      | (?<=[\x81\x83\x88\x8d\x8f\x90\x98\x9d])              # one that no Western word has
    )""",
    re.VERBOSE,
)
"""A sign that bytes are not Western text.

Without one, only Windows-1252 is offered: on a short file chardet takes "ür" in Zürich for one Big5 character.
"""


def decoded(content: bytes, errors: Literal["strict", "replace"] = "strict", label: str | None = None) -> str | None:
    """None if it is not text. A `label` takes the place of the code pages; Unicode and GB 18030 can overrule it."""
    code_pages = ("gb18030", label) if label else _CODE_PAGES if _OTHER_SCRIPT.search(content) else ("cp1252",)
    encoding = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=(*_UNICODE, *code_pages),
        no_match_encoding=label or "utf-8",
        compat_names=False,
    )["encoding"]
    try:
        return encoding and content.decode(encoding, errors).lstrip("\ufeff")
    except UnicodeDecodeError:
        return None
