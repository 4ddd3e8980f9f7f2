"""The terms that a text is indexed under, and those that a question looks for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from uuid import UUID

from ....language.facts import named_relations, what_is_asked
from ....language.keywords import keywords
from ....language.normalise import fold, is_han

_MOST_TERMS = 64


@dataclass(frozen=True)
class Query:
    text: str

    @cached_property
    def relations(self) -> list[tuple[str, str]]:
        return named_relations(self.text[:400])

    @cached_property
    def terms(self) -> list[str]:
        return list(dict.fromkeys([*(tag(name) for name, _ in self.relations), *plain_terms(self.text)]))[:_MOST_TERMS]

    @cached_property
    def words(self) -> frozenset[str]:
        """What an answer should account for: its terms, with Chinese counted once, by the character."""
        terms = plain_terms(what_is_asked(self.text[:400])) or plain_terms(self.text)
        return frozenset(term for term in terms if len(term) == 1 or not is_han(term[0]))

    def words_for(self, relation: str) -> set[str]:
        return {term for name, words in self.relations if name == relation for term in plain_terms(words)}

    def coverage(self, terms: Collection[str]) -> float:
        """The share of the question that a text with these terms accounts for."""
        implied = {word for name, _ in self.relations if tag(name) in terms for word in self.words_for(name)}
        return sum(word in terms or word in implied for word in self.words) / max(len(self.words), 1)

    def is_met_by(self, terms: Collection[str]) -> bool:
        """One shared Chinese character is chance, unless the question is about that short."""
        shared = [term for term in self.terms if term in terms]
        characters = sum(len(term) == 1 for term in self.terms)
        return any(len(term) > 1 for term in shared) or 0 < characters <= 3 * len(shared)


_LONGEST_TERM = 100  # An index entry has a size limit.
_LONGEST_STATEMENT = 80


def tag(relation: str) -> str:
    """A term that all words for one relation share, so that "my mum" finds "mother" and 我妈."""
    return f"~{relation}"[:_LONGEST_TERM]


def plain_terms(text: str) -> list[str]:
    return [term[:_LONGEST_TERM] for term in keywords(text)]


def index_terms(text: str, relations: Sequence[str] = ()) -> list[str]:
    named = [relation for relation, _ in named_relations(text)] if len(text) <= _LONGEST_STATEMENT else []
    return plain_terms(text) + [tag(relation) for relation in dict.fromkeys([*relations, *named])]


def digest_of(text: str) -> UUID:
    """The same for texts that differ only in case, spacing, width or a closing full stop."""
    plain = " ".join("".join(new if new != " " else old for old, new in zip(text, fold(text), strict=True)).split())
    return UUID(bytes=blake2b((plain.rstrip(".。! ") or plain).encode(), digest_size=16).digest())
