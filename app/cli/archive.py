"""`daykeeper export` and `daykeeper import`."""

import os
from pathlib import Path
from tempfile import mkstemp

from .boundary import Complaint
from .text import as_json
from .visit import Visit


def export_to(visit: Visit, path: Path | None) -> None:
    data = visit.keeper.export(visit.user)
    if path is None:
        visit.screen.json(data)
        return
    try:
        if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
            path.write_bytes(as_json(data))
            return
        _replace(path.expanduser().resolve(), as_json(data))
    except OSError as error:
        raise Complaint(visit.say("export.unwritable", path=path, reason=error.strerror)) from None
    counted = {"entry": "ledger", "reminder": "reminders", "memory": "memories", "conversation": "conversations"}
    rows = [visit.voice.say(f"{noun}.count", count=len(data[key])) for noun, key in counted.items()]
    visit.screen.write(visit.say("export.done", rows=visit.voice.listing(rows), path=path), "done")


def import_from(visit: Visit, path: Path) -> None:
    with visit.screen.waiting(visit.say("working")):
        outcome = visit.keeper.import_file(visit.user, path)
    if not outcome.ok:
        raise Complaint(outcome.text)
    visit.show_outcome(outcome)


def _replace(path: Path, content: bytes) -> None:
    """The file is whole or as it was, and only its owner can read it."""
    descriptor, name = mkstemp(dir=path.parent, prefix=".daykeeper-")
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
