"""Scores the classifier on labelled messages: `python -m daykeeper.language.classifier.evaluate FILE`.

FILE has one JSON object a line, with `text`, `lang` and `route`.
"""

import hashlib
import json
import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from .model import classify

Row = dict[str, str]
SAMPLE = 100


def half(row: Row) -> str:
    """Errors may be studied in the open half only, so that the closed half stays a fair test."""
    return "closed" if hashlib.sha256(row["text"].encode()).digest()[0] % 2 else "open"


def summary(groups: Sequence[Sequence[Row]]) -> str:
    """Recall averaged over the groups; then, over all their rows, how often it is sure and right when sure."""
    judged = [[(classify(row["text"]), row["route"]) for row in rows] for rows in groups if rows]
    if not judged:
        return "no rows"
    recall = mean(mean(guess.domain == route for guess, route in group) for group in judged)
    sure = [guess.domain == route for group in judged for guess, route in group if guess.sure]
    count = sum(map(len, judged))
    return f"{count:5} rows {recall:6.1%} right {len(sure) / count:6.1%} sure {mean(sure or [0]):6.1%} of those right"


def main(path: Path) -> None:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        groups[f"{row['lang']} {row['route']}"].append(row)
    print(
        f"{'sample':24}", summary([random.Random(1).sample(rows, min(len(rows), SAMPLE)) for rows in groups.values()])
    )
    for side in ("open", "closed"):
        halves = {name: [row for row in rows if half(row) == side] for name, rows in sorted(groups.items())}
        print(f"{side + ' half':24}", summary(list(halves.values())))
        for name, rows in halves.items():
            print(f"  {name:22}", summary([rows]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
