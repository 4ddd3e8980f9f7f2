"""Writes the reference pages that follow from the code: `uv run python docs/write_reference.py`."""

import ast
import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from ipaddress import IPv4Network, IPv6Network
from itertools import pairwise
from pathlib import Path
from typing import Any

import typer
from pydantic import AliasChoices
from typer.main import get_command

from daykeeper import Daykeeper, Settings
from daykeeper.app.cli.arguments import app
from daykeeper.app.web.application import build_app
from daykeeper.graph import DOMAINS, tools_of
from daykeeper.tools import Context, Tool, Toolset
from daykeeper.tools.runtime.registry import Registry

FOLDER = Path(__file__).parent / "reference"
WRITTEN = "`uv run python docs/write_reference.py` writes this page from the code, and a test keeps it current.\n"

SETTINGS = """# Settings

A setting comes from a keyword of `Daykeeper(…)`, the environment, or a `.env` file in the current folder, in that
order. The keyword is the name in lower case without its prefix: `home`, `api_key`, `base_url`.
Model settings that are saved in the [admin console](admin.md#model-settings) rank above all three.
"""
COMMANDS = """# Every command

[The terminal](terminal.md) covers installing, the chat and exit codes. `--user ID` chooses whose data a command uses.
"""
ROUTES = """# Every route

[The HTTP API](api.md) says what they have in common, and `/openapi.json` has their bodies and answers. Paths are under
`/api/v1`, but for the health checks and the calendar feed.
"""
TOOLS = """# Every tool

[Tools](tools.md) explains the terms. A tool that *needs* something is not offered until that is set up, and one that is
*on demand* is only named to a model until it asks for it. Required parameters are in bold. Plug-ins, and the search
tool of each [knowledge base](knowledge-bases.md), are not listed.
"""


def pages() -> dict[Path, str]:
    parts = {
        "settings.md": (SETTINGS, _table(["Variable", "Default", "Meaning"], _settings())),
        "commands.md": (COMMANDS, *_commands("daykeeper", get_command(app))),
        "routes.md": (ROUTES, *_routes()),
        "tool-list.md": (TOOLS, *_tools()),
    }
    return {FOLDER / name: "\n".join([*each, WRITTEN]) for name, each in parts.items()}


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in line) + " |\n" for line in lines
    )


def _settings() -> Iterator[list[str]]:
    meanings = {}
    for statement, following in pairwise(ast.walk(ast.parse(inspect.getsource(Settings)))):
        match statement, following:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                meanings[name] = re.sub(r"See\s+(([\w-]+)\.md[\w#-]*)", r"See [\2](\1)", text)
    for name, field in Settings.model_fields.items():
        alias = field.validation_alias
        variables = alias.choices if isinstance(alias, AliasChoices) else [f"DAYKEEPER_{name.upper()}"]
        defaults = field.default if isinstance(field.default, list) else [field.default]
        shown = ", ".join(
            f"`{each}`" for each in defaults if isinstance(each, (str, int, float, IPv4Network, IPv6Network))
        )
        yield [" or ".join(f"`{each}`" for each in variables), shown, meanings[name]]


def _commands(name: str, command: Any) -> Iterator[str]:
    yield f"## {name}\n\n{command.help or ''}\n"
    records = filter(None, (each.get_help_record(typer.Context(command)) for each in command.params))
    if options := [[f"`{spelling}`", meaning] for spelling, meaning in records]:
        yield _table(["Argument or option", "Meaning"], options)
    for word, each in sorted(getattr(command, "commands", {}).items()):
        yield from _commands(f"{name} {word}", each)


def _routes() -> Iterator[str]:
    areas = defaultdict(list)
    for path, operations in build_app(Daykeeper()).openapi()["paths"].items():
        for method, each in operations.items():
            query = ", ".join(one["name"] for one in each.get("parameters", ()) if one["in"] == "query")
            does = f"{each['summary'].capitalize()}. {each.get('description', '')}"
            areas[each["tags"][0]].append([f"`{method.upper()} {path.removeprefix('/api/v1')}`", does, query])
    for area, rows in sorted(areas.items()):
        yield f"## {area}\n\n{_table(['Route', 'What it does', 'Query'], rows)}"


def _tools() -> Iterator[str]:
    every = Registry(tools_of(DOMAINS)).assemble(Context()).values()
    built_in = sorted((t for t in every if t.function.__module__.startswith("daykeeper.")), key=lambda t: t.name)
    for toolset in (*(domain.name for domain in DOMAINS), Toolset.COMMON, Toolset.DIRECT):
        rows = (_tool(each) for each in built_in if each.toolset == toolset)
        yield f"## {toolset.title()}\n\n{_table(['Tool', 'What it does', 'Parameters', 'Risk', 'Notes'], rows)}"


def _tool(tool: Tool) -> list[str]:
    fields = tool.parameters.model_fields.items()
    parameters = ", ".join(f"**{name}**" if field.is_required() else name for name, field in fields)
    notes = {
        f"needs `{tool.needs and tool.needs.what}`": tool.needs,
        "admin only": tool.role == "admin",
        "on demand": tool.rare,
        "background": tool.background,
        "outside text": tool.untrusted,
    }
    first_sentence = re.split(r"(?<=\.) ", tool.description)[0]
    return [f"`{tool.name}`", first_sentence, parameters, tool.risk, ", ".join(filter(notes.get, notes))]


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
