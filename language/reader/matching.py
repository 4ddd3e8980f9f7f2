"""Where a named rule matches among some tokens."""

from collections.abc import Sequence

from ..templates import Path, Paths, Tokens
from ..tokens import Token
from .grammar import rule


class Matcher:
    """Gives the ends of a rule's matches, and keeps them, since many rules begin by trimming the same words."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = Tokens(tokens)
        self._from_start: dict[str, Paths] = {}
        self._anywhere: dict[str, Paths] = {}

    def from_start(self, name: str) -> Paths:
        if name not in self._from_start:
            node, tokens = rule(name), self._tokens
            self._from_start[name] = node.advance(tokens, {0: Path(0)}) if node.may_begin(tokens[0].signs) else {}
        return self._from_start[name]

    def search(self, name: str) -> Paths:
        if name not in self._anywhere:
            node, tokens = rule(name), self._tokens
            starts = tokens.meet(node.needs) and {
                at: Path(at) for at, token in enumerate(tokens) if node.may_begin(token.signs) and is_edge(tokens, at)
            }
            found = node.advance(tokens, starts).items() if starts else ()
            self._anywhere[name] = {end: path for end, path in found if end > path.start and is_edge(tokens, end)}
        return self._anywhere[name]


def is_edge(tokens: Sequence[Token], at: int) -> bool:
    """Whether a match may begin or end here, which is not inside a mark."""
    return at in (0, len(tokens)) or not tokens[at].inside
