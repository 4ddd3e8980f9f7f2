"""`daykeeper say` from a cold start, and beside a running server."""

import os
import subprocess
import time
from pathlib import Path
from statistics import median

from servers import DAYKEEPER, serving
from verdicts import at_least

RUNS = 5


def _seconds(variables: dict[str, str]) -> float:
    """The median of some runs, after one that sets things up."""
    took = []
    for _ in range(RUNS + 1):
        started = time.perf_counter()
        said = subprocess.check_output([*DAYKEEPER, "say", "lunch 12.50"], env=os.environ | variables, text=True)
        took.append(time.perf_counter() - started)
        assert "12.50" in said, said
    return median(took[1:])


def say_beside_a_server(home: Path, _url: str) -> bool:
    variables = {"DAYKEEPER_HOME": str(home / "say")}
    cold = _seconds(variables)
    with serving(**variables):
        beside = _seconds(variables)
    print(f"`daykeeper say` takes {cold:.2f} s from a cold start and {beside:.2f} s beside a server")
    return at_least("times faster beside a server", cold / beside, 3)
