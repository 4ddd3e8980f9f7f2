"""`daykeeper export`."""

from pathlib import Path

from ...domain.exports import EXTENSIONS, Format, export_ledger
from ...domain.refusals import Refusal
from ...tools.attachments import write_whole
from .boundary import Complaint
from .text import as_json
from .visit import Visit


def export_to(visit: Visit, path: Path | None, format: str | None, period: str) -> None:
    suffix = path.suffix.lower() if path else ""
    chosen: list[Format] = [
        name for name, extension in EXTENSIONS.items() if format == name or (not format and suffix == f".{extension}")
    ]
    if not chosen:
        if period:
            raise Complaint(visit.say("export.whole"))
        _export_all(visit, path)
        return
    if path is None and visit.screen.is_terminal and chosen[0] in ("xlsx", "pictures"):
        raise Complaint(visit.say("export.not_text"))
    try:
        with visit.keeper.unit(visit.user) as unit:
            content, count = export_ledger(unit, chosen[0], period)
    except Refusal as refusal:
        raise Complaint(refusal.worded(visit.voice)) from None
    if write_out(visit, path, content):
        visit.screen.write(
            visit.say("export.done", rows=visit.voice.say("entry.count", count=count), path=path), "done"
        )


def _export_all(visit: Visit, path: Path | None) -> None:
    data = visit.keeper.export(visit.user)
    if not write_out(visit, path, as_json(data)):
        return
    counted = {"entry": "ledger", "reminder": "reminders", "memory": "memories", "conversation": "conversations"}
    rows = [visit.voice.say(f"{noun}.count", count=len(data[key])) for noun, key in counted.items()]
    visit.screen.write(visit.say("export.done", rows=visit.voice.listing(rows), path=path), "done")


def write_out(visit: Visit, path: Path | None, content: bytes) -> bool:
    """Whether it went to a file, so that there is room for a message beside it."""
    if path is None:
        visit.screen.raw(content)
        return False
    try:
        if path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
            path.write_bytes(content)
            return False
        write_whole(path.expanduser().resolve(), content)
    except OSError as error:
        raise Complaint(visit.say("export.unwritable", path=path, reason=error.strerror)) from None
    return True
