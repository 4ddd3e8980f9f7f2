"""How search time grows with a user's memories: `uv run python benchmarks/memory_search.py [POSTGRES_BIN]`.

The Postgres must have pgvector; by default it is this machine's. Memories are random words with a natural
spread, and vectors are random, so the time to embed a question is left out. Exits 1 if time grows faster than size.
"""

import random
import sys
import time
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import cast

import psycopg
from sqlalchemy import Connection, text

from daykeeper import Daykeeper
from daykeeper.domain.memory.recall import Recall
from daykeeper.domain.memory.search.meaning import Meaning
from daykeeper.storage.binaries import find_binaries

SIZES = (1_000, 10_000, 100_000)
DIMENSIONS = 384
SEARCHES = 9
WORDS = [f"w{number}" for number in range(20_000)]
SPREAD = list(accumulate(1 / (rank + 20) for rank in range(len(WORDS))))

chance = random.Random(1)


class RandomEmbedder:
    name = "random"

    def embed(self, texts: Sequence[str], patience: float) -> list[list[float]]:
        return [[chance.gauss(0, DIMENSIONS**-0.5) for _ in range(DIMENSIONS)] for _ in texts]


class InProcess(Meaning):
    def pgvector(self, connection: Connection) -> str:
        return ""


def sentence(length: int) -> list[str]:
    return chance.choices(WORDS, cum_weights=SPREAD, k=length)


def fill(keeper: Daykeeper, user: str, size: int) -> None:
    with keeper.unit(user) as unit:
        driver = cast(psycopg.Connection, unit.connection.connection.driver_connection)
        with driver.cursor().copy(
            "COPY memories (user_id, id, revision, created_at, content, terms) FROM STDIN"
        ) as copy:
            for number in range(1, size + 1):
                words = sentence(chance.randint(4, 20))
                copy.write_row((user, number, 0, unit.moment, " ".join(words), words))
        vectors = f"""
            INSERT INTO embeddings SELECT user_id, digest, 'random',
                ARRAY(SELECT (random() - 0.5) * sqrt(12.0 / {DIMENSIONS})
                      FROM generate_series(1, {DIMENSIONS} + 0 * id))
            FROM memories WHERE user_id = :user"""
        unit.connection.execute(text(vectors), {"user": user})
    with keeper.database.driver_connection() as connection:
        connection.execute("VACUUM ANALYZE")


def milliseconds(keeper: Daykeeper, user: str, meaning: Meaning | None) -> tuple[float, float]:
    """The first search, and the median of those after it."""
    times = []
    for _ in range(1 + SEARCHES):
        started = time.perf_counter()
        with keeper.unit(user) as unit:
            assert Recall(unit, meaning).search(" ".join([WORDS[0], *sentence(4)]), 10)
        times.append(1000 * (time.perf_counter() - started))
    return times[0], median(times[1:])


def main() -> int:
    binaries = Path(sys.argv[1]) if sys.argv[1:] else find_binaries(None).folder
    with_pgvector = Meaning(RandomEmbedder(), 0.3)
    rankers = {"keywords": None, "with pgvector": with_pgvector, "in process": InProcess(RandomEmbedder(), 0.3)}
    medians: dict[str, list[float]] = {name: [] for name in rankers}
    with TemporaryDirectory() as home, Daykeeper(home=home, database_url=None, postgres_bin=binaries) as keeper:
        with keeper.database.transaction() as connection:
            if not with_pgvector.pgvector(connection):
                sys.exit(f"The Postgres in {binaries} has no pgvector.")
        for size in SIZES:
            fill(keeper, user := f"user-{size}", size)
            for name, meaning in rankers.items():
                first, usual = milliseconds(keeper, user, meaning)
                medians[name].append(usual)
                print(f"{size:>7,} memories, {name:<13}  {usual:6.0f} ms  (first search {first:.0f} ms)", flush=True)
    growth = {name: [later / earlier for earlier, later in pairwise(times)] for name, times in medians.items()}
    for name, factors in growth.items():
        print(f"{name}: ten times the memories take {' and '.join(f'{each:.1f}' for each in factors)} times as long")
    return int(any(each > 10 for factors in growth.values() for each in factors))


if __name__ == "__main__":
    sys.exit(main())
