"""Keeping, finding and changing one user's notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Integer, Select, cast, delete, func, insert, literal, select

from ....language.keywords import words
from ....language.reader.reading import Choice
from ...core.matching import has_words
from ...core.refusals import Refusal, Unclear
from ...core.text import shortened, without_marks
from ...core.unit_of_work import MAX_CHOICES, UnitOfWork
from .note import MAX_TEXT, MAX_TITLE, Author, Edition, Note, Snapshot, Version, notes, versions

MAX_NOTES = 2000
MAX_VERSIONS = 500
EXCERPT = 120

_NUMBER = re.compile(r"#?\s*([0-9]{1,9})")
_LATEST_FIRST = (notes.c.changed_at.desc(), notes.c.revision.desc())
_IS_CURRENT = (
    (versions.c.user_id == notes.c.user_id)
    & (versions.c.note_id == notes.c.id)
    & (versions.c.number == notes.c.version)
)


class Found(BaseModel, frozen=True):
    note: Note
    excerpt: str


@dataclass(frozen=True)
class Notes:
    unit: UnitOfWork

    def add(self, title: str, text: str, *, author: Author = "user", snapshot: Snapshot | None = None) -> Note:
        """Without a title, its first line serves."""
        self.make_room(1)
        text = checked_text(text)
        row = {"title": checked_title(title or _first_line(text)), "version": 1, "changed_at": self.unit.moment}
        [note] = self.unit.journal.add(Note, [row])
        self.keep(note, 1, text=text, author=author, snapshot=snapshot and snapshot.model_dump())
        return note

    def revise(self, note: Note, text: str, *, title: str = "", author: Author = "user") -> Note:
        """Add a version, unless the text is as it was."""
        values: dict[str, Any] = {"title": checked_title(title)} if title and title != note.title else {}
        if (text := checked_text(text)) != self.version(note).text:
            if note.version >= MAX_VERSIONS:
                raise Refusal("note.too_many_versions", limit=MAX_VERSIONS)
            values["version"] = note.version + 1
            self.keep(note, note.version + 1, text=text, author=author)
        if not values:
            raise Refusal("note.unchanged")
        return self.unit.journal.change(note, changed_at=self.unit.moment, **values)

    def finalise(self, note: Note) -> Note:
        if note.final_version == note.version:
            raise Refusal("note.already_final", line=note.line(self.unit.voice))
        return self.unit.journal.change(note, final_version=note.version)

    def keep(self, note: Note, number: int, **values: Any) -> None:
        """Store a version, in the place of any of that number that was undone."""
        self.unit.connection.execute(delete(versions).where(self._of(note), versions.c.number == number))
        row = {"user_id": self.unit.user.id, "note_id": note.id, "number": number, "made_at": self.unit.moment}
        self.unit.connection.execute(insert(versions).values(row | values))

    def make_room(self, count: int) -> None:
        held = select(func.count()).where(notes.c.user_id == self.unit.user.id)
        if self.unit.connection.execute(held).scalar_one() + count > MAX_NOTES:
            raise Refusal("note.too_many", limit=MAX_NOTES)

    def listed(self, *where: ColumnElement[bool], limit: int | None = None) -> list[Note]:
        """The latest changed first."""
        return self.unit.find(Note, *where, order=_LATEST_FIRST, limit=limit)

    def numbered(self, number: int) -> Note | None:
        return next(iter(self.listed(notes.c.id == number)), None)

    def named(self, name: str) -> Note:
        """By its number or its title; with neither, the one changed last."""
        found = self._called(name.strip())
        if not found:
            if number := _NUMBER.fullmatch(name.strip()):
                raise Refusal("note.no_such_id", id=number[1])
            raise Refusal("note.no_match" if name else "note.none", words=name)
        if len(found) > 1:
            choices = [Choice(label=each.line(self.unit.voice), value=f"#{each.id}") for each in found]
            raise Unclear("question.which", slot="note", choices=choices)
        return found[0]

    def has(self, name: str) -> bool:
        """Whether a note has this number, or these words anywhere. With no words, whether there is any."""
        return bool(self._called(name) or self.search(name, limit=1))

    def search(self, query: str, *, limit: int | None = None, offset: int = 0) -> list[Found]:
        """The notes whose title and current text hold every word, or the query as typed. Hits in a title are first."""
        found = select(notes, versions.c.text).join(versions, _IS_CURRENT).where(notes.c.user_id == self.unit.user.id)
        if query:
            whole = notes.c.title + "\n" + versions.c.text
            found = found.where(has_words(whole, query) | whole.icontains(query, autoescape=True))
            found = found.order_by(has_words(notes.c.title, query).desc())
        rows = self.unit.connection.execute(found.order_by(*_LATEST_FIRST).limit(limit).offset(offset)).mappings()
        return [Found(note=Note(**row), excerpt=_excerpt(row.text, [query, *words(query)])) for row in rows]

    def holding(self, stems: Sequence[str], limit: int) -> list[tuple[Note, str]]:
        """The notes that seem to hold the most of these stems, each with its text."""
        whole = func.lower(notes.c.title + "\n" + versions.c.text)
        # "Battery" has the stem "batteri".
        held = sum((cast(func.strpos(whole, each.removesuffix("i")) > 0, Integer) for each in stems[:32]), literal(0))
        found = select(notes, versions.c.text).join(versions, _IS_CURRENT).where(notes.c.user_id == self.unit.user.id)
        rows = self.unit.connection.execute(found.where(held > 0).order_by(held.desc(), *_LATEST_FIRST).limit(limit))
        return [(Note(**row), row.text) for row in rows.mappings()]

    def version(self, note: Note, number: int | None = None) -> Version:
        """By default the latest."""
        this = self._versions(note, versions.c.text, versions.c.snapshot)
        row = self.unit.connection.execute(this.where(versions.c.number == (number or note.version))).mappings().first()
        if row is None:
            raise Refusal("note.no_such_version", id=note.id, number=number, latest=note.version)
        return Version(**row)

    def editions(self, note: Note) -> list[Edition]:
        return [Edition(**row) for row in self.unit.connection.execute(self._versions(note)).mappings()]

    def history(self, note: Note) -> list[Version]:
        whole = self._versions(note, versions.c.text, versions.c.snapshot)
        return [Version(**row) for row in self.unit.connection.execute(whole).mappings()]

    def _called(self, name: str) -> list[Note]:
        if not name:
            return self.listed(limit=1)
        same_title = func.lower(notes.c.title) == name.lower()
        if number := _NUMBER.fullmatch(name):
            # "2027" may be a title, but "#2027" is a number and nothing else.
            titled = [] if name.startswith("#") else self.listed(same_title, limit=MAX_CHOICES)
            return self.listed(notes.c.id == int(number[1])) or titled
        exactly = self.listed(same_title, limit=MAX_CHOICES)
        return exactly or self.listed(has_words(notes.c.title, name), limit=MAX_CHOICES)

    def _versions(self, note: Note, *more: ColumnElement[Any]) -> Select[Any]:
        size = func.length(versions.c.text).label("characters")
        columns = select(versions.c.number, versions.c.author, versions.c.made_at, size, *more)
        return columns.where(self._of(note), versions.c.number <= note.version).order_by(versions.c.number)

    def _of(self, note: Note) -> ColumnElement[bool]:
        return (versions.c.user_id == self.unit.user.id) & (versions.c.note_id == note.id)


def checked_text(text: str) -> str:
    """With one kind of line end, so that a diff shows only what a reader would call a change."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).rstrip().lstrip("\n")
    if not text:
        raise Refusal("note.empty")
    if len(text) > MAX_TEXT:
        raise Refusal("note.too_long", limit=MAX_TEXT)
    return text


def checked_title(title: str) -> str:
    if not 0 < len(title := " ".join(title.split())) <= MAX_TITLE:
        raise Refusal("note.bad_title", limit=MAX_TITLE)
    return title


def _first_line(text: str) -> str:
    line = text.lstrip().partition("\n")[0]
    return shortened(line.strip("#* \t") or line, 60)


def _excerpt(text: str, wanted: Sequence[str]) -> str:
    """The stretch around the first of these words that the text has, or else its start."""
    hits = (re.search(re.escape(each), text, re.IGNORECASE) for each in wanted if each)
    start = max(next((hit.start() for hit in hits if hit), 0) - EXCERPT // 4, 0)
    stretch = without_marks(text[start : start + EXCERPT])
    return f"{'…' if start else ''}{stretch}{'…' if start + EXCERPT < len(text) else ''}"
