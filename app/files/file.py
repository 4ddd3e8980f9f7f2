"""A file that a user hands over, as bytes and as text."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from ...charsets import decoded
from ...domain.core.refusals import Refusal
from ...domain.core.text import made_storable

MAX_MEGABYTES = 200


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @classmethod
    def at(cls, path: Path, megabytes: int = MAX_MEGABYTES) -> Self:
        name, limit = made_storable(path.name), megabytes * 2**20
        try:
            with path.expanduser().open("rb") as file:
                content = file.read(limit + 1)
        except (OSError, ValueError, RuntimeError) as error:
            raise Refusal("import.unreadable", name=name, reason=getattr(error, "strerror", None) or error) from None
        if len(content) > limit:
            raise Refusal("import.too_large", name=name, limit=megabytes)
        return cls(name, content)

    @cached_property
    def head(self) -> str:
        """The start of the file, without leading space. It never fails, but only its ASCII can be relied on."""
        text = decoded(self.content[:4096], "replace")
        return "\ufffd" if text is None else text.lstrip()

    def text(self) -> str:
        if (text := decoded(self.content)) is None:
            raise Refusal("import.not_text", name=self.name)
        return text
