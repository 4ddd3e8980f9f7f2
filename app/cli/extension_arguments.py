"""`daykeeper mcp` and `daykeeper skill`, and their options."""

from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from .boundary import boundary
from .options import User, user_of

mcp = Typer(rich_markup_mode=None)
skill = Typer(help="Keep skills in the SKILL.md format.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, Argument(metavar="NAME")]


@mcp.callback(invoke_without_command=True)
def serve(context: Context, user: User = None) -> None:
    """Be an MCP server on standard input and output. Its commands keep the servers that Daykeeper calls."""
    if context.invoked_subcommand is None:
        with boundary(context.obj) as launch:
            from .extensions import serve_mcp

            serve_mcp(launch.command(user))


@mcp.command("add")
def add_servers(
    context: Context,
    file: Annotated[str, Argument(metavar="FILE", help="JSON in the mcpServers form, or - for standard input.")],
    user: User = None,
) -> None:
    """Add servers, in place of any with the same names."""
    with boundary(context.obj) as launch:
        from .extensions import add_servers

        add_servers(launch.command(user_of(context, user)), file)


@mcp.command("list")
def list_servers(context: Context, user: User = None) -> None:
    """List the servers."""
    _call(context, user, "mcp_server_list")


@mcp.command("tools")
def list_tools(context: Context, name: Annotated[str, Argument(metavar="[NAME]")] = "", user: User = None) -> None:
    """Connect, and list the tools of one server or of all."""
    with boundary(context.obj) as launch:
        from .extensions import list_server_tools

        list_server_tools(launch.command(user_of(context, user)), name)


@mcp.command("allow")
def allow_tools(
    context: Context,
    name: Name,
    tools: Annotated[list[str], Argument(metavar="TOOL...", help="Names or patterns; '*' allows all.")],
    user: User = None,
) -> None:
    """Allow only these of a server's tools."""
    _call(context, user, "mcp_server_update", name=name, allowed_tools=tools)


@mcp.command("enable")
def enable_server(context: Context, name: Name, user: User = None) -> None:
    """Turn a server on."""
    _call(context, user, "mcp_server_update", name=name, enabled=True)


@mcp.command("disable")
def disable_server(context: Context, name: Name, user: User = None) -> None:
    """Turn a server off, and keep it."""
    _call(context, user, "mcp_server_update", name=name, enabled=False)


@mcp.command("remove")
def remove_server(context: Context, name: Name, user: User = None) -> None:
    """Remove a server. It can be undone."""
    _call(context, user, "mcp_server_delete", name=name)


@skill.command("add")
def add_skill(
    context: Context,
    path: Annotated[str, Argument(metavar="PATH", help="A folder, a ZIP of one, a SKILL.md, or an example's name.")],
    publish: Annotated[bool, Option("--publish", help="Put it to use at once.")] = False,
    user: User = None,
) -> None:
    """Add a skill as a draft, or replace the one of its name."""
    with boundary(context.obj) as launch:
        from .extensions import add_skill

        add_skill(launch.command(user), path, publish=publish)


@skill.command("list")
def list_skills(context: Context, user: User = None) -> None:
    """List the skills."""
    _call(context, user, "skill_list")


@skill.command("show")
def show_skill(context: Context, name: Name, user: User = None) -> None:
    """Print a skill's SKILL.md and the names of its files."""
    _call(context, user, "skill_show", name=name)


@skill.command("publish")
def publish_skill(context: Context, name: Name, user: User = None) -> None:
    """Put a skill, or one of the examples, to use."""
    _call(context, user, "skill_publish", name=name)


@skill.command("disable")
def disable_skill(context: Context, name: Name, user: User = None) -> None:
    """Stop using a skill, and keep it."""
    _call(context, user, "skill_disable", name=name)


@skill.command("remove")
def remove_skill(context: Context, name: Name, user: User = None) -> None:
    """Delete a skill. It can be undone."""
    _call(context, user, "skill_delete", name=name)


def _call(context: Context, user: str | None, tool: str, /, **arguments: Any) -> None:
    with boundary(context.obj) as launch:
        from .knowledge import call

        call(launch.command(user_of(context, user)), tool, **arguments)
