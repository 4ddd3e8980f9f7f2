import asyncio
import time

from daykeeper.storage import queues
from daykeeper.storage.queues import Admission, give_up_place


def run(admission, works):
    """Starts them in order, and returns the numbers of those that have begun after each step."""
    begun = []

    async def work(number, step):
        async with admission.aplace():
            begun.append(number)
            await step()

    async def main():
        tasks = [asyncio.create_task(work(*each)) for each in enumerate(works)]
        await asyncio.sleep(0.05)
        first = list(begun)
        tasks[0].cancel()
        await asyncio.sleep(0.05)
        return first, list(begun)

    return asyncio.run(main())


async def stay():
    await asyncio.Event().wait()


async def wait_aside():
    give_up_place()
    await stay()


def test_work_begins_in_order_as_places_are_left_or_given_up(monkeypatch):
    monkeypatch.setattr(queues, "LONGEST_STAY", 600)
    assert run(Admission(2), [stay] * 5) == ([0, 1], [0, 1, 2])
    assert run(Admission(2), [stay, wait_aside, stay, stay, stay]) == ([0, 1, 2], [0, 1, 2, 3])


def test_work_that_stays_long_keeps_nobody_out(monkeypatch):
    monkeypatch.setattr(queues, "LONGEST_STAY", 0.05)
    admission, began = Admission(1), time.monotonic()
    with admission.place(), admission.place():
        assert time.monotonic() - began >= 0.05
