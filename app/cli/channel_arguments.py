"""`daykeeper channels` and its options. Each command imports its work only when it runs."""

from typing import Annotated

import typer
from typer import Argument, Context

from .boundary import boundary
from .options import User, user_of

channels = typer.Typer(rich_markup_mode=None)


@channels.callback(invoke_without_command=True)
def listed(context: Context, user: User = None) -> None:
    """List, bind or unbind your chats in chat apps."""
    if context.invoked_subcommand is None:
        with boundary(context.obj) as launch:
            from .channels import show_chats

            show_chats(launch.command(user, existing=True))


@channels.command()
def bind(context: Context, user: User = None) -> None:
    """Print a one-time code to send to the bot."""
    with boundary(context.obj) as launch:
        from .channels import show_code

        show_code(launch.command(user_of(context, user)))


@channels.command()
def unbind(
    context: Context, which: Annotated[str, Argument(help="Its number in the list, or its channel.")], user: User = None
) -> None:
    """Cut a chat off from your account."""
    with boundary(context.obj) as launch:
        from .channels import unbind_chat

        unbind_chat(launch.command(user_of(context, user), existing=True), which)
