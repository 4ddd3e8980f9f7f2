"""What `daykeeper mcp` and `daykeeper skill` do beyond one call of a tool, and what `doctor` says of the servers."""

import sys
from collections.abc import Iterator
from pathlib import Path

from ...domain.accounts import OWNER
from ...domain.mcp.config import MAX_CONFIG
from ...domain.mcp.shared import shared_servers
from ...domain.refusals import Refusal
from ...domain.skills.folders import examples, read_path
from ...domain.statements.encodings import decoded
from ...language.wording import Voice
from ..keeper import Daykeeper
from .boundary import Complaint
from .knowledge import call
from .visit import Visit


def serve_mcp(visit: Visit) -> None:
    from ..mcp.server import serve_stdio

    visit.keeper.start_workers()  # The reminders that another assistant sets must ring.
    serve_stdio(visit.keeper, visit.user)


def add_servers(visit: Visit, file: str) -> None:
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
            text = decoded(source.read(4 * MAX_CONFIG + 4))
    except OSError:
        text = None
    if text is None:
        raise Complaint(visit.voice.say("mcp.config.unreadable", file=file))
    call(visit, "mcp_server_save", config=text)


def add_skill(visit: Visit, path: str, *, publish: bool) -> None:
    try:
        folder = read_path(Path(path) if Path(path).exists() else examples().get(path, Path(path)))
    except Refusal as refusal:
        raise Complaint(refusal.worded(visit.voice)) from None
    call(visit, "import_skill", text=folder.text, files=folder.files, publish=publish)
    if folder.left_out:
        visit.screen.write(visit.voice.say("skill.left_out", names=visit.voice.listing(folder.left_out)), "quiet")


def checked_servers(keeper: Daykeeper, voice: Voice) -> Iterator[tuple[bool, str]]:
    """Whether each of the owner's servers works, and what to say of it."""
    yield from ((False, fault.worded(voice)) for fault in shared_servers(keeper.settings.mcp_config).faults)
    if any(each["enabled"] for each in keeper.call(OWNER, "mcp_server_list").data or ()):
        for name, found in (keeper.call(OWNER, "mcp_list_tools").data or {}).items():
            yield "error" not in found, found.get("error") or voice.say("mcp.tools", name=name, count=found["count"])
