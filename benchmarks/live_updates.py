"""How soon a change is heard, and what announcing it costs: `uv run python benchmarks/live_updates.py`.

A second Daykeeper listens on its own connection. Turns are timed in alternating rounds with the triggers on and off.
"""

import time
from pathlib import Path
from queue import SimpleQueue
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import text

from daykeeper import Daykeeper
from daykeeper.storage.announcements import Announcement, announce

ROUNDS, TURNS, ROWS = 10, 20, 100_000
MARKER = Announcement("marker")


def turn_time(keeper: Daykeeper) -> float:
    started = time.perf_counter()
    message = {"messages": [{"role": "user", "content": "lunch 28"}]}
    keeper.graph.invoke(message, {"configurable": {"thread_id": "bench"}}, context={"user_id": "ann"})
    return 1000 * (time.perf_counter() - started)


def cost_of_triggers(keeper: Daykeeper) -> None:
    times: dict[str, list[float]] = {"DISABLE": [], "ENABLE": []}
    for state in ROUNDS * list(times):
        with keeper.database.transaction() as connection:
            for table in ("changes", "turns"):
                connection.execute(text(f"ALTER TABLE {table} {state} TRIGGER USER"))
        times[state] += [turn_time(keeper) for _ in range(TURNS + 1)][1:]
    print(f"An everyday turn: {median(times['ENABLE']):.1f} ms, and {median(times['DISABLE']):.1f} ms with no triggers")


def delay(keeper: Daykeeper, heard: SimpleQueue[Announcement]) -> None:
    times = []
    for _ in range(ROUNDS * TURNS):
        started = time.perf_counter()
        keeper.call("bob", "ledger_insert", amount="3", note="tea")
        heard.get()
        times.append(1000 * (time.perf_counter() - started))
    print(f"From the start of a write until it is heard: {median(times):.1f} ms")


def events_of_import(keeper: Daykeeper, heard: SimpleQueue[Announcement], file: Path) -> None:
    file.write_text("date,description,amount\n" + "".join(f"2025-05-20,shop {n},-{n}.50\n" for n in range(ROWS)))
    assert keeper.import_file("bob", file).ok
    with keeper.database.transaction() as connection:
        announce(connection, "bob", MARKER.kind)
    print(f"An import of {ROWS:,} rows announces {[each.kind for each in iter(heard.get, MARKER)]}")


def main() -> None:
    heard: SimpleQueue[Announcement] = SimpleQueue()
    with (
        TemporaryDirectory() as home,
        Daykeeper(home=home, database_url=None) as writer,
        Daykeeper(home=home, database_url=None) as server,
        server.database.listener.following("bob", heard.put),
    ):
        heard.get()
        cost_of_triggers(writer)
        delay(writer, heard)
        events_of_import(writer, heard, Path(home) / "bank.csv")


if __name__ == "__main__":
    main()
