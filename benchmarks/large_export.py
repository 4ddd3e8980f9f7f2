"""Imports ten years of entries with their photos, exports them, and imports that export for another user.

uv run python benchmarks/large_export.py [PHOTOS [KILOBYTES]]
"""

import base64
import json
import os
import subprocess
import sys
import time
from datetime import date, timedelta
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

ENTRIES = 18_250


def write_sample(path: Path, photos: int, kilobytes: int) -> None:
    days = (date(2016, 1, 1) + timedelta(days=number // 5) for number in range(ENTRIES))
    ledger = [{"uid": str(uuid4()), "amount": "4.50", "currency": "USD", "date": str(day)} for day in days]
    sources = {}
    with path.open("w") as file:
        file.write('{"format": 1, "pictures": [')
        for number, entry in enumerate(ledger[:photos]):
            photo = b"\xff\xd8\xff" + os.urandom(kilobytes * 1024)
            sources[sha256(photo).hexdigest()[:24]] = [entry["uid"]]
            picture = {"name": f"{number}.jpg", "content": base64.b64encode(photo).decode()}
            file.write(("," if number else "") + json.dumps(picture))
        file.write(f'], "ledger": {json.dumps(ledger)}, "entry_sources": {json.dumps(sources)}}}')


def measure(home: Path, *arguments: str | Path) -> None:
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "daykeeper", "--home", home, *arguments]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The command failed.")
    print(f"{arguments[0]}: {time.perf_counter() - began:.0f} s, peak {usage.ru_maxrss // 1024} MB", flush=True)


def main(photos: int = 1000, kilobytes: int = 1000) -> None:
    with TemporaryDirectory() as folder:
        home, path = Path(folder, "home"), Path(folder, "export.json")
        write_sample(path, photos, kilobytes)
        measure(home, "import", path)
        measure(home, "export", path)
        print(f"The export is {path.stat().st_size // 2**20} MB.", flush=True)
        measure(home, "import", path, "--user", "another")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
