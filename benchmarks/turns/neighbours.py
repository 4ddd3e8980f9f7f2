"""What one user's import or export does to another user's turns and reminders, on the same server process."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
from load import User, new_users
from servers import Server, serving
from verdicts import at_most

from daykeeper import Daykeeper
from daykeeper.domain.schedule.inbox import take_unshown

WAITING_WRITES = 10
REMINDER_SECONDS = range(1, 120)

Work = Callable[[httpx.AsyncClient], Awaitable[object]]


def _statement(rows: int) -> bytes:
    lines = (f"2024-{n % 12 + 1:02}-{n % 28 + 1:02},order {n},-{n % 400 + 1}.50" for n in range(rows))
    return "\n".join(["Date,Description,Amount", *lines]).encode()


def _export(rows: int) -> bytes:
    """A third each of entries, fired reminders and memories."""
    each = range(rows // 3)
    ledger = [{"amount": "4.50", "currency": "USD", "date": "2024-01-01", "note": f"order {n}"} for n in each]
    fired = [{"text": f"pill {n}", "due": "2024-01-01T08:00:00Z"} for n in each]
    memories = [{"content": f"box {n} is in the attic"} for n in each]
    return json.dumps({"format": 1, "ledger": ledger, "notifications": fired, "memories": memories}).encode()


def _importing(content: bytes) -> Work:
    """Meanwhile its user goes on writing, by forms and by chat."""

    async def work(api: httpx.AsyncClient) -> None:
        sent = [asyncio.create_task(api.post("/imports", params={"name": "file"}, content=content))]
        for number in range(WAITING_WRITES):
            await asyncio.wait(sent[:1], timeout=0.4)
            sent.append(asyncio.create_task(api.post("/ledger/entries", json={"amount": "3", "note": "tea"})))
            message = {"text": ("午饭 28", "taxi 20 yesterday")[number % 2], "thread": f"{time.time()}"}
            sent.append(asyncio.create_task(api.post("/chat/messages", json=message)))
        for response in await asyncio.gather(*sent):
            response.raise_for_status()

    return work


async def _exporting(api: httpx.AsyncClient) -> None:
    (await api.get("/account/export")).raise_for_status()


async def _beside(keeper: Daykeeper, server: Server, busy: User, work: Work, name: str) -> tuple[float, float]:
    """The other user's slowest turn and latest reminder, in seconds. Both users have one due every second."""
    [other] = new_users(keeper, name, 1)
    start = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=1)
    due = [{"text": "ping", "upcoming": [(start + timedelta(seconds=n)).isoformat()]} for n in REMINDER_SECONDS]
    for user in (busy, other):
        archive = {"format": 1, "reminders": due}
        assert keeper.call(user.id, "import_archive", archive=archive).ok
    turns, lateness = [], []

    def look_at_inbox() -> None:
        with keeper.database.transaction() as connection:
            lateness.extend(
                (datetime.now(UTC) - each.due).total_seconds() for each in take_unshown(connection, other.id)
            )

    async def talk() -> None:
        while not working.done():
            sample = await other.say(server, is_chat=False)
            assert not sample.error, sample.error
            turns.append(sample.seconds)
            await asyncio.sleep(0.2)

    address, headers = f"http://127.0.0.1:{server.port}/api/v1", {"Authorization": f"Bearer {busy.token}"}
    async with httpx.AsyncClient(base_url=address, headers=headers, timeout=900, trust_env=False) as api:
        began, working = time.perf_counter(), asyncio.ensure_future(work(api))
        talking = asyncio.create_task(talk())
        while not talking.done():
            await asyncio.to_thread(look_at_inbox)
            await asyncio.sleep(0.05)
        await asyncio.gather(working, talking)
    seconds = time.perf_counter() - began
    for _ in range(30):  # For those that the work kept back until its end.
        await asyncio.sleep(0.05)
        look_at_inbox()
    print(f"{name}, {seconds:.0f} s: slowest turn {max(turns):.2f} s, latest reminder {max(lateness):.2f} s")
    return max(turns), max(lateness)


def beside_a_busy_user(home: Path, url: str, rows: int = 30_000) -> bool:
    with (
        Daykeeper(home=home, database_url=url) as keeper,
        serving(DAYKEEPER_HOME=str(home), DAYKEEPER_DATABASE_URL=url) as server,
    ):
        idle, importer, mover = new_users(keeper, "busy", 3)
        for _ in range(10):
            asyncio.run(idle.say(server, is_chat=False))
        turn, lateness = asyncio.run(_beside(keeper, server, idle, lambda _: asyncio.sleep(4), "Nothing"))
        cases = [
            (importer, _importing(_statement(rows)), f"Importing a statement of {rows:,} rows"),
            (mover, _importing(_export(rows)), f"Importing an export of {rows:,} rows"),
            (mover, _exporting, "Exporting them"),
        ]
        slowest, latest = map(max, zip(*(asyncio.run(_beside(keeper, server, *each)) for each in cases), strict=True))
    return at_most("seconds added to a turn", slowest - turn, 2) & at_most("to a reminder", latest - lateness, 2)
