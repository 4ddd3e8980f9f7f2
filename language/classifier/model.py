"""The trained classifier: its weights, their file, and the guess they give."""

import json
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal, Self

from .features import features

DomainName = Literal["conversation", "ledger", "schedule", "memory"]
# Conversation is first, so it wins a tie: it is the one domain where a wrong guess stores nothing.
DOMAINS: tuple[DomainName, ...] = ("conversation", "ledger", "schedule", "memory")
WEIGHTS = Path(__file__).parent.parent / "data" / "classifier.json"
UNIT = 0.1


@dataclass(frozen=True)
class Guess:
    domain: DomainName
    confidence: float
    """The chance that `domain` is right, calibrated on phrasings that training did not see."""
    sure: bool


@dataclass(frozen=True)
class Model:
    weights: dict[str, list[int]] = field(repr=False)
    """For each feature, its vote for each of `DOMAINS`, in steps of `UNIT`."""
    temperature: float = 1.0
    sure_above: float = 1.0

    def scores(self, found: Collection[str]) -> list[float]:
        rows = [row for feature in found if (row := self.weights.get(feature))]
        if not rows:
            return [0.0] * len(DOMAINS)
        # Unknown features count in the length, so a message that is mostly new gets weak scores.
        return [sum(votes) * UNIT / math.sqrt(len(found)) for votes in zip(*rows, strict=True)]

    def guess(self, text: str) -> Guess:
        chances = softmax(self.scores(features(text)), self.temperature)
        best = max(chances)
        return Guess(DOMAINS[chances.index(best)], best, best >= self.sure_above)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_text(encoding="utf-8")))

    def write(self, path: Path) -> None:
        text = json.dumps(vars(self), ensure_ascii=False, separators=(",", ":"), sort_keys=True)
        path.write_text(text + "\n", encoding="utf-8")


def softmax(scores: Sequence[float], temperature: float = 1.0) -> list[float]:
    top = max(scores)
    powers = [math.exp((score - top) / temperature) for score in scores]
    total = sum(powers)
    return [power / total for power in powers]


@cache
def shipped() -> Model:
    return Model.read(WEIGHTS)


def classify(text: str) -> Guess:
    """The likeliest domain of one request, read without its thread."""
    return shipped().guess(text)
