"""A trained linear model, and the file that holds the tagger's four."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).parents[2] / "data" / "tagger.json"
STEP = 0.02
"""Weights are stored as whole numbers of these."""


@dataclass(frozen=True)
class Scorer:
    labels: list[str]
    weights: dict[str, list[int]]
    """For each feature, the number of a label and then its vote for that label, and so on."""

    def chances(self, features: Iterable[str]) -> dict[str, float]:
        """Of each label, the likeliest first."""
        scores = [0] * len(self.labels)
        for feature in {"", *features}:
            if votes := self.weights.get(feature):
                for at in range(0, len(votes), 2):
                    scores[votes[at]] += votes[at + 1]
        top = max(scores)
        powers = [math.exp((score - top) * STEP) for score in scores]
        total = sum(powers)
        return {label: power / total for power, label in sorted(zip(powers, self.labels, strict=True), reverse=True)}


@cache
def scorers() -> dict[str, Scorer]:
    """By name: split, act, role and category."""
    return {name: Scorer(**each) for name, each in json.loads(WEIGHTS.read_bytes())["scorers"].items()}
