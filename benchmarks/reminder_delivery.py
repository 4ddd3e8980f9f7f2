"""Firing under load and at rest: `uv run python benchmarks/reminder_delivery.py`.

Two real workers share a private cluster. Lateness is from a reminder's time to when another connection first sees its
row in the inbox, looking every 20 ms. Exits 1 if a reminder is lost or doubled, or an idle pass grows with the table.
"""

import os
import statistics
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory

from sqlalchemy import func, select, text

from daykeeper import Daykeeper
from daykeeper.domain.schedule.inbox import occurrences
from daykeeper.domain.schedule.reminders import Reminder
from daykeeper.domain.schedule.timing import Timing
from daykeeper.language import Repeat

WORKER = [sys.executable, "-c", "from daykeeper.app.cli import main; main()", "worker"]
USERS, DUE, SECONDS = 100, 10_000, 60
IDLE_PASSES, MOST_GROWTH = 300, 1.5


def add(keeper: Daykeeper, moments: list[datetime]) -> None:
    """Every fifth one repeats daily."""
    for user in range(USERS):
        rows = []
        for number, moment in enumerate(moments[user::USERS]):
            daily = Repeat(unit="day", times=(moment.time(),)) if number % 5 == 0 else None
            timing = Timing(zone="UTC", start=moment - timedelta(hours=1) if daily else moment, repeat=daily)
            rows.append(timing.columns() | {"text": f"reminder {number}", "next_at": moment})
        with keeper.unit(f"user-{user}") as unit:
            unit.journal.add(Reminder, rows)


def watch(keeper: Daykeeper, deadline: datetime) -> list[float]:
    """Rows are numbered per user in the order of their commits, so only new ones need reading."""
    news = text(
        "SELECT o.user_id, o.id, o.due FROM unnest(CAST(:users AS text[]), CAST(:ids AS int[])) AS seen(user_id, id) "
        f"JOIN {occurrences.fullname} o ON o.user_id = seen.user_id AND o.id > seen.id"
    )
    seen, lateness = {f"user-{user}": 0 for user in range(USERS)}, []
    while len(lateness) < DUE and datetime.now(UTC) < deadline:
        with keeper.database.transaction() as connection:
            rows = connection.execute(news, {"users": list(seen), "ids": list(seen.values())}).all()
        now = datetime.now(UTC)
        for user, number, due in rows:
            seen[user] = max(seen[user], number)
            lateness.append((now - due).total_seconds())
        time.sleep(0.02)
    return lateness


def under_load(spread: int) -> bool:
    with TemporaryDirectory() as home, Daykeeper(home=home, database_url=None) as keeper:
        environment = os.environ | {"DAYKEEPER_HOME": home, "DAYKEEPER_DATABASE_URL": ""}
        workers = [subprocess.Popen(WORKER, env=environment, cwd=home, stdout=subprocess.PIPE) for _ in range(2)]
        try:
            for worker in workers:
                assert worker.stdout and worker.stdout.readline()
            start = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=20)
            add(keeper, [start + timedelta(seconds=spread * number // DUE) for number in range(DUE)])
            lateness = watch(keeper, start + timedelta(seconds=spread + 120))
        finally:
            for worker in workers:
                worker.terminate()
                worker.communicate()
        with keeper.database.transaction() as connection:
            counts = select(func.count(), func.count(occurrences.c.reminder_uid.distinct()))
            rows, reminders = connection.execute(counts).one()
    marks = statistics.quantiles(lateness, n=100)
    print(
        f"{DUE:,} due {f'over {spread} s' if spread else 'in the same second'}: {rows:,} rows for {reminders:,} "
        f"reminders; lateness p50 {marks[49]:.2f} s, p95 {marks[94]:.2f} s, p99 {marks[98]:.2f} s, "
        f"most {max(lateness):.2f} s"
    )
    return rows == reminders == DUE


def at_rest() -> bool:
    """Passes over the two databases take turns, so that a busy machine weighs on both alike."""
    later, sizes = datetime.now(UTC) + timedelta(days=30), (100, 100_000)
    with (
        TemporaryDirectory() as one,
        TemporaryDirectory() as other,
        Daykeeper(home=one, database_url=None) as small,
        Daykeeper(home=other, database_url=None) as large,
    ):
        taken: dict[Daykeeper, list[float]] = {small: [], large: []}
        for keeper, size in zip(taken, sizes, strict=True):
            add(keeper, [later + timedelta(seconds=number) for number in range(size)])
        for keeper in [small, large] * IDLE_PASSES:
            started = time.perf_counter()
            keeper.deliver_due()
            taken[keeper].append(1000 * (time.perf_counter() - started))
    few, many = map(statistics.median, taken.values())
    print(f"idle pass: {few:.2f} ms with {sizes[0]} to come, {many:.2f} ms with {sizes[1]:,} (ratio {many / few:.2f})")
    return many / few < MOST_GROWTH


if __name__ == "__main__":
    sys.exit(not all([under_load(SECONDS), under_load(0), at_rest()]))
