"""What `daykeeper mcp` and `daykeeper skill` do beyond one call of a tool, and what `doctor` says of the servers."""

import sys
from collections.abc import Iterator
from pathlib import Path

from ...charsets import decoded
from ...domain.conversation.mcp.config import MAX_CONFIG
from ...domain.conversation.mcp.shared import shared_servers
from ...domain.conversation.skills.folders import examples, read_path
from ...domain.core.refusals import Refusal
from ...domain.people.users import OWNER
from ...language.wording import Localizer
from ..keeper import Daykeeper
from .boundary import FAILED
from .context import CommandContext
from .errors import CommandError
from .knowledge import call


def serve_mcp(command: CommandContext) -> None:
    from ..mcp.server import serve_stdio

    command.keeper.start_workers()  # The reminders that another assistant sets must ring.
    serve_stdio(command.keeper, command.user)


def add_servers(command: CommandContext, file: str) -> None:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            text = decoded(source.read(4 * MAX_CONFIG + 4))
    except OSError:
        text = None
    if text is None:
        raise CommandError(command.voice.say("mcp.config.unreadable", file=file))
    call(command, "mcp_server_save", config=text)


def list_server_tools(command: CommandContext, name: str) -> None:
    """Servers that work are listed even if another does not, which still fails the command."""
    outcome = command.keeper.call(command.user, "mcp_list_tools", server=name)
    if not outcome.ok:
        raise CommandError(outcome.text)
    command.show_outcome(outcome)
    if any("error" in each for each in outcome.data.values()):
        sys.exit(FAILED)


def add_skill(command: CommandContext, path: str, *, publish: bool) -> None:
    try:
        folder = read_path(Path(path) if Path(path).exists() else examples().get(path, Path(path)))
    except Refusal as refusal:
        raise CommandError(refusal.worded(command.voice)) from None
    call(command, "import_skill", text=folder.text, files=folder.files, publish=publish)
    if folder.left_out:
        command.screen.write(command.voice.say("skill.left_out", names=command.voice.listing(folder.left_out)), "quiet")


def checked_servers(keeper: Daykeeper, voice: Localizer) -> Iterator[tuple[bool, str]]:
    """Whether each of the owner's servers works, and what to say of it."""
    yield from ((False, fault.worded(voice)) for fault in shared_servers(keeper.settings.mcp_config).faults)
    if any(each["enabled"] for each in keeper.call(OWNER, "mcp_server_list").data or ()):
        for name, found in (keeper.call(OWNER, "mcp_list_tools").data or {}).items():
            yield "error" not in found, found.get("error") or voice.say("mcp.tools", name=name, count=found["count"])
