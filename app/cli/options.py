"""The option that most commands take, and the port that the web app has unless one is given."""

from typing import Annotated

from typer import Context, Option

PORT = 8330

User = Annotated[str | None, Option("--user", metavar="ID", help="Whose data to use. Default: the local owner.")]


def user_of(context: Context, user: str | None) -> str | None:
    """`--user` may stand before the subcommand or after it. An empty one is kept, to be refused."""
    return user if user is not None or not context.parent else context.parent.params.get("user")
