"""What a turn costs: `uv run python benchmarks/turns [PART ...]`, by default every one of PARTS.

`burst=200` and `neighbours=5000` give those two another number of turns or rows.
It starts a Postgres of its own and a scripted model, and needs a quiet machine. Exits 1 if a target is missed.
"""

import os
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from load import in_a_burst, under_load
from neighbours import beside_a_busy_user
from refusals import refusing
from single import against_baselines, as_a_thread_grows
from start import say_beside_a_server

from daykeeper.storage.cluster import Cluster

PARTS = {
    "baselines": against_baselines,
    "growth": as_a_thread_grows,
    "load": under_load,
    "burst": in_a_burst,
    "neighbours": beside_a_busy_user,
    "refusals": refusing,
    "say": say_beside_a_server,
}


def main(arguments: list[str]) -> int:
    wanted = {name: sizes for name, *sizes in (each.split("=") for each in arguments or PARTS)}
    if unknown := wanted.keys() - PARTS.keys():
        sys.exit(f"There is no part named {min(unknown)}. Choose from {', '.join(PARTS)}.")
    for name in [name for name in os.environ if name.startswith(("DAYKEEPER_", "OPENAI_", "LANGSMITH_"))]:
        del os.environ[name]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or a cold start would include compiling.
    with TemporaryDirectory() as home, chdir(home):  # Away from any .env file.
        cluster = Cluster(Path(home))
        url = f"postgresql://?{urlencode(cluster.join())}"
        try:
            met = [PARTS[name](Path(home), url, *map(int, sizes)) for name, sizes in wanted.items()]
        finally:
            cluster.leave()
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
