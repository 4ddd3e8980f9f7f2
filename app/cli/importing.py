"""`daykeeper import`, and files that are dropped into the chat."""

import base64
import shlex
import sys
from contextlib import suppress
from getpass import getpass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from ...domain.core.refusals import Refusal
from ...language.reader import read_verdict
from ...nodes.routing.attachments import MAX_MEGABYTES
from ...nodes.state import Card
from ...tools.runtime.outcome import Outcome
from ..files.file import File
from ..files.formats import format_of
from .context import CommandContext
from .errors import CommandError

_LONGEST_LINE = 2000


def import_from(command: CommandContext, path: Path, options: dict[str, Any], *, preview: bool, yes: bool) -> None:
    """At a terminal, a statement is previewed first and questions are asked. A script gets neither."""
    importing = _Import(command, path, options)
    if preview or (importing.attended and importing.is_statement and not yes):
        if not importing.is_statement:
            raise CommandError(command.say("import.no_preview"))
        outcome = importing.settled(preview=True)
        command.show([Card(text=outcome.text, table=outcome.table)])
        if preview or not (outcome.data["imported"] or outcome.data["to_merge"]):
            return
        if not importing.agrees(command.voice.say("proposal.ask")):
            return
    outcome = importing.settled()
    if outcome.proposal_id:
        if not (yes or importing.attended):
            raise CommandError(f"{outcome.text}\n{command.say('import.needs_yes')}")
        if not (yes or importing.agrees(outcome.text)):
            return
        if not (outcome := command.keeper.confirm(command.user, outcome.proposal_id)).ok:
            raise CommandError(outcome.text)
    command.show_outcome(outcome)


def dropped_files(text: str) -> list[Path]:
    """The files that a line names, if that is all it holds. Terminals quote or escape a dropped path."""
    if len(text) > _LONGEST_LINE:
        return []
    spellings = [[text.strip("\"'")]]
    with suppress(ValueError):
        spellings.append(shlex.split(text))
    for names in spellings:
        with suppress(OSError, RuntimeError, ValueError):
            paths = [Path(unquote(urlsplit(n).path) if n.startswith("file://") else n).expanduser() for n in names]
            # A word such as "notes" is a message, even where a file has that name.
            if paths and all(each.is_file() and (each.suffix or len(each.parts) > 1) for each in paths):
                return paths
    return []


def as_blocks(paths: list[Path], command: CommandContext) -> list[dict[str, str]]:
    """The files as a message's content."""
    blocks = []
    for path in paths:
        try:
            file = File.at(path, MAX_MEGABYTES)
        except Refusal as refusal:
            raise CommandError(refusal.worded(command.voice)) from None
        data = base64.b64encode(file.content).decode()
        blocks.append({"type": "file", "base64": data, "mime_type": "application/octet-stream", "name": file.name})
    return blocks


class _Import:
    def __init__(self, command: CommandContext, path: Path, options: dict[str, Any]) -> None:
        self._command, self._path = command, path
        self._options = {name: value for name, value in options.items() if value is not None}
        self.attended = sys.stdin.isatty() and command.screen.is_terminal
        if path.exists() and not path.is_file():  # A pipe can be read only once.
            self.attended = self.is_statement = False
            return
        try:
            self.is_statement = format_of(File.at(path)).tool == "import_statement"
        except Refusal as refusal:
            raise CommandError(refusal.worded(command.voice)) from None

    def settled(self, **more: Any) -> Outcome:
        """Import, asking each question that comes back."""
        while (outcome := self._run(more)).question and (slot := outcome.question.slot):
            values = [str(choice.value) for choice in outcome.question.choices]
            if not self.attended:
                option = f"--{slot.replace('_', '-')} {' | '.join(map(shlex.quote, values)) or '…'}"
                raise CommandError(f"{outcome.text}\n{self._command.say('import.settle', option=option)}")
            answer = self._ask(outcome.text, hidden=slot == "password")
            answer = dict(zip(map(str, range(1, len(values) + 1)), values, strict=True)).get(answer, answer)
            if not answer or (values and answer not in values):
                raise CommandError(self._command.say("import.left"))
            self._options[slot] = answer
        if not (outcome.ok or outcome.proposal_id):
            raise CommandError(outcome.text)
        return outcome

    def agrees(self, question: str) -> bool:
        verdict = read_verdict(self._ask(question))
        if not (agreed := bool(verdict and verdict.verdict == "yes")):
            self._command.screen.write(self._command.say("import.left"))
        return agreed

    def _run(self, more: dict[str, Any]) -> Outcome:
        command = self._command
        bar = Progress(TextColumn(command.say("import.working")), BarColumn(), TaskProgressColumn())
        task = bar.add_task("", total=None)
        if self.is_statement:
            more = more | {"progress": lambda done, total: bar.update(task, completed=done, total=total)}
        with command.screen.live(bar):
            return command.keeper.import_file(command.user, self._path, **self._options, **more)

    def _ask(self, question: str, *, hidden: bool = False) -> str:
        self._command.screen.write(question, "asking")
        try:
            return (getpass if hidden else input)("› ").strip()
        except EOFError:
            return ""
