"""Which domain a request belongs to, by the reader's tagger."""

from dataclasses import dataclass
from datetime import UTC, datetime

from .reader.certainty import SURE_OF_DOMAIN
from .reader.marking import read_clause
from .reader.tagger import Earlier, tag_as


@dataclass(frozen=True)
class Guess:
    domain: str
    confidence: float
    """The chance that `domain` is right."""
    sure: bool


def classify(text: str) -> Guess:
    """The likeliest domain of one request, read without its thread."""
    now = datetime.now(UTC)
    if not (clause := read_clause(text, now)):
        return Guess("conversation", 0.25, sure=False)
    [(domain, chance)] = tag_as(clause, now, Earlier()).domains.most_common(1)
    return Guess(domain, chance, chance >= SURE_OF_DOMAIN)
