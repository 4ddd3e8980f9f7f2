"""Giving what the local reader is unsure of straight to the likeliest subgraph, whose model can hand it on."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ..state import Likely, Routing, Task


def for_model(routing: Routing, text: str, *, sure: bool) -> Routing:
    """One task if the split or a domain is in doubt. Otherwise one for each run of requests in a domain."""
    if not sure:
        return routing.model_copy(update={"tasks": [as_one(routing.tasks, text).model_copy(update={"goal": None})]})
    runs = [list(run) for _, run in groupby(routing.tasks, key=lambda task: task.domain)]
    tasks: list[Task] = []
    for run in runs:
        words = text if len(runs) == 1 else "\n".join(task.text for task in run)
        tasks += [as_one(run, words)] if len(run) > 1 and any(task.needs_model for task in run) else run
    numbered = [task.model_copy(update={"number": number}) for number, task in enumerate(tasks)]
    return routing.model_copy(update={"tasks": numbered})


def as_one(tasks: Sequence[Task], text: str) -> Task:
    """One task for a model in place of these, in the domain that has most of their words."""
    if len(tasks) == 1 and tasks[0].needs_model:
        return tasks[0]
    changes = [task for task in tasks if task.likely.goal == "change"]
    read = changes or [task for task in tasks if task.likely.tools] or tasks
    domains: Counter[str] = Counter()
    for task in read:
        domains[task.domain] += len(task.text)
    likely = Likely(
        goal=read[0].likely.goal if len({task.likely.goal for task in read}) == 1 else None,
        tools=[name for task in tasks for name in task.likely.tools],
        domains=list(domains),
    )
    [(domain, _)] = domains.most_common(1)
    waits = all(task.waits for task in tasks)
    return Task(number=0, domain=domain, text=text, waits=waits, likely=likely, parts=list(tasks))
