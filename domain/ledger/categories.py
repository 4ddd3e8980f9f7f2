"""The user's own categories, what their corrections have taught, and filing an entry by both."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import ClassVar, TypeVar

from sqlalchemy import Column, Text

from ...language.categories import guess_category, guess_source, read_category
from ...language.lexicon import LANGUAGES
from ...language.normalise import fold
from ...language.wording import Localizer, replies
from ..core.records import Record, record_table
from ..core.refusals import Refusal
from ..core.unit_of_work import UnitOfWork
from .entries import BUILT_IN, EARNED, REPLACEABLE, Entry, Kind, category_name

T = TypeVar("T")

# Scripts written without spaces are matched a character at a time, others a word at a time.
_WORD = re.compile(r"\d+|[^\W\d_\u2e80-\U0003ffff]+|[^\W_]")
_LONGEST_PHRASE = 12
# An order, store or card number: a run with three digits, a code after * or #, or letters and digits in turn.
_CODE = re.compile(r"[*#＃]? ?[A-Za-z0-9]+(?:[-/.][0-9]+)*")
_IS_NUMBER = re.compile(r"\d\d\d|\d[-/.]\d+[-/.]\d|^[*#＃].*\d|[a-z]\d+[a-z]+\d|\d[a-z]+\d+[a-z]", re.IGNORECASE).search

own_categories = record_table("own_categories", Column("name", Text, nullable=False))

# Only ever added to, the latest standing: a correction then changes one existing row, and needs no proposal.
lessons = record_table(
    "category_lessons",
    Column("words", Text, nullable=False),
    Column("category", Text, nullable=False),
    Column("instead_of", Text, nullable=False),
)


class OwnCategory(Record, frozen=True):
    table: ClassVar = own_categories
    noun: ClassVar = "own_category"
    domain: ClassVar = "ledger"

    name: str

    @property
    def label(self) -> str:
        return self.name

    def line(self, voice: Localizer) -> str:
        return self.name


class Lesson(Record, frozen=True):
    table: ClassVar = lessons
    noun: ClassVar = "lesson"
    domain: ClassVar = "ledger"

    words: str
    """The merchant, or the note of an entry that has none."""
    category: str
    instead_of: str

    @property
    def label(self) -> str:
        return payee_of(self.words)

    def details(self, voice: Localizer) -> list[str]:
        return [f"{self.label} → {category_name(self.category, voice)}"]

    def line(self, voice: Localizer) -> str:
        return self.details(voice)[0]


class Categories:
    """One user's categories as they stood when it was made. It makes no queries."""

    def __init__(self, own: Sequence[OwnCategory], taught: Sequence[Lesson]) -> None:
        self.own = [each.name for each in own]
        self._names = {key_of(name): name for name in self.own}
        self._replaced = {key: name for name in self.own if (key := built_in_named(name)) in REPLACEABLE}
        self.built_in = [key for key in BUILT_IN if key not in self._replaced]
        known = {*BUILT_IN, *self.own}
        self._lessons = {payee_key(each.words): each for each in taught if each.category in known}

    def named(self, words: str) -> str | None:
        """The category that these words name. The user's own comes before a built-in one of the same meaning."""
        found = self._names.get(key_of(words)) or built_in_named(words) or read_category(words)
        return found and self._replaced.get(found, found)

    def checked(self, words: str, voice: Localizer) -> str:
        if category := self.named(words):
            return category
        known = [category_name(each, voice) for each in (*self.built_in, *self.own)]
        raise Refusal("own_category.unknown", name=words, known=voice.listing(known))

    def lesson(self, note: str, merchant: str = "") -> Lesson | None:
        texts = dict.fromkeys((payee_of(merchant), merchant, payee_of(note), note)) if self._lessons else ()
        return next(filter(None, (_longest(self._lessons, text) for text in texts)), None)

    @property
    def rules(self) -> list[Lesson]:
        """The lessons that stand: the latest for each payee."""
        return sorted(self._lessons.values(), key=lambda each: payee_key(each.words))

    def guess(self, note: str, kind: Kind, merchant: str = "", *, otherwise: str | None = None) -> str:
        """By a correction, then the name of a category of the user's, then `otherwise`, then the built-in words."""
        if kind == "transfer":
            return "other"
        lesson = self.lesson(note, merchant)
        if lesson and suits(lesson.category, kind):
            return lesson.category
        if chosen := _longest(self._names, note) or otherwise:
            return chosen
        guess = _built_in_guess(note) or _built_in_guess(merchant) or "other"
        if kind == "income" and guess != "salary":
            guess = guess_source(f"{note} {merchant}") or guess
        return self._replaced.get(guess, guess) if suits(guess, kind) else "other"


def learned_categories(unit: UnitOfWork) -> Categories:
    unit.read_ahead(OwnCategory, Lesson)
    return Categories(unit.every(OwnCategory), unit.every(Lesson))


def learn(unit: UnitOfWork, corrections: Sequence[tuple[Entry, Entry]]) -> None:
    """Take a lesson from entries before and after a change, if it moved one merchant to one category.

    A sweep over many ("put last week under travel") says nothing about any of them.
    """
    moved = {
        (payee_key(new.merchant or new.note), new.category): (old, new)
        for old, new in corrections
        if old.category != new.category and (old.note, old.kind) == (new.note, new.kind) and new.kind != "transfer"
        if not new.splits
    }
    if len(moved) != 1:
        return
    [((key, category), (old, new))] = moved.items()
    known = learned_categories(unit).lesson(new.note, new.merchant)
    if key and suits(category, new.kind) and not (known and known.category == category):
        lesson = {"words": payee_of(new.merchant or new.note), "category": category, "instead_of": old.category}
        unit.journal.add(Lesson, [lesson])


def payee_of(words: str) -> str:
    """Without the numbers that change from one payment to the next, unless they are all there is."""
    bare = " ".join(_CODE.sub(lambda code: " " if _IS_NUMBER(code[0]) else code[0], words).split()).strip(" -*#:：,")
    return bare if key_of(bare) else words


def payee_key(words: str) -> tuple[str, ...]:
    return key_of(payee_of(words))


def built_in_named(words: str) -> str | None:
    """The built-in category with exactly this key or displayed name."""
    return _built_in_names().get(key_of(words))


def key_of(words: str) -> tuple[str, ...]:
    """What two spellings of one name share: "Joe's" is "joes", and 星巴克 is itself however it is spaced."""
    return tuple(_WORD.findall(fold(words).replace("'", "")))


def _longest(phrases: Mapping[tuple[str, ...], T], text: str) -> T | None:
    """The value of the longest phrase in the text. A single character counts only as the whole text."""
    if not (phrases and (keys := key_of(text))):
        return None
    if keys in phrases:
        return phrases[keys]
    for length in range(min(len(keys) - 1, _LONGEST_PHRASE), 0, -1):
        for start in range(len(keys) - length + 1):
            if (part := keys[start : start + length]) in phrases and len("".join(part)) > 1:
                return phrases[part]
    return None


def suits(category: str, kind: Kind) -> bool:
    """Whether an entry of this kind may be filed there unasked."""
    if kind == "income":
        return category in (*EARNED, "gifts") or category not in BUILT_IN
    return category not in EARNED


@cache
def _built_in_names() -> dict[tuple[str, ...], str]:
    """Each one's key, and what replies call it."""
    shown = (replies(language)["categories"].items() for language in LANGUAGES)
    return {key_of(name): key for names in shown for key, wording in names for name in (key, wording)}


_built_in_guess = lru_cache(maxsize=4096)(guess_category)
