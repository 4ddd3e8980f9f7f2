"""Reading Markdown, text, PDF and Word files into paragraphs that know their place."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby
from pathlib import PurePath
from typing import Literal
from zipfile import ZipFile

from ..charsets import decoded

SUFFIXES = (".md", ".markdown", ".txt", ".text", ".pdf", ".docx")
MAX_CHARACTERS = 5_000_000
_MAX_UNPACKED = 300 * 2**20
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-{2,})\s*")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # Also what a .docx with a password starts with.

Problem = Literal["no_text", "locked", "damaged", "not_text", "too_large", "old_word"]


class Unreadable(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem: Problem = problem


@dataclass(frozen=True)
class Paragraph:
    text: str
    unit: Literal["line", "page", "paragraph"]
    number: int
    heading: str = ""


def read_document(name: str, content: bytes) -> list[Paragraph]:
    """The content decides the format; the name only tells Markdown from plain text."""
    suffix, paragraphs, size = PurePath(name).suffix.lower(), [], 0
    if content.startswith(_OLD_OFFICE):
        raise Unreadable("old_word")
    if b"%PDF-" in content[: 1024 if suffix == ".pdf" else 5]:
        reading = _pdf(content)
    elif content.startswith(b"PK\x03\x04"):
        reading = _word(content)
    elif suffix in (".pdf", ".docx"):
        raise Unreadable("damaged")
    elif (text := decoded(content, "replace")) is None:
        raise Unreadable("not_text")
    else:
        reading = _plain(text, markdown=suffix in (".md", ".markdown"))
    for paragraph in (each for each in reading if each.text.strip()):
        if (size := size + len(paragraph.text)) > MAX_CHARACTERS:
            raise Unreadable("too_large")
        paragraphs.append(paragraph)
    if not paragraphs:
        raise Unreadable("no_text")
    return paragraphs


def _plain(text: str, *, markdown: bool) -> Iterator[Paragraph]:
    lines = re.split(r"\r\n|\r|\n", text.replace("\x1a", ""))
    headings: dict[int, str] = {}
    kept: list[tuple[int, str, str]] = []
    fenced = underlined = False
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        heading = (
            _heading(line, following, alone=not (kept and kept[-1][1].strip())) if markdown and not fenced else None
        )
        if heading:
            headings = _under(headings, *heading)
        kept.append((number, "" if underlined else line, _trail(headings)))
        underlined = bool(heading and not _HEADING.fullmatch(line))
    for (filled, trail), run in groupby(kept, lambda each: (bool(each[1].strip()), each[2])):
        if filled:
            rows = list(run)
            yield Paragraph("\n".join(line.rstrip() for _, line, _ in rows), "line", rows[0][0], trail)


def _heading(line: str, following: str, *, alone: bool) -> tuple[int, str] | None:
    if marked := _HEADING.fullmatch(line):
        return len(marked[1]), marked[2].rstrip("# \t") or marked[2]
    if alone and line.strip() and not _UNDERLINE.fullmatch(line) and _UNDERLINE.fullmatch(following):
        return 1 if "=" in following else 2, line.strip()
    return None


def _under(headings: dict[int, str], level: int, title: str) -> dict[int, str]:
    return {above: words for above, words in headings.items() if above < level} | {level: title[:80]}


def _trail(headings: dict[int, str]) -> str:
    return " › ".join(list(headings.values())[-2:])


def _pdf(content: bytes) -> Iterator[Paragraph]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # It warns of every flaw that it reads past.
    try:
        reader = PdfReader(BytesIO(content))
        if reader.is_encrypted and not reader.decrypt(""):
            raise Unreadable("locked")
        for number, page in enumerate(reader.pages, 1):
            yield Paragraph(page.extract_text(), "page", number)
    except Unreadable:
        raise
    except Exception as error:  # A damaged file makes pypdf raise errors of every kind.
        raise Unreadable("damaged") from error


def _word(content: bytes) -> Iterator[Paragraph]:
    from docx import Document
    from docx.table import Table

    headings: dict[int, str] = {}
    try:
        with ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED:
                raise Unreadable("too_large")
        number = 0
        for block in Document(BytesIO(content)).iter_inner_content():
            if isinstance(block, Table):
                text = "\n".join(" | ".join(cell.text for cell in row.cells) for row in block.rows)
            else:
                text = block.text
                style = re.fullmatch(r"Heading (\d)|Title", (block.style and block.style.name) or "")
                if style and text.strip():
                    headings = _under(headings, int(style[1] or 0), text.strip())
            number += bool(text.strip())
            yield Paragraph(text, "paragraph", number, _trail(headings))
    except Unreadable:
        raise
    except Exception as error:  # So does python-docx, from its zip and XML readers.
        raise Unreadable("damaged") from error
