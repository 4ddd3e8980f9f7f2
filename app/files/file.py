"""A file that a user hands over, as bytes and as text."""

import os
import re
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self, cast

from ...charsets import decoded
from ...domain.core.refusals import Refusal
from ...domain.core.text import made_storable

MAX_MEGABYTES = 20_000
"""For an export, which is mostly pictures."""
MEGABYTES_IN_MEMORY = 200
"""For any other file, and for one row of an export."""
_EXPORT_MEGABYTES_IN_MEMORY = 50
"""Up to this size an export may be in any encoding, as an editor may have saved it."""
_OWN_START = re.compile(rb'\{\s*"format"')


class OnDisk:
    """An open file that is sliced like bytes. It is closed once nothing refers to it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        weakref.finalize(self, file.close)

    def __len__(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def __getitem__(self, span: slice) -> bytes:
        start, stop, _ = span.indices(len(self))
        self._file.seek(start)
        return self._file.read(max(stop - start, 0))

    def blocks(self) -> Iterator[bytes]:
        self._file.seek(0)
        yield from iter(lambda: self._file.read(2**20), b"")


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    """A large export is `OnDisk`, which only the reader of exports is given."""

    @classmethod
    def at(cls, path: Path, megabytes: int = MAX_MEGABYTES) -> Self:
        name = made_storable(path.name)
        try:
            return cls.of(name, path.expanduser().open("rb"), megabytes)
        except (OSError, ValueError, RuntimeError) as error:
            raise Refusal("import.unreadable", name=name, reason=getattr(error, "strerror", None) or error) from None

    @classmethod
    def of(cls, name: str, file: BinaryIO, megabytes: int = MAX_MEGABYTES) -> Self:
        """It takes the file over, and closes it."""
        on_disk, in_memory = OnDisk(file), min(megabytes, MEGABYTES_IN_MEMORY)
        is_export = megabytes > in_memory and len(on_disk) > _EXPORT_MEGABYTES_IN_MEMORY * 2**20
        if len(on_disk) > in_memory * 2**20 or (is_export and _is_own(on_disk, file)):
            if not could_be_export(on_disk[:100]):
                raise Refusal("import.too_large", name=name, limit=in_memory)
            if len(on_disk) > megabytes * 2**20:
                raise Refusal("import.too_large", name=name, limit=megabytes)
            return cls(name, cast(bytes, on_disk))
        content = file.read(in_memory * 2**20 + 1)  # A pipe does not say how long it is.
        if len(content) > in_memory * 2**20:
            raise Refusal("import.too_large", name=name, limit=in_memory)
        return cls(name, content)

    def blocks(self) -> Iterator[bytes]:
        return self.content.blocks() if isinstance(self.content, OnDisk) else iter([self.content])

    @cached_property
    def head(self) -> str:
        """The start of the file, without leading space. It never fails, but only its ASCII can be relied on."""
        text = decoded(self.content[:4096], "replace")
        return "\ufffd" if text is None else text.lstrip()

    def text(self) -> str:
        if (text := decoded(self.content)) is None:
            raise Refusal("import.not_text", name=self.name)
        return text


def _is_own(on_disk: OnDisk, file: BinaryIO) -> bool:
    """Whether it starts as Daykeeper's exports do."""
    start = on_disk[:100]
    file.seek(0)
    return bool(_OWN_START.match(start))


def could_be_export(start: bytes) -> bool:
    return start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
