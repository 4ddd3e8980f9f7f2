"""Some of a message's tokens, with the few operations that every rule is built from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from ..normalise import fold
from ..templates import Path, Paths, Tokens
from ..tokens import Pause, Token, is_unspaced
from .grammar import choices, ruled_out
from .matching import Matcher, is_edge
from .phrasing import phrased

_PAIRS = ("()", "（）", "[]", "【】", "“”", "「」", "《》", "‘’", '""')
_BRACKETS = frozenset("".join(_PAIRS))
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if re.match(r"[\w.@#/+-]", chr(code - 0xFEE0))}


@dataclass  # Never changed, but not frozen: a message makes hundreds, and freezing triples the cost of each.
class Clause:
    """Tokens in their order, perhaps with gaps. An empty clause is false, and stands for "no match"."""

    source: str
    tokens: tuple[Token, ...]
    slots: dict[str, Clause] = field(default_factory=dict)
    value: Any = None
    """What the mark means, in a clause that `marked` returned."""
    ruled_out: frozenset[str] = field(default=frozenset(), repr=False, compare=False)
    """Rules that need a word which the whole message lacks. That is nine in ten of those that it is tried with."""
    _matcher: Matcher | None = field(default=None, init=False, repr=False, compare=False)

    @classmethod
    def of(cls, source: str, tokens: tuple[Token, ...]) -> Clause:
        """A whole message."""
        return cls(source, tokens, ruled_out=ruled_out(Tokens(tokens).signs))

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, cut: slice) -> Clause:
        return self._of(self.tokens[cut])

    def __add__(self, other: Clause) -> Clause:
        return self.join([self, other])

    def __sub__(self, other: Clause) -> Clause:
        if not other.tokens:
            return self._plain()
        gone = {token.index for token in other.tokens}
        return self._of([token for token in self.tokens if token.index not in gone])

    def __and__(self, other: Clause) -> Clause:
        return self - (self - other)

    @cached_property
    def text(self) -> str:
        """The user's own characters, with gaps closed."""
        text, phrase = "", 0
        for run in self.runs():
            words = _balanced(self.source, run.tokens[0].start, run.tokens[-1].end)
            tight = not text or (is_unspaced(text[-1]) and is_unspaced(words[0]) and run.tokens[0].phrase == phrase)
            text, phrase = text + (words if tight else f" {words}"), run.tokens[-1].phrase
        return text.translate(_NARROW)

    @property
    def size(self) -> float:
        """Roughly how many words this is, whatever the script."""
        return sum(0.5 if is_unspaced(token.key) else 1 for token in self.tokens)

    @property
    def pause(self) -> Pause:
        return self.tokens[0].pause if self.tokens else Pause.NONE

    @property
    def asks(self) -> bool:
        return any(token.asks for token in self.tokens)

    @property
    def unquoted(self) -> Clause:
        return self._of(token for token in self.tokens if not token.quoted)

    def slot(self, name: str) -> Clause:
        return self.slots.get(name) or NOTHING

    def match(self, name: str) -> Clause:
        """This clause with its slots, if all of it fits the rule."""
        path = name not in self.ruled_out and self._from_start(name).get(len(self.tokens))
        return self._hit(path, len(self)) if path else NOTHING

    def opening(self, name: str) -> Clause:
        """The longest start of this clause that fits the rule."""
        paths = name not in self.ruled_out and self._from_start(name)
        if paths and (end := max((at for at in paths if is_edge(self.tokens, at)), default=0)):
            return self._hit(paths[end], end)
        return NOTHING

    def ending(self, name: str) -> Clause:
        """The longest end of this clause that fits the rule."""
        path = name not in self.ruled_out and self._search(name).get(len(self.tokens))
        return self._hit(path, len(self)) if path else NOTHING

    def find_all(self, name: str) -> list[Clause]:
        """Matches that do not overlap, left to right. None begins or ends inside a mark."""
        if name in self.ruled_out:
            return []
        hits, reached = [], 0
        for end, path in sorted(self._search(name).items(), key=lambda found: (found[1].start, -found[0])):
            if path.start >= reached:
                hits.append(self._hit(path, end))
                reached = end
        return hits

    def find(self, name: str) -> Clause:
        return next(iter(self.find_all(name)), NOTHING)

    def has(self, *names: str) -> bool:
        return not self.ruled_out.issuperset(names) and any(map(self._search, names))

    def without(self, *names: str) -> Clause:
        if self.ruled_out.issuperset(names):
            return self._plain()
        found = {at for name in names for end, path in self._search(name).items() for at in range(path.start, end)}
        return self._of([token for at, token in enumerate(self.tokens) if at not in found])

    def trim(self, opening: str, ending: str) -> Clause:
        rest = self if opening in self.ruled_out else self - self.opening(opening)
        return rest._plain() if ending in self.ruled_out else rest - rest.ending(ending)

    def which(self, table: str) -> str | None:
        """The first rule of a table that is found here."""
        return next(
            (key for key, name in choices(table).items() if name not in self.ruled_out and self.has(name)), None
        )

    def classify(self, table: str) -> tuple[str | None, Clause]:
        """The first rule of a table that all of this clause fits, and the match."""
        for key, name in choices(table).items():
            if name not in self.ruled_out and (hit := self.match(name)):
                return key, hit
        return None, NOTHING

    def marked(self, *kinds: str) -> list[Clause]:
        tokens = self.tokens
        return [
            Clause(self.source, tokens[at : at + length], {}, mark.value, self.ruled_out)
            for at, token in enumerate(tokens)
            for mark, length in token.marks
            if mark.kind in kinds and at + length <= len(tokens) and tokens[at + length - 1].end == mark.end
        ]

    def unmarked(self, *kinds: str) -> Clause:
        gone = {token.index for mark in self.marked(*kinds) for token in mark.tokens}
        return self._of([token for token in self.tokens if token.index not in gone])

    def only(self, *kinds: str) -> Clause:
        """This clause with its value, if it is exactly one mark of these kinds."""
        return next((mark for mark in self.marked(*kinds) if len(mark) == len(self)), NOTHING)

    def before(self, other: Clause) -> Clause:
        return self._of(token for token in self.tokens if other and token.index < other.tokens[0].index)

    def after(self, other: Clause) -> Clause:
        return self._of(token for token in self.tokens if other and token.index > other.tokens[-1].index)

    def phrase_of(self, other: Clause) -> Clause:
        """The phrases that hold those tokens."""
        wanted = {token.phrase for token in other.tokens}
        return self._of(token for token in self.tokens if token.phrase in wanted)

    def phrases(self) -> list[Clause]:
        if self.tokens and self.tokens[0].phrase == self.tokens[-1].phrase:
            return [self._plain()]
        return [self._of(tokens) for _, tokens in groupby(self.tokens, lambda token: token.phrase)]

    def runs(self) -> list[Clause]:
        """The stretches between gaps."""
        runs = groupby(enumerate(self.tokens), lambda placed: placed[1].index - placed[0])
        return [self._of(token for _, token in run) for _, run in runs]

    def join(self, clauses: Iterable[Clause]) -> Clause:
        """Clauses of this message as one."""
        first, *others = [each for each in clauses if each.tokens] or [NOTHING]
        if not others:
            return first._plain()
        tokens = {token.index: token for each in (first, *others) for token in each.tokens}
        out = first.ruled_out if all(each.ruled_out is first.ruled_out for each in others) else frozenset()
        return Clause(first.source, tuple(tokens[index] for index in sorted(tokens)), ruled_out=out)

    def _of(self, tokens: Iterable[Token]) -> Clause:
        """Some of its own tokens, in their order."""
        tokens = tuple(tokens)
        if len(tokens) == len(self.tokens):
            return self._plain()
        return Clause(self.source, tokens, {}, None, self.ruled_out)

    def _plain(self) -> Clause:
        """Without slots or a value."""
        if self.slots or self.value is not None:
            return Clause(self.source, self.tokens, {}, None, self.ruled_out)
        return self

    def _hit(self, path: Path, end: int) -> Clause:
        slots = {slot.name: self[first:last] for slot, first, last in path.slots}
        return Clause(self.source, self.tokens[path.start : end], slots, None, self.ruled_out)

    def _from_start(self, name: str) -> Paths:
        return (self._matcher or self._new_matcher()).from_start(name) if self.tokens else {}

    def _search(self, name: str) -> Paths:
        return (self._matcher or self._new_matcher()).search(name) if self.tokens and name not in self.ruled_out else {}

    def _new_matcher(self) -> Matcher:
        self._matcher = Matcher(self.tokens)
        return self._matcher


NOTHING = Clause("", ())


def plain_words(text: str) -> Clause:
    """Words without marks, which is quick enough for text of any length."""
    return Clause(text, phrased(fold(text)))


def _balanced(source: str, start: int, end: int) -> str:
    """A slice, widened to take in a bracket or quotation mark whose partner it holds."""
    for opener, closer in () if _BRACKETS.isdisjoint(source[start:end]) else _PAIRS:
        inner = source[start:end]
        excess = inner.count(opener) - inner.count(closer)
        odd = opener == closer and inner.count(opener) % 2
        if (excess > 0 or odd) and source[end : end + 1] == closer:
            end += 1
        elif (excess < 0 or odd) and source[start - 1 : start] == opener:
            start -= 1
    return source[start:end]
