"""A question, as the terms to look for."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ...language.facts import named_relations, what_is_asked
from ...language.normalise import is_han
from .terms import plain_terms, tag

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
