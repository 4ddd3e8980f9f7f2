"""`daykeeper export`."""

from pathlib import Path
from tempfile import gettempdir

from ...domain.ledger.exports import EXTENSIONS, Format, export_ledger
from ..files.exports import spool_export
from .context import CommandContext
from .errors import CommandError
from .text import as_json


def export_to(command: CommandContext, path: Path | None, format: str | None, period: str) -> None:
    suffix = path.suffix.lower() if path else ""
    chosen: list[Format] = [
        name for name, extension in EXTENSIONS.items() if format == name or (not format and suffix == f".{extension}")
    ]
    if not chosen:
        if period:
            raise CommandError(command.say("export.whole"))
        _export_all(command, path)
        return
    if path is None and command.screen.is_terminal and chosen[0] in ("xlsx", "pictures"):
        raise CommandError(command.say("export.not_text"))
    with command.keeper.unit(command.user) as unit:
        content, count = export_ledger(unit, chosen[0], period)
    if command.write_out(path, content):
        command.screen.write(
            command.say("export.done", rows=command.voice.say("entry.count", count=count), path=path), "done"
        )


def _export_all(command: CommandContext, path: Path | None) -> None:
    try:
        with command.keeper.unit(command.user, lock=True) as unit:
            data, blocks = spool_export(unit, as_json)
    except OSError as error:
        raise CommandError(command.say("export.unwritable", path=gettempdir(), reason=error.strerror)) from None
    if not command.write_out(path, blocks):
        return
    counted = {"entry": "ledger", "reminder": "reminders", "memory": "memories", "conversation": "conversations"}
    rows = [command.voice.say(f"{noun}.count", count=len(data[key])) for noun, key in counted.items()]
    command.screen.write(command.say("export.done", rows=command.voice.listing(rows), path=path), "done")
    if names := [name for each in data["enter_again"].values() for name in each]:
        command.screen.write(command.voice.say("import.secrets_left_out", names=command.voice.listing(names)), "quiet")
