"""Some of a message's tokens, with the few operations that every rule is built from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any, Self

from .grammar import choices, rule
from .templates import Path, Paths, Tokens
from .tokens import Pause, Token, is_unspaced

_PAIRS = ("()", "（）", "[]", "【】", "“”", "「」", "《》", "‘’", '""')
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if re.match(r"[\w.@#/+-]", chr(code - 0xFEE0))}


@dataclass  # Never changed, but not frozen: a message makes hundreds, and freezing triples the cost of each.
class Clause:
    """Tokens in their order, perhaps with gaps. An empty clause is false, and stands for "no match"."""

    source: str
    tokens: tuple[Token, ...]
    slots: dict[str, Self] = field(default_factory=dict)
    value: Any = None
    """What the mark means, in a clause that `marked` returned."""
    _matchable: Tokens | None = field(default=None, init=False, repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, cut: slice) -> Self:
        return self._of(self.tokens[cut])

    def __add__(self, other: Self) -> Self:
        tokens = {token.index: token for token in self.tokens + other.tokens}
        return self._of(tokens[index] for index in sorted(tokens))

    def __sub__(self, other: Self) -> Self:
        gone = {token.index for token in other.tokens}
        return self._of([token for token in self.tokens if token.index not in gone] if gone else self.tokens)

    def __and__(self, other: Self) -> Self:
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
    def unquoted(self) -> Self:
        return self._of(token for token in self.tokens if not token.quoted)

    def slot(self, name: str) -> Self:
        return self.slots.get(name) or self._nothing()

    def match(self, name: str) -> Self:
        """This clause with its slots, if all of it fits the rule."""
        path = self._from_start(name).get(len(self.tokens))
        return self._hit(path, len(self)) if path else self._nothing()

    def opening(self, name: str) -> Self:
        """The longest start of this clause that fits the rule."""
        paths = self._from_start(name)
        end = max(filter(self._is_edge, paths), default=0)
        return self._hit(paths[end], end) if end else self._nothing()

    def ending(self, name: str) -> Self:
        """The longest end of this clause that fits the rule."""
        path = self._search(name).get(len(self.tokens))
        return self._hit(path, len(self)) if path else self._nothing()

    def find_all(self, name: str) -> list[Self]:
        """Matches that do not overlap, left to right. None begins or ends inside a mark."""
        hits, reached = [], 0
        for end, path in sorted(self._search(name).items(), key=lambda found: (found[1].start, -found[0])):
            if path.start >= reached:
                hits.append(self._hit(path, end))
                reached = end
        return hits

    def find(self, name: str) -> Self:
        return next(iter(self.find_all(name)), self._nothing())

    def has(self, *names: str) -> bool:
        return any(map(self._search, names))

    def without(self, *names: str) -> Self:
        found = {at for name in names for end, path in self._search(name).items() for at in range(path.start, end)}
        return self._of([token for at, token in enumerate(self.tokens) if at not in found] if found else self.tokens)

    def trim(self, opening: str, ending: str) -> Self:
        rest = self - self.opening(opening)
        return rest - rest.ending(ending)

    def which(self, table: str) -> str | None:
        """The first rule of a table that is found here."""
        return next((key for key in choices(table) if self.has(f"{table}.{key}")), None)

    def classify(self, table: str) -> tuple[str | None, Self]:
        """The first rule of a table that all of this clause fits, and the match."""
        hits = ((key, self.match(f"{table}.{key}")) for key in choices(table))
        return next(((key, hit) for key, hit in hits if hit), (None, self._nothing()))

    def marked(self, *kinds: str) -> list[Self]:
        return [
            replace(self[at : at + length], value=mark.value)
            for at, token in enumerate(self.tokens)
            for mark, length in token.marks
            if mark.kind in kinds and at + length <= len(self) and self.tokens[at + length - 1].end == mark.end
        ]

    def unmarked(self, *kinds: str) -> Self:
        return self - self.join(self.marked(*kinds))

    def only(self, *kinds: str) -> Self:
        """This clause with its value, if it is exactly one mark of these kinds."""
        return next((mark for mark in self.marked(*kinds) if len(mark) == len(self)), self._nothing())

    def before(self, other: Self) -> Self:
        return self._of(token for token in self.tokens if other and token.index < other.tokens[0].index)

    def after(self, other: Self) -> Self:
        return self._of(token for token in self.tokens if other and token.index > other.tokens[-1].index)

    def phrase_of(self, other: Self) -> Self:
        """The phrases that hold those tokens."""
        wanted = {token.phrase for token in other.tokens}
        return self._of(token for token in self.tokens if token.phrase in wanted)

    def phrases(self) -> list[Self]:
        return [self._of(tokens) for _, tokens in groupby(self.tokens, lambda token: token.phrase)]

    def runs(self) -> list[Self]:
        """The stretches between gaps."""
        runs = groupby(enumerate(self.tokens), lambda placed: placed[1].index - placed[0])
        return [self._of(token for _, token in run) for _, run in runs]

    def join(self, clauses: Iterable[Self]) -> Self:
        """Clauses of this message as one."""
        return self._nothing() + self._of(token for clause in clauses for token in clause.tokens)

    def _of(self, tokens: Iterable[Token]) -> Self:
        clause = type(self)(self.source, tuple(tokens))
        if clause.tokens is self.tokens:
            clause._matchable = self._matchable
        return clause

    def _nothing(self) -> Self:
        return type(self)(self.source, ())

    def _hit(self, path: Path, end: int) -> Self:
        slots: dict[str, Any] = {name: self[first:last] for name, first, last in path.slots}
        return type(self)(self.source, self.tokens[path.start : end], slots)

    def _is_edge(self, at: int) -> bool:
        return at in (0, len(self.tokens)) or not self.tokens[at].inside

    def _from_start(self, name: str) -> Paths:
        """The ends of a rule's matches from the first token."""
        node = rule(name)
        if not self.tokens or (node.first is not None and node.first.isdisjoint(self.tokens[0].signs)):
            return {}
        tokens = self._matchable or self._make_matchable()
        return node.advance(tokens, {0: Path(0)}) if tokens.meet(node.needs) else {}

    def _search(self, name: str) -> Paths:
        """The ends of a rule's matches from anywhere."""
        node, tokens = rule(name), self._matchable or self._make_matchable()
        if not tokens.meet(node.needs or ((node.first,) if node.first else ())):
            return {}
        begins = (at for at, token in enumerate(tokens) if node.first is None or not node.first.isdisjoint(token.signs))
        starts = {at: Path(at) for at in begins if self._is_edge(at)}
        found = starts and node.advance(tokens, starts)
        return {end: path for end, path in found.items() if end > path.start and self._is_edge(end)}

    def _make_matchable(self) -> Tokens:
        self._matchable = Tokens(self.tokens)
        return self._matchable


def _balanced(source: str, start: int, end: int) -> str:
    """A slice, widened to take in a bracket or quotation mark whose partner it holds."""
    for opener, closer in _PAIRS:
        inner = source[start:end]
        excess = inner.count(opener) - inner.count(closer)
        odd = opener == closer and inner.count(opener) % 2
        if (excess > 0 or odd) and source[end : end + 1] == closer:
            end += 1
        elif (excess < 0 or odd) and source[start - 1 : start] == opener:
            start -= 1
    return source[start:end]
