"""Softmax regression over named features, by Adagrad."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from ..language.reader.tagger.scorer import STEP, Scorer

BATCH = 64
DROPOUT = 0.4
"""Dropping features stops a model leaning on any one, and keeps its chances honest."""


@dataclass(frozen=True)
class Example:
    features: frozenset[str]
    labels: Sequence[str]
    """Any of these is right."""


@dataclass(frozen=True)
class Recipe:
    epochs: int
    rate: float
    fewest: int
    """A feature that is in fewer examples is left out."""
    smallest: float
    """So is a smaller weight."""


def fit(examples: Sequence[Example], recipe: Recipe) -> Scorer:
    labels = sorted({label for each in examples for label in each.labels})
    counts = Counter(feature for each in examples for feature in each.features)
    names = ["", *sorted(name for name, count in counts.items() if count >= recipe.fewest and name)]
    columns = {name: number for number, name in enumerate(names)}
    rows = [sorted({0, *(columns.get(name, 0) for name in each.features)}) for each in examples]
    ends, flat = np.cumsum([0, *map(len, rows)]), np.concatenate(rows)
    shown = csr_matrix((np.ones(len(flat), np.float32), flat, ends))
    right = np.array([[label in each.labels for label in labels] for each in examples], np.float32)
    weights = _descend(shown, right, recipe)
    weights -= np.median(weights, axis=1, keepdims=True)  # The chances stay the same, and most weights become small.
    votes = np.where(abs(weights) >= recipe.smallest, np.rint(weights / STEP), 0).astype(int).tolist()
    kept = (
        (name, [n for pair in enumerate(row) if pair[1] for n in pair]) for name, row in zip(names, votes, strict=True)
    )
    return Scorer(labels, {name: row for name, row in kept if row})


def _descend(shown: csr_matrix, right: np.ndarray, recipe: Recipe) -> np.ndarray:
    random = np.random.default_rng(0)
    weights = np.zeros((shown.get_shape()[1], right.shape[1]), np.float32)
    squares = np.full_like(weights, 0.1)
    settled = np.zeros_like(weights)  # The mean over the later epochs, which is steadier than the last.
    for epoch in range(recipe.epochs):
        order = random.permutation(len(right))
        for start in range(0, len(order), BATCH):
            chosen = order[start : start + BATCH]
            batch = shown[chosen]
            used, columns = np.unique(batch.indices, return_inverse=True)
            kept = (random.random(len(columns), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
            batch = csr_matrix((kept, columns, batch.indptr), (len(chosen), len(used)))
            scores = np.asarray(batch @ weights[used])
            chances = np.exp(scores - scores.max(axis=1, keepdims=True)) + 1e-12
            wanted = chances * right[chosen]
            errors = chances / chances.sum(axis=1, keepdims=True) - wanted / wanted.sum(axis=1, keepdims=True)
            slope = batch.T @ errors
            squares[used] += slope**2
            weights[used] -= recipe.rate * slope / np.sqrt(squares[used])
        settled += weights * (epoch >= recipe.epochs // 2) / (recipe.epochs - recipe.epochs // 2)
    return settled
