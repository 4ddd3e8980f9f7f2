"""Finding the rows of a large JSON object's lists, a window at a time, so that the file is never in memory whole."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from ...domain.core.refusals import Refusal
from ...storage.cancellation import stop_if_abandoned
from .file import MEGABYTES_IN_MEMORY, File
from .json_size import has_more

PIECE_BYTES = 2**21
MOST_CONTAINERS = 2_000_000
MOST_VALUES = 8_000_000

_SPACE = re.compile(r"[ \t\r\n]*")
_LONGEST_TOKEN = 16
"""A fault this near a window's end may be only that the window cuts a number, a word or an escape."""


@dataclass(frozen=True)
class Piece:
    """Rows that follow one another in the list under `key`. `first` counts those before them."""

    key: str
    first: int
    span: slice


def check_density(name: str, text: str) -> None:
    """An export spends over 40 characters on each object or list, and over 12 on each value."""
    containers, values = min(20_000 + len(text) // 40, MOST_CONTAINERS), min(200_000 + len(text) // 12, MOST_VALUES)
    if has_more(text, "{[", containers) or has_more(text, ",", values):
        raise Refusal("import.too_many_values", name=name)


def cut_up(file: File, keys: Collection[str]) -> tuple[bytes, list[Piece]]:
    """A UTF-8 object with the lists under these keys cut short, and where the rest of their rows are."""
    scanner, later, head, copied = _Scanner(file), [], bytearray(), 0
    for key in scanner.members():
        if key in keys and scanner.take("["):
            if rest := list(scanner.pieces(key))[1:]:
                head += file.content[copied : rest[0].span.start].rstrip().removesuffix(b",")
                later, copied = later + rest, rest[-1].span.stop
        else:
            scanner.value()
        if len(head) + scanner.at - copied > MEGABYTES_IN_MEMORY * 2**20:
            raise Refusal("import.too_large", name=file.name, limit=MEGABYTES_IN_MEMORY)
    return bytes(head + file.content[copied : scanner.at]), later


class _Scanner:
    """It reads the bytes as Latin-1, in which a place in the text is a place in the file."""

    def __init__(self, file: File) -> None:
        self._file, self._size, self._decoder = file, len(file.content), json.JSONDecoder()
        self.at = self._start = 3 if file.content[:3] == b"\xef\xbb\xbf" else 0
        self._window = ""

    def members(self) -> Iterator[str]:
        """The object's keys. The caller passes over each one's value."""
        self._expect("{")
        for _ in self._items("}"):
            if self._next() != '"':
                raise self._not_json(self.at)
            key = self.value()
            self._expect(":")
            yield key
        end = self.at
        if self._next():
            raise self._not_json(self.at)
        self.at = end

    def pieces(self, key: str) -> Iterator[Piece]:
        """Of a list that has just been opened."""
        start, first, end = self.at, 0, self.at
        for number in self._items("]"):
            if number > first and end - start >= PIECE_BYTES:
                yield Piece(key, first, slice(start, end))
                start, first = self.at, number
            self.value()
            end = self.at
        yield Piece(key, first, slice(start, end))

    def take(self, mark: str) -> bool:
        is_next = self._next() == mark
        self.at += is_next
        return is_next

    def value(self) -> Any:
        self._next()
        while True:
            is_last = self._start + len(self._window) >= self._size
            try:
                value, end = self._decoder.raw_decode(self._window, self.at - self._start)
                if is_last or end < len(self._window) - _LONGEST_TOKEN:
                    self.at = self._start + end
                    return value
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos > len(self._window) - _LONGEST_TOKEN
                if is_last or not is_cut:
                    raise self._not_json(self._start + error.pos) from None
            except (RecursionError, ValueError):
                raise Refusal("import.not_export", name=self._file.name) from None
            seen = self._start + len(self._window) - self.at
            if seen >= MEGABYTES_IN_MEMORY * 2**20:
                raise Refusal("import.too_large", name=self._file.name, limit=MEGABYTES_IN_MEMORY)
            self._load(min(4 * seen, MEGABYTES_IN_MEMORY * 2**20))

    def _items(self, closing: str) -> Iterator[int]:
        number = 0
        while not self.take(closing):
            if number:
                self._expect(",")
            yield number
            number += 1

    def _expect(self, mark: str) -> None:
        if not self.take(mark):
            raise self._not_json(self.at)

    def _next(self) -> str:
        """The next character that is no space, or "" at the end."""
        while True:
            space = _SPACE.match(self._window, self.at - self._start)
            assert space
            self.at = self._start + space.end()
            if space.end() < len(self._window) or self.at >= self._size:
                return self._window[space.end() : space.end() + 1]
            self._load(0)

    def _load(self, length: int) -> None:
        stop_if_abandoned()
        self._start, self._window = self.at, ""
        self._window = self._file.content[self.at : self.at + max(length, PIECE_BYTES)].decode("latin-1")
        check_density(self._file.name, self._window)

    def _not_json(self, at: int) -> Refusal:
        line, line_start = 1, 0
        for start in range(0, at, PIECE_BYTES):
            block = self._file.content[start : min(start + PIECE_BYTES, at)]
            line += block.count(b"\n")
            line_start = start + block.rfind(b"\n") + 1 if b"\n" in block else line_start
        return Refusal("import.not_json", name=self._file.name, line=line, column=at - line_start + 1)
