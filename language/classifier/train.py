"""Trains the classifier and writes its weights: `python -m daykeeper.language.classifier.train`."""

import math
import random
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .features import features
from .model import DOMAINS, UNIT, WEIGHTS, Model, softmax
from .phrases import phrases

EPOCHS = 3
RATE = 3.0
DROPOUT = 0.2
FEWEST_PHRASES = 3
SMALLEST_WEIGHT = 2
FOLDS = 10
# Held-out templates are harder than people's messages, on which this gives over 99%: see docs/classifier.md.
SURE_PRECISION = 0.98

Scored = tuple[list[float], int]


@dataclass(frozen=True)
class Example:
    features: list[str]
    label: int
    fold: int


def examples() -> list[Example]:
    """Every phrase. All of a template's phrases share a fold, so a held-out fold holds only unseen templates."""
    return [
        Example(
            sorted(features(phrase.text)), DOMAINS.index(phrase.domain), zlib.crc32(phrase.template.encode()) % FOLDS
        )
        for phrase in phrases()
    ]


def fit(examples: Sequence[Example]) -> Model:
    """Softmax regression by stochastic gradient descent; dropping features stops it leaning on any one."""
    counts = Counter(feature for example in examples for feature in example.features)
    weights = {feature: [0.0] * len(DOMAINS) for feature, count in counts.items() if count >= FEWEST_PHRASES}
    prepared = [([weights[name] for name in each.features if name in weights], each) for each in examples]
    chance = random.Random(0).random
    steps = sorted(prepared * EPOCHS, key=lambda _: chance())
    for done, (all_rows, example) in enumerate(steps):
        if not (rows := [row for row in all_rows if chance() > DROPOUT]):
            continue
        scale = 1 / math.sqrt(len(example.features)) / (1 - DROPOUT)
        errors = softmax([sum(votes) * scale for votes in zip(*rows, strict=True)])
        errors[example.label] -= 1
        rate = RATE * (1 - done / len(steps)) * scale
        for domain, error in enumerate(errors):
            if abs(error) > 0.002:
                step = rate * error
                for row in rows:
                    row[domain] -= step
    rounded = {feature: [round(weight / UNIT) for weight in row] for feature, row in weights.items()}
    return Model({feature: row for feature, row in rounded.items() if max(map(abs, row)) >= SMALLEST_WEIGHT})


def held_out_scores(examples: Sequence[Example]) -> list[Scored]:
    scored: list[Scored] = []
    for fold in range(FOLDS):
        model = fit([example for example in examples if example.fold != fold])
        scored += [(model.scores(example.features), example.label) for example in examples if example.fold == fold]
    return scored


def best_temperature(scored: Sequence[Scored]) -> float:
    def loss(temperature: float) -> float:
        return -sum(math.log(softmax(scores, temperature)[label]) for scores, label in scored)

    return min((step / 20 for step in range(10, 50)), key=loss)


def outcomes(scored: Sequence[Scored], temperature: float) -> list[tuple[float, bool]]:
    """Each guess's confidence and whether it was right, most confident first."""
    guesses = [(max(softmax(scores, temperature)), scores.index(max(scores)) == label) for scores, label in scored]
    return sorted(guesses, reverse=True)


def sure_threshold(ranked: Sequence[tuple[float, bool]]) -> float:
    """The lowest confidence above which `SURE_PRECISION` of the guesses were right."""
    threshold, right = 1.0, 0
    for count, (confidence, was_right) in enumerate(ranked, start=1):
        right += was_right
        if right >= SURE_PRECISION * count:
            threshold = confidence
    return round(threshold, 4)


def main() -> None:
    every = examples()
    scored = held_out_scores(every)
    temperature = best_temperature(scored)
    ranked = outcomes(scored, temperature)
    model = replace(fit(every), temperature=temperature, sure_above=sure_threshold(ranked))
    model.write(WEIGHTS)
    sure = [right for confidence, right in ranked if confidence >= model.sure_above]
    print(f"{len(every)} phrases, {len(model.weights)} features, {model}")
    print(f"Held-out templates: {sum(right for _, right in ranked) / len(ranked):.1%} right")
    print(f"Sure of {len(sure) / len(ranked):.1%}, and right in {sum(sure) / max(len(sure), 1):.1%} of those")


if __name__ == "__main__":
    main()
