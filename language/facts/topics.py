"""What a sentence gives a value for, so that two can be compared even where neither can be read as a fact."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ..keywords import keywords
from ..normalise import fold, is_han
from ..reader.clause import Clause
from ..reader.grammar import choices
from ..reader.inert import is_question, is_unreal
from .names import is_role, plain_clause, relations_in
from .phrases import ANYONE
from .statement import LONGEST, is_quotation

_CODE = re.compile(r"[!-+\--9;-~]*[\d@][!-+\--9;-~]*")  # "31C", "20mg", "555-0142" and "a@b.org", each whole.

Kind = Literal["figure", "place", "name", "other"]


@dataclass(frozen=True)
class Topic:
    words: frozenset[str]
    """What it is about, without its values."""
    values: tuple[str, ...]
    kind: Kind
    owners: frozenset[str]
    attribute: frozenset[str]
    """Those of its words that name something with one value at a time, such as a code or a dose."""
    is_change: bool

    def replaces(self, old: "Topic") -> bool:
        """Beyond doubt: the same attribute of the same thing, and one figure differs."""
        if not (self.kind == "figure" and self.attribute and self.words == old.words and self.may_replace(old)):
            return False
        if any(f"/{owner}" in ANYONE for owner in self.owners) or len(self.values) != len(old.values):
            return False
        return sum(new != held for new, held in zip(self.values, old.values, strict=True)) == 1

    def may_replace(self, old: "Topic") -> bool:
        if self.owners != old.owners or self.values == old.values:
            return False
        if self.kind != old.kind:
            return self.words == old.words and self.is_change
        if self.words == old.words:
            return self.kind != "other" or self.is_change or bool(self.attribute)
        shared, same_attribute = self.words & old.words, bool(self.attribute & old.attribute)
        if shared in (self.words, old.words):
            return same_attribute or (self.kind != "other" and self.is_change and self.attribute == old.attribute)
        # With a word of its own in each, as in "front door code" and "garage door code", they are two things.
        is_close = 2 * len(shared) >= min(len(self.words), len(old.words)) and bool(shared - self.attribute)
        return self.is_change and same_attribute and is_close


@lru_cache(maxsize=1024)
def read_topic(text: str) -> Topic | None:
    """None for a long text, a question, a supposition, and what tells of the past or of one more such thing."""
    if len(text) > LONGEST:
        return None
    clause = plain_clause(text)
    is_change = clause.has("facts.change")
    if is_question(clause) or is_unreal(clause) or clause.has("facts.one_more"):
        return None
    if (clause.has("facts.bygone") and not is_change) or (
        is_quotation(clause) and not clause.phrases()[0].has("facts.one_value")
    ):
        return None
    kind, value = _value_of(clause)
    about = (clause - value).without("facts.change", "facts.link", "facts.filler")
    words = _words(about) | {name for name in choices("facts.topics") if clause.has(f"facts.topics.{name}")}
    if not value or not words:
        return None
    attribute = _words(about.join(about.find_all("facts.one_value"))) | (words & choices("facts.topics").keys())
    owners = {name for name, _ in relations_in(about) if is_role(name)}
    owners |= {word for hit in about.find_all("facts.possessor") for word in _words(hit.slot("owner"))}
    values = tuple("".join(token.key for token in run.tokens) for run in value.runs())
    return Topic(frozenset(words), values, kind, frozenset(owners), frozenset(attribute), is_change)


def _value_of(clause: Clause) -> tuple[Kind, Clause]:
    """What follows "is", or the figures in that. With no such word, the figures anywhere."""
    changes = clause.find_all("facts.change")
    # The 在 of 现在 is no link, and "changed to" is one.
    links = (each for each in clause.find_all("facts.link") if all(each - c or not c - each for c in changes))
    link = next(links, clause[:0])
    told = clause.after(link).without("facts.change") if link else clause
    codes = [each.span() for each in _CODE.finditer(fold(clause.source)) if link or not each[0][0].isalpha()]
    coded = (told[at : at + 1] for at, token in enumerate(told.tokens) if any(a <= token.start < b for a, b in codes))
    figures = told.join([*coded, *told.find_all("facts.figure")])
    if link and (link + told).opening("facts.placing") and not (figures and clause.has("facts.one_value")):
        return "figure" if figures == told.without("cues.empty") else "place", told
    if figures or not link:
        return "figure", figures
    return "name" if told.text[:1].isupper() or told.match("facts.proper") else "other", told


def _words(clause: Clause) -> set[str]:
    """Stems and Chinese characters, with one word for all that name a relation: "mum", "mother" and 妈."""
    clause = clause.without("facts.of", *choices("facts.topics").values())
    named = relations_in(clause)
    rest = clause - clause.join(words for _, words in named)
    terms = (term for token in rest.tokens for term in keywords(token.key))
    return {name for name, _ in named} | {term for term in terms if len(term) == 1 or not is_han(term[0])}
