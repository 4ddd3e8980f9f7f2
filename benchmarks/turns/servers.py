"""Real `daykeeper serve` processes."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DAYKEEPER = [sys.executable, "-m", "daykeeper"]


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    def peak_megabytes(self) -> float:
        """Linux only."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024


@contextmanager
def serving(**variables: str) -> Iterator[Server]:
    command = [*DAYKEEPER, "serve", "--port", "0"]
    with subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            [port] = re.findall(r"127\.0\.0\.1:(\d+)", process.stdout.readline())
            yield Server(process.pid, int(port))
        finally:
            process.terminate()
