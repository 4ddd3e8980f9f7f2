"""Rewrites tool-list.md from the registry: `uv run python docs/write_tool_list.py`."""

import re
from pathlib import Path

from daykeeper.graph import DOMAINS, tools_of
from daykeeper.tools import Context, Tool, Toolset
from daykeeper.tools.runtime.registry import Registry

PAGE = Path(__file__).parent / "reference" / "tool-list.md"

OPENING = """# Every tool

`uv run python docs/write_tool_list.py` writes this page from the registry, and a test keeps it current.
[Tools](tools.md) explains the terms. A tool that *needs* something is not offered until that is set up, and one that is
*on demand* is only named to a model until it asks for it. Required parameters are in bold. Plug-ins, and the search
tool of each [knowledge base](knowledge-bases.md), are not listed.
"""


def page() -> str:
    every = Registry(tools_of(DOMAINS)).assemble(Context()).values()
    built_in = sorted((t for t in every if t.function.__module__.startswith("daykeeper.")), key=lambda t: t.name)
    lines = [OPENING]
    for toolset in (*(domain.name for domain in DOMAINS), Toolset.COMMON, Toolset.DIRECT):
        lines += [f"## {toolset.title()}\n", "| Tool | What it does | Parameters | Risk | Notes |", "|---" * 5 + "|"]
        lines += [*(_row(each) for each in built_in if each.toolset == toolset), ""]
    return "\n".join(lines)


def _row(tool: Tool) -> str:
    fields = tool.parameters.model_fields.items()
    parameters = ", ".join(f"**{name}**" if field.is_required() else name for name, field in fields)
    notes = {
        f"needs `{tool.needs and tool.needs.what}`": tool.needs,
        "admin only": tool.role == "admin",
        "on demand": tool.rare,
        "background": tool.background,
        "outside text": tool.untrusted,
    }
    first_sentence = re.split(r"(?<=\.) ", tool.description)[0].replace("|", r"\|")
    cells = [f"`{tool.name}`", first_sentence, parameters, tool.risk, ", ".join(filter(notes.get, notes))]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
