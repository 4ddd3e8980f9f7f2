"""What `daykeeper doctor` finds of the tools that reach outside. It tries what the admin has set up, and no more."""

from collections.abc import Iterator

from ...adapters import sandbox
from ...adapters.downloads import NotDownloaded
from ...adapters.sql_sources import QueryFailed, Unreachable, reading
from ...adapters.web_search import engine_of, search_web
from ...domain.conversation.mcp.shared import shared_servers
from ...domain.people.users import OWNER
from ...language.wording import Localizer
from ...settings import Settings, SqlSource
from ...tools.conversation.web.pages import SEARCH_ENGINE, search_fault
from ..keeper import Daykeeper
from .screen import Tone

Checked = tuple[str, Tone, str]
"""A finding's subject, tone and text."""


def checked_outside(settings: Settings, vision_model: str | None, voice: Localizer) -> Iterator[Checked]:
    networks = voice.listing(list(map(str, settings.private_pages)))
    yield (
        "pages",
        "plain",
        voice.say("outside_check.also_private" if networks else "outside_check.public", networks=networks),
    )
    yield "weather", "plain", voice.say("outside_check.untried", what=settings.weather_url.rpartition("@")[2])
    yield _search(settings, voice)
    if vision_model:
        yield "pictures", "plain", voice.say("outside_check.untried", what=vision_model)
    else:
        yield _off("pictures", "DAYKEEPER_VISION_MODEL", voice)
    yield _scripts(voice)
    if not settings.sql_sources:
        yield _off("sql", "DAYKEEPER_SQL_SOURCES", voice)
    yield from (_source(name, source, voice) for name, source in settings.sql_sources.items())


def _search(settings: Settings, voice: Localizer) -> Checked:
    if not (engine := engine_of(settings)):
        return _off("search", SEARCH_ENGINE.what, voice)
    try:
        count = len(search_web(settings, "wikipedia"))
    except NotDownloaded as error:
        return "search", "problem", f"{engine} · {search_fault(error, engine, voice)}"
    return "search", "done" if count else "problem", voice.say("outside_check.hits", engine=engine, count=count)


def _scripts(voice: Localizer) -> Checked:
    if not sandbox.is_installed():
        return _off("scripts", sandbox.INSTALL, voice)
    try:
        error = sandbox.run_script("1 + 1", voice.now).error
    except OSError as missing:  # The package is there, but not its program.
        error = str(missing)
    return ("scripts", "problem", error) if error else ("scripts", "done", voice.say("outside_check.sandbox"))


def _source(name: str, source: SqlSource, voice: Localizer) -> Checked:
    try:
        with reading(name, source) as reader:
            tables = reader.tables
    except (Unreachable, QueryFailed):
        return "sql", "problem", voice.say("database.unreachable", source=name)
    if lacking := sorted({*source.tables} - {*tables}):
        return "sql", "problem", voice.say("database.no_such_table", source=name, table=lacking[0])
    users = voice.listing([voice.say("outside_check.admins"), *source.users])
    return "sql", "done", voice.say("outside_check.tables", source=name, count=len(tables), users=users)


def _off(subject: str, what: str, voice: Localizer) -> Checked:
    return subject, "plain", voice.say("outside_check.off", what=what)


def checked_servers(keeper: Daykeeper, voice: Localizer) -> Iterator[tuple[bool, str]]:
    """Whether each of the owner's servers works, and what to say of it."""
    yield from ((False, fault.worded(voice)) for fault in shared_servers(keeper.settings.mcp_config).faults)
    if any(each["enabled"] for each in keeper.call(OWNER, "mcp_server_list").data or ()):
        for name, found in (keeper.call(OWNER, "mcp_list_tools").data or {}).items():
            yield "error" not in found, found.get("error") or voice.say("mcp.tools", name=name, count=found["count"])
