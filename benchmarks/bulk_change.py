"""Previewing a change of many entries must take about as long as importing them. Exits 1 if it takes twice as long.

uv run python benchmarks/bulk_change.py [ENTRIES]
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from import_scaling import write_statement

from daykeeper import Daykeeper
from daykeeper.tools.runtime.outcome import Outcome

MOST_RATIO = 2
EDITS: tuple[dict[str, Any], ...] = ({"category": "travel"}, {"tags": ["old"]}, {"account": "cash"}, {"person": "Tom"})


def timed(name: str, work: Callable[[], Outcome]) -> tuple[Outcome, float]:
    began = time.perf_counter()
    outcome, seconds = work(), time.perf_counter() - began
    assert outcome.ok or outcome.proposal_id, outcome.text
    print(f"{name}: {seconds:.1f} s", flush=True)
    return outcome, seconds


def main(entries: int = 5000) -> int:
    with TemporaryDirectory() as folder, Daykeeper(home=Path(folder), database_url=None) as keeper:
        path = Path(folder, "statement.csv")
        write_statement(path, 50)
        keeper.import_file("warm-up", path)
        write_statement(path, entries)
        _, importing = timed(f"Importing {entries:,} entries", lambda: keeper.import_file("ann", path))
        previews = [
            timed(f"Previewing {edit}", lambda edit=edit: keeper.call("ann", "ledger_update", scope="all", **edit))
            for edit in EDITS
        ]
        timed("Applying the first", lambda: keeper.confirm("ann", str(previews[0][0].proposal_id)))
    ratio = max(seconds for _, seconds in previews) / importing
    print(f"The slowest preview over the import: {ratio:.2f}")
    return int(ratio > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
