"""A month's summary in a small ledger and a large one: `uv run python benchmarks/ledger_summary.py`.

The month holds the same 300 entries in both, and one in twenty is split. Most of the work is in Postgres, so this is
wall time: the median of calls that alternate between the two. Exits 1 if the large one is over twice as slow.
"""

import random
import sys
import time
from contextlib import ExitStack
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from statistics import median
from tempfile import TemporaryDirectory

from daykeeper import Daykeeper
from daykeeper.domain.ledger import Entry
from daykeeper.domain.ledger.entries import BUILT_IN

SIZES, IN_MONTH, ROUNDS, MOST = (1_000, 100_000), 300, 60, 2
QUESTIONS = ({}, {"match": "shop 7"}, {"by": "merchant"}, {"over": "50", "without": "pets"})


def fill(keeper: Daykeeper, size: int) -> None:
    chance, first = random.Random(1), date(2027, 6, 1)
    rows = [
        {
            "kind": "expense",
            "amount": Decimal(chance.randint(100, 20_000)) / 100,
            "currency": "USD",
            "date": first + timedelta(chance.randrange(30) if number < IN_MONTH else -chance.randint(1, 3650)),
            "category": chance.choice(BUILT_IN),
            "note": f"shop {chance.randrange(50)}",
            "splits": None if number % 20 else [{"category": "pets", "amount": "0.50"}],
        }
        for number in range(size)
    ]
    chance.shuffle(rows)  # The month's entries lie scattered through the table.
    with keeper.unit("ann", lock=True) as unit:
        unit.journal.add(Entry, rows)


def milliseconds(keeper: Daykeeper, question: dict[str, str]) -> float:
    started = time.perf_counter()
    assert keeper.call("ann", "ledger_summary", **question).data["totals"]
    return 1000 * (time.perf_counter() - started)


def main() -> int:
    worst = 0.0
    with ExitStack() as stack:
        keepers = []
        for size in SIZES:
            home, now = stack.enter_context(TemporaryDirectory()), datetime(2027, 6, 30, 12, tzinfo=UTC)
            keeper = Daykeeper(home=home, database_url=None, timezone="UTC", currency="USD", clock=lambda now=now: now)
            keepers.append(stack.enter_context(keeper))
            fill(keeper, size)
        for question in QUESTIONS:
            rounds = [[milliseconds(keeper, question) for keeper in keepers] for _ in range(ROUNDS)]
            small, large = map(median, zip(*rounds, strict=True))
            worst = max(worst, large / small)
            print(f"{question or 'plain'}: {small:.1f} ms and {large:.1f} ms, ratio {large / small:.2f}")
    return int(worst > MOST)


if __name__ == "__main__":
    sys.exit(main())
