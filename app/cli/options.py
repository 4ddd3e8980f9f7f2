"""What most commands share: `--user`, and starting up for that user."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

from typer import Context, Option

from .boundary import boundary

if TYPE_CHECKING:
    from .context import CommandContext

User = Annotated[str | None, Option("--user", metavar="ID", help="Whose data to use. Default: the local owner.")]


@contextmanager
def started(context: Context, user: str | None = None, *, existing: bool = False) -> Iterator["CommandContext"]:
    """`--user` may stand before the subcommand or after it. An empty one is kept, to be refused."""
    user = user if user is not None or not context.parent else context.parent.params.get("user")
    with boundary(context.obj) as launch:
        yield launch.command(user, existing=existing)


def call_tool(context: Context, user: str | None, tool: str, /, **arguments: Any) -> None:
    """For a command that is one call of a tool."""
    with started(context, user) as command:
        command.call(tool, **arguments)
