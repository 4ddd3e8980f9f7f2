import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from daykeeper.storage.errors import DatabaseUnavailable, LockTimeout


@pytest.fixture
def rival(new_database, database_url):
    """Shares nothing with `database` but Postgres, like another process."""
    return new_database(database_url=database_url)


def is_free(database, key):
    try:
        with database.locks.hold(key, timeout=0):
            return True
    except LockTimeout:
        return False


def test_a_key_has_one_holder_and_other_keys_are_free(database, rival, eventually):
    with pytest.raises(KeyError), database.locks.hold("线程\0\ud800"):
        assert not is_free(database, "线程\0\ud800")
        assert not is_free(rival, "线程\0\ud800")
        assert is_free(database, "another") and is_free(rival, "a third")
        raise KeyError
    eventually(lambda: is_free(rival, "线程\0\ud800"))


def test_threads_loops_and_connections_take_turns(database, rival):
    count = 0

    def in_thread(locks):
        nonlocal count
        for _ in range(10):
            with locks.hold("count"):
                seen = count
                time.sleep(0.001)
                count = seen + 1

    async def add(locks):
        nonlocal count
        async with locks.ahold("count"):
            seen = count
            await asyncio.sleep(0.001)
            count = seen + 1

    async def in_loop(locks):
        await asyncio.gather(*(add(locks) for _ in range(10)))

    with ThreadPoolExecutor(8) as pool:
        everyone = [database.locks, database.locks, rival.locks]
        work = [pool.submit(in_thread, locks) for locks in everyone]
        work += [pool.submit(asyncio.run, in_loop(locks)) for locks in everyone]
        for done in work:
            done.result()
    assert count == 60


def test_waiters_are_served_in_order_and_take_no_threads(database):
    served = []

    async def wait(number):
        async with database.locks.ahold("thread"):
            served.append(number)

    async def main():
        async with database.locks.ahold("thread"):
            threads = set(threading.enumerate())
            waiters = [asyncio.create_task(wait(number)) for number in range(100)]
            await asyncio.sleep(0.05)
            assert served == [] and set(threading.enumerate()) <= threads
        await asyncio.gather(*waiters)

    asyncio.run(main())
    assert served == list(range(100))


def test_cancelling_at_any_moment_leaves_the_lock_free(database, rival, eventually):
    async def hold():
        async with database.locks.ahold("thread"):
            await asyncio.Event().wait()

    async def main():
        for step in range(30):
            tasks = [asyncio.create_task(hold()) for _ in range(3)]
            await asyncio.sleep(step / 10_000)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        async with database.locks.ahold("thread", timeout=60):
            with pytest.raises(LockTimeout):
                await database.locks.ahold("thread", timeout=0.01).__aenter__()

    asyncio.run(main())
    eventually(lambda: is_free(rival, "thread"))


def test_all_locks_share_one_connection_outside_the_pool(database_url, new_database, ask):
    database = new_database(database_url=database_url, pool_size=1)
    with ExitStack() as stack:
        for number in range(20):
            stack.enter_context(database.locks.hold(str(number)))
        most = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' GROUP BY pid ORDER BY 1 DESC"
        assert ask(database, most) == 20


def test_a_killed_holder_frees_its_lock(database, database_url, new_child):
    child = new_child(DAYKEEPER_DATABASE_URL=database_url)
    assert child.run("(held := database.locks.hold('thread')).__enter__()") == "None"
    assert not is_free(database, "thread")
    child.kill()
    with database.locks.hold("thread", timeout=60):
        pass


def test_a_lost_connection_is_replaced_and_held_locks_are_taken_again(
    database, rival, database_name, shared_server, eventually
):
    with database.locks.hold("thread"):
        shared_server.cut_connections(database_name)
        assert is_free(database, "another")
        assert not is_free(database, "thread")
        assert not is_free(rival, "thread")
    eventually(lambda: is_free(rival, "thread"))


def test_closing_frees_locks_and_turns_waiters_away(database, rival, eventually):
    async def main():
        async with database.locks.ahold("thread"):
            waiter = asyncio.create_task(database.locks.ahold("thread").__aenter__())
            await asyncio.sleep(0)
            database.close()
            with pytest.raises(DatabaseUnavailable):
                await waiter
            eventually(lambda: is_free(rival, "thread"))

    asyncio.run(main())
