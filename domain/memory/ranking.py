"""BM25 ranking of memories by their index terms."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75  # BM25's k1 and b, at their usual values.


def rank(wanted: Sequence[str], candidates: Mapping[int, Sequence[str]], total: int) -> list[int]:
    """The ids of the candidates that answer the query, best first and, among equals, newest first."""
    counts = {number: Counter(terms) for number, terms in candidates.items()}
    holders = {term: sum(term in count for count in counts.values()) for term in wanted}
    rarity = {term: log(1 + (total - held + 0.5) / (held + 0.5)) for term, held in holders.items()}
    usual_length = sum(map(len, candidates.values())) / len(candidates)

    def score(number: int) -> float:
        count = counts[number]
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * count.total() / usual_length)
        return sum(rarity[term] * count[term] / (count[term] + damping) for term in wanted)

    answering = [number for number, count in counts.items() if _answers(wanted, count)]
    return sorted(answering, key=lambda number: (score(number), number), reverse=True)


def _answers(wanted: Sequence[str], count: Counter[str]) -> bool:
    """One shared Chinese character is chance, unless the query is about that short."""
    shared = [term for term in wanted if term in count]
    characters = sum(len(term) == 1 for term in wanted)
    return any(len(term) > 1 for term in shared) or 3 * len(shared) >= characters
