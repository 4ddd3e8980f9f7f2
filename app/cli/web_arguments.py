"""The commands of the web app, and their options. Each imports its work only when it runs."""

from typing import Annotated

import typer
from typer import Argument, Context, Option

from .boundary import boundary
from .options import PORT, User

commands = typer.Typer(rich_markup_mode=None)

Url = Annotated[
    str | None,
    Option("--url", metavar="URL", help=f"The app's address. Default: DAYKEEPER_PUBLIC_URL, or port {PORT} here."),
]


@commands.command()
def serve(
    context: Context,
    host: Annotated[str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")] = PORT,
) -> None:
    """Serve the web app and the API, and deliver reminders."""
    with boundary(context.obj) as launch:
        from .serve import serve

        serve(launch, host, port)


@commands.command()
def link(context: Context, user: User = None, url: Url = None) -> None:
    """Print a link that signs in to the web app once."""
    with boundary(context.obj) as launch:
        from .access import print_link

        print_link(launch.command(), user, url)


@commands.command()
def password(context: Context, user: User = None) -> None:
    """Set a password, and sign every browser out."""
    with boundary(context.obj) as launch:
        from .access import set_password

        set_password(launch.command(), user)


@commands.command()
def invite(
    context: Context,
    admin: Annotated[bool, Option("--admin", help="Make them an administrator.")] = False,
    url: Url = None,
) -> None:
    """Print a link by which one person makes an account."""
    with boundary(context.obj) as launch:
        from .access import print_invitation

        print_invitation(launch.command(), "admin" if admin else "member", url)


@commands.command()
def token(
    context: Context,
    name: Annotated[str, Argument(metavar="NAME", help="What it is for. Settings lists it by this name.")],
    user: User = None,
) -> None:
    """Print a new API token."""
    with boundary(context.obj) as launch:
        from .access import print_token

        print_token(launch.command(), user, name)
