"""`daykeeper mcp` and `daykeeper skill`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

from .boundary import FAILED
from .errors import CommandError
from .options import User, call_tool, started

mcp = Typer(rich_markup_mode=None)
skill = Typer(help="Keep skills in the SKILL.md format.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, Argument(metavar="NAME")]


@mcp.callback(invoke_without_command=True)
def serve(context: Context, user: User = None) -> None:
    """Be an MCP server on standard input and output. Its commands keep the servers that Daykeeper calls."""
    if context.invoked_subcommand is None:
        with started(context, user) as command:
            from ..mcp.server import serve_stdio

            command.keeper.start_workers()  # The reminders that another assistant sets must ring.
            serve_stdio(command.keeper, command.user)


@mcp.command("add")
def add_servers(
    context: Context,
    file: Annotated[str, Argument(metavar="FILE", help="JSON in the mcpServers form, or - for standard input.")],
    user: User = None,
) -> None:
    """Add servers, in place of any with the same names."""
    with started(context, user) as command:
        from ...charsets import decoded
        from ...domain.conversation.mcp.config import MAX_CONFIG

        try:
            with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
                text = decoded(source.read(4 * MAX_CONFIG + 4))
        except OSError:
            text = None
        if text is None:
            raise CommandError(command.voice.say("mcp.config.unreadable", file=file))
        command.call("mcp_server_save", config=text)


@mcp.command("list")
def list_servers(context: Context, user: User = None) -> None:
    """List the servers."""
    call_tool(context, user, "mcp_server_list")


@mcp.command("tools")
def list_tools(context: Context, name: Annotated[str, Argument(metavar="[NAME]")] = "", user: User = None) -> None:
    """Connect, and list the tools of one server or of all."""
    with started(context, user) as command:
        # Servers that work are listed even if another does not, which still fails the command.
        if any("error" in each for each in command.call("mcp_list_tools", server=name).data.values()):
            sys.exit(FAILED)


@mcp.command("allow")
def allow_tools(
    context: Context,
    name: Name,
    tools: Annotated[list[str], Argument(metavar="TOOL...", help="Names or patterns; '*' allows all.")],
    user: User = None,
) -> None:
    """Allow only these of a server's tools."""
    call_tool(context, user, "mcp_server_update", name=name, allowed_tools=tools)


@mcp.command("enable")
def enable_server(context: Context, name: Name, user: User = None) -> None:
    """Turn a server on."""
    call_tool(context, user, "mcp_server_update", name=name, enabled=True)


@mcp.command("disable")
def disable_server(context: Context, name: Name, user: User = None) -> None:
    """Turn a server off, and keep it."""
    call_tool(context, user, "mcp_server_update", name=name, enabled=False)


@mcp.command("remove")
def remove_server(context: Context, name: Name, user: User = None) -> None:
    """Remove a server. It can be undone."""
    call_tool(context, user, "mcp_server_delete", name=name)


@skill.command("add")
def add_skill(
    context: Context,
    path: Annotated[str, Argument(metavar="PATH", help="A folder, a ZIP of one, a SKILL.md, or an example's name.")],
    publish: Annotated[bool, Option("--publish", help="Put it to use at once.")] = False,
    user: User = None,
) -> None:
    """Add a skill as a draft, or replace the one of its name."""
    with started(context, user) as command:
        from ...domain.conversation.skills.folders import examples, read_path

        folder = read_path(Path(path) if Path(path).exists() else examples().get(path, Path(path)))
        command.call("import_skill", text=folder.text, files=folder.files, publish=publish)
        if folder.left_out:
            names = command.voice.listing(folder.left_out)
            command.screen.write(command.voice.say("skill.left_out", names=names), "quiet")


@skill.command("list")
def list_skills(context: Context, user: User = None) -> None:
    """List the skills."""
    call_tool(context, user, "skill_list")


@skill.command("show")
def show_skill(context: Context, name: Name, user: User = None) -> None:
    """Print a skill's SKILL.md and the names of its files."""
    call_tool(context, user, "skill_show", name=name)


@skill.command("publish")
def publish_skill(context: Context, name: Name, user: User = None) -> None:
    """Put a skill, or one of the examples, to use."""
    call_tool(context, user, "skill_publish", name=name)


@skill.command("disable")
def disable_skill(context: Context, name: Name, user: User = None) -> None:
    """Stop using a skill, and keep it."""
    call_tool(context, user, "skill_disable", name=name)


@skill.command("remove")
def remove_skill(context: Context, name: Name, user: User = None) -> None:
    """Delete a skill. It can be undone."""
    call_tool(context, user, "skill_delete", name=name)
