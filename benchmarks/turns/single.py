"""One turn at a time, through `graph.invoke`: against the two baselines, and as a thread grows."""

import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from baselines import floor, stock
from script import EVERYDAY, everyday, scripted_model
from sqlalchemy import text
from verdicts import at_least, at_most

from daykeeper import Daykeeper

WARM_UP, TURNS, STOCK_EVERY = 30, 500, 16
SETTLE = 0.001
"""Seconds before each turn, so that the release of the last one's lock does not fall in it."""
LONG, SAMPLES = 1000, 100
DIGITS_ALLOWANCE = 1.02
"""Turn 1,000's messages have longer numbers in them than turn 100's."""

_SIZE = text(
    "SELECT (SELECT sum(length(checkpoint::text) + length(metadata::text)) FROM checkpoints WHERE thread_id = :thread)"
    " + (SELECT sum(length(blob)) FROM checkpoint_blobs WHERE thread_id = :thread)"
    " + (SELECT coalesce(sum(length(blob)), 0) FROM checkpoint_writes WHERE thread_id = :thread)"
)


def _timed(invoke: Callable[..., Any], thread: str, turn: int, **options: Any) -> tuple[float, dict[str, Any]]:
    message = {"messages": [{"role": "user", "content": everyday(turn)}]}
    time.sleep(SETTLE)
    started = time.perf_counter()
    state = invoke(message, {"configurable": {"thread_id": thread}}, **options)
    return 1000 * (time.perf_counter() - started), state


def _ours(keeper: Daykeeper, user: str, turn: int) -> float:
    """Each user has one thread."""
    took, state = _timed(keeper.graph.invoke, user, turn, context={"user_id": user})
    assert [card["status"] for card in state["cards"]] == ["done"], state["cards"]
    assert not state["usage"]["model_calls"]
    return took


def against_baselines(home: Path, url: str) -> bool:
    """The three take turns, so that whatever else the machine does falls on all alike."""
    took: dict[str, list[float]] = {"Daykeeper": [], "floor": [], "stock": []}
    with (
        scripted_model(0.3) as model,
        Daykeeper(home=home, database_url=url, base_url=model, model="scripted") as keeper,
        stock(keeper, "stock", url, model) as agent,
    ):
        empty = floor(keeper)

        def least(message: Any, config: Any) -> Any:
            """Trimmed as our threads are, or its old checkpoints would slow it down."""
            state = empty.invoke(message, config, durability="exit")
            if keeper.threads.checkpointer.is_due_a_trim("floor"):
                keeper.threads.checkpointer.trim("floor")
            return state

        def usual(turn: int) -> float:
            """A new thread every ten of its turns, or its prompt would grow without end."""
            time_taken, state = _timed(agent.invoke, f"stock-{turn // STOCK_EVERY // 10}", turn)
            assert '"status":"done"' in state["messages"][-2].text, state["messages"][-2]
            return time_taken

        for turn in range(WARM_UP + TURNS):
            if turn == WARM_UP:
                took = {name: [] for name in took}
            # The turn after stock's long wait is slow, so each of the other two follows it as often.
            if turn % (2 * STOCK_EVERY) == 0:
                took["stock"].append(usual(turn))
            took["Daykeeper"].append(_ours(keeper, "everyday", turn))
            if turn % (2 * STOCK_EVERY) == STOCK_EVERY:
                took["stock"].append(usual(turn))
            took["floor"].append(_timed(least, "floor", turn)[0])
    ours, bare, agents = map(median, took.values())
    print(f"An everyday turn, median: Daykeeper {ours:.1f} ms, floor {bare:.1f} ms, stock {agents:.0f} ms")
    for kind, message in enumerate(EVERYDAY):
        print(f"         {median(took['Daykeeper'][kind :: len(EVERYDAY)]) / bare:.2f} floors: {message}")
    return all([at_least("times faster than stock", agents / ours, 20), at_most("times the floor", ours / bare, 3.5)])


def as_a_thread_grows(home: Path, url: str) -> bool:
    """Turns 951 to 1,050 of one thread alternate with turns 10 to 14 of twenty others."""
    with Daykeeper(home=home, database_url=url) as keeper:
        sizes, late, early = [], [], []
        for turn in range(LONG + SAMPLES // 2):
            sample = turn - (LONG - SAMPLES // 2)
            if sample >= 0:
                young, step = f"young-{sample // 5}", sample % 5
                for before in range(0 if step else 9):
                    _ours(keeper, young, before + 1)
                early.append(_ours(keeper, young, 10 + step))
            took = _ours(keeper, "old", turn)
            late += [took] * (sample >= 0)
            if turn + 1 in (100, LONG):
                with keeper.database.transaction() as connection:
                    sizes.append(connection.scalar(_SIZE, {"thread": "old"}))
    print(
        f"Turn 10 takes {median(early):.1f} ms and turn 1,000 {median(late):.1f} ms. "
        f"The thread's checkpoints hold {sizes[0]:,} bytes at turn 100 and {sizes[1]:,} at turn 1,000"
    )
    cost = at_most("turn 1,000 over turn 10", median(late) / median(early), 1.2)
    return at_most("checkpoints at turn 1,000 over turn 100", sizes[1] / sizes[0], DIGITS_ALLOWANCE) and cost
