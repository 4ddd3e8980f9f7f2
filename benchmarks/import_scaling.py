"""Importing must cost the same for each row from 10,000 rows to 100,000. Exits 1 if it grows by half.

    uv run python benchmarks/import_scaling.py

Each size runs in a new process with a private Postgres, whose CPU time is counted too.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from sqlalchemy import func, select

from daykeeper import Daykeeper

SIZES = (10_000, 30_000, 100_000)
MOST_GROWTH = 1.5
SHOPS = ("星巴克", "地铁", "全家便利店", "Corner Cafe", "City Taxi", "Book Barn")


def write_statement(path: Path, rows: int) -> None:
    chance = random.Random(rows)
    with path.open("w", encoding="utf-8") as file:
        file.write("Date,Payee,Description,Amount\n")
        for number in range(rows):
            day = date(2020, 1, 1) + timedelta(days=number * 1800 // rows)
            file.write(f"{day},{chance.choice(SHOPS)},order {number},-{chance.randint(100, 50_000) / 100:.2f}\n")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def server_seconds(keeper: Daykeeper) -> float:
    """The CPU time of the pool's one backend. Only Linux tells it."""
    with keeper.database.transaction() as connection:
        stat = Path(f"/proc/{connection.scalar(select(func.pg_backend_pid()))}/stat")
    return sum(map(int, stat.read_text().rpartition(")")[2].split()[11:13])) / 100 if stat.exists() else 0


def measure(rows: int) -> dict[str, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Daykeeper(home=Path(folder), database_url=None, pool_size=1) as keeper,
    ):
        path = Path(folder) / "statement.csv"
        write_statement(path, 50)
        keeper.import_file("warm-up", path)
        write_statement(path, rows)
        figures, before = {}, peak_megabytes()
        for name, count in (("first", "imported"), ("again", "duplicates")):
            started = time.process_time() + server_seconds(keeper)
            outcome = keeper.import_file("ann", path)
            assert outcome.ok and outcome.data[count] == rows, outcome.text
            figures[name] = time.process_time() + server_seconds(keeper) - started
            figures.setdefault("megabytes", peak_megabytes() - before)
        return figures


def main() -> int:
    print(f"{'rows':>8} {'import, CPU s':>14} {'again, CPU s':>13} {'added MB':>9}")
    runs = []
    for rows in SIZES:
        run = json.loads(subprocess.check_output([sys.executable, __file__, str(rows)]))
        print(f"{rows:8,} {run['first']:14.1f} {run['again']:13.1f} {run['megabytes']:9.0f}")
        runs.append({name: value / rows for name, value in run.items()})
    growth = {name: runs[-1][name] / runs[0][name] for name in runs[0]}
    print("Cost of a row, largest over smallest:", ", ".join(f"{name} {each:.2f}" for name, each in growth.items()))
    return int(max(growth.values()) > MOST_GROWTH)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(measure(int(sys.argv[1]))))
    else:
        sys.exit(main())
