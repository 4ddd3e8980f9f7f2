"""The one way to turn the bytes of a file or a page into text."""

from typing import Literal

import chardet

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CODE_PAGES = ("big5hkscs", "cp932", "cp949", "cp1251", "cp1252")
"""Few, because a short file fits many: with Windows-1250 among them, £3.50 is read as Ł3.50."""


def decoded(content: bytes, errors: Literal["strict", "replace"] = "strict", label: str | None = None) -> str | None:
    """None if it is not text. A `label` takes the place of the code pages; Unicode and GB 18030 can overrule it."""
    encoding = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=(*_UNICODE, "gb18030", *([label] if label else _CODE_PAGES)),
        no_match_encoding=label or "utf-8",
        compat_names=False,
    )["encoding"]
    try:
        return encoding and content.decode(encoding, errors).lstrip("\ufeff")
    except UnicodeDecodeError:
        return None
