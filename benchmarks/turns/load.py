"""Many users at once, over HTTP, on one `daykeeper serve` process and on two."""

import asyncio
import json
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median, quantiles

from script import CHAT, POEM, everyday, scripted_model
from servers import Server, serving
from sqlalchemy import func, select
from verdicts import at_least, at_most

from daykeeper import Daykeeper
from daykeeper.domain.ledger.entries import entries
from daykeeper.domain.memory.memory import memories
from daykeeper.domain.people.access.credentials import Credentials
from daykeeper.domain.schedule.reminders import reminders

USERS, BURST_TURNS, STEADY_SECONDS = 500, 5, 20
FEW = 40
_numbers = count(1000)


@dataclass(frozen=True)
class Sample:
    seconds: float
    is_chat: bool
    wrote: bool
    error: str | None


@dataclass
class User:
    """Speaks bare HTTP/1.1, since a client library would take much of the processor that the servers need."""

    id: str
    token: str

    async def say(self, server: Server, is_chat: bool) -> Sample:
        text = CHAT if is_chat else everyday(next(_numbers))
        body = json.dumps({"text": text, "thread": self.id}).encode()
        head = (
            f"POST /api/v1/chat/messages HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {self.token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        )
        started = time.perf_counter()
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(head.encode() + body)
        response = (await asyncio.wait_for(reader.read(), 300)).decode()
        writer.close()
        seconds = time.perf_counter() - started
        reply = json.loads(response.partition("\r\n\r\n")[2]) if response.startswith("HTTP/1.1 200") else None
        is_right = reply and (reply["reply"] == POEM if is_chat else reply["cards"][0]["status"] == "done")
        wrote = bool(is_right) and not is_chat and reply["cards"][0]["tool"] != "ledger_summary"
        return Sample(seconds, is_chat, wrote, None if is_right else response[-300:])


async def _burst(users: Sequence[User], servers: Sequence[Server], turns: int) -> list[Sample]:
    """All begin at once, and each sends the next message on getting a reply. Every fifth message needs the model."""

    async def talk(number: int, user: User) -> list[Sample]:
        sent = range(number, number + turns)
        return [await user.say(servers[each % len(servers)], is_chat=each % 5 == 0) for each in sent]

    return [each for found in await asyncio.gather(*map(talk, count(), users)) for each in found]


async def _steady(users: Sequence[User], servers: Sequence[Server], rate: float) -> list[Sample]:
    """Messages arrive at random, at the same moments in each run, whether or not earlier ones have been answered."""
    arrivals, due, sending = random.Random(0), time.perf_counter(), []
    for number in range(int(rate * STEADY_SECONDS)):
        due += arrivals.expovariate(rate)
        await asyncio.sleep(due - time.perf_counter())
        user, server = users[number % len(users)], servers[number % len(servers)]
        sending.append(asyncio.create_task(user.say(server, is_chat=number % 5 == 0)))
    return await asyncio.gather(*sending)


@contextmanager
def _cluster(home: Path, url: str, processes: int, model_seconds: float) -> Iterator[list[Server]]:
    with ExitStack() as stack:
        model = stack.enter_context(scripted_model(model_seconds))
        variables = {"DAYKEEPER_HOME": str(home), "DAYKEEPER_DATABASE_URL": url}
        variables |= {"OPENAI_BASE_URL": model, "DAYKEEPER_MODEL": "scripted"}
        yield [stack.enter_context(serving(**variables)) for _ in range(processes)]


def new_users(keeper: Daykeeper, group: str, number: int) -> list[User]:
    users = []
    for name in (f"{group}-{each}" for each in range(number)):
        with keeper.unit(name) as unit:
            users.append(User(name, Credentials(unit.connection, unit.moment).make_token(name, "benchmark")[1]))
    return users


def _rows(keeper: Daykeeper, users: Sequence[User]) -> int:
    with keeper.database.transaction() as connection:
        ids = [user.id for user in users]
        counts = (select(func.count()).where(table.c.user_id.in_(ids)) for table in (entries, reminders, memories))
        return sum(connection.execute(each).scalar_one() for each in counts)


def _everyday_times(samples: Sequence[Sample]) -> list[float]:
    return [1000 * each.seconds for each in samples if not each.is_chat]


def _figures(samples: Sequence[Sample]) -> str:
    times = _everyday_times(samples)
    return f"everyday turns p50 {median(times):,.0f} ms, p99 {quantiles(times, n=100)[98]:,.0f} ms"


def _measure(keeper: Daykeeper, home: Path, url: str, processes: int) -> bool:
    users, warmers = new_users(keeper, f"load{processes}", USERS), new_users(keeper, f"warm{processes}", 10)
    with _cluster(home, url, processes, 0.3) as servers:
        asyncio.run(_burst(warmers, servers, 10))
        started = time.perf_counter()
        burst = asyncio.run(_burst(users, servers, BURST_TURNS))
        peak = len(burst) / (time.perf_counter() - started)
        memory = " + ".join(f"{each.peak_megabytes():.0f}" for each in servers)
        quick = asyncio.run(_steady(users, servers, peak / 2))
    with _cluster(home, url, processes, 2) as servers:
        asyncio.run(_burst(warmers, servers, 5))
        slow = asyncio.run(_steady(users, servers, peak / 2))

    samples = [*burst, *quick, *slow]
    errors = [each.error for each in samples if each.error]
    print(
        f"{processes} process(es), a burst of {USERS} users: {peak:.0f} turns a second; {_figures(burst)}; {memory} MB"
    )
    print(f"  at half of that, with a 0.3 s model: {_figures(quick)}; with a 2 s model: {_figures(slow)}", *errors[:3])
    astray = abs(sum(each.wrote for each in samples) - _rows(keeper, users))
    slowed = median(_everyday_times(slow)) / median(_everyday_times(quick))
    return all(
        [
            at_most("errors", len(errors), 0),
            at_most("writes lost or doubled", astray, 0),
            at_most("median with a 2 s model over a 0.3 s one", slowed, 2),
        ]
    )


def under_load(home: Path, url: str) -> bool:
    with Daykeeper(home=home, database_url=url) as keeper:
        met = [_measure(keeper, home, url, processes) for processes in (1, 2)]
    return all(met)


def in_a_burst(home: Path, url: str, turns: int = 480) -> bool:
    """The same number of everyday turns, FEW at a time and all at once. Each way is run twice, in turn."""

    async def send(users: Sequence[User], server: Server) -> None:
        samples = await asyncio.gather(*(user.say(server, is_chat=False) for user in users))
        errors = [each.error for each in samples if each.error]
        assert not errors, errors[0]

    with Daykeeper(home=home, database_url=url) as keeper, _cluster(home, url, 1, 0) as [server]:
        users, seconds = new_users(keeper, "burst", turns), {FEW: 0.0, turns: 0.0}
        for size, counts in ((FEW, False), (FEW, True), (turns, True), (turns, True), (FEW, True)):
            began = time.perf_counter()
            for first in range(0, turns, size):
                asyncio.run(send(users[first : first + size], server))
            seconds[size] += (time.perf_counter() - began) * counts
    print("; ".join(f"{size} at once: {500 * each / turns:.1f} ms a turn" for size, each in seconds.items()))
    return at_least("share of the steady throughput that a burst keeps", seconds[FEW] / seconds[turns], 0.85)
