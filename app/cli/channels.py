"""`daykeeper channels`."""

from typing import Annotated

from typer import Argument, Context, Typer

from .errors import CommandError
from .options import User, started

channels = Typer(rich_markup_mode=None)


@channels.callback(invoke_without_command=True)
def listed(context: Context, user: User = None) -> None:
    """List, bind or unbind your chats in chat apps."""
    if context.invoked_subcommand:
        return
    with started(context, user, existing=True) as command:
        from ...domain.conversation.channels.bindings import Bindings

        voice = command.voice
        with command.keeper.unit(command.user) as unit:
            chats = Bindings(unit).listed()
        for number, chat in enumerate(chats, 1):
            command.screen.write(f"{number}. {chat.label(voice)}")
            if chat.trouble:
                command.screen.write(voice.say("channel.trouble", detail=chat.trouble), "problem")
        if not chats:
            command.screen.write(voice.say("channel.none_bound" if command.keeper.chat_apps else "channel.none_set_up"))


@channels.command()
def bind(context: Context, user: User = None) -> None:
    """Print a one-time code to send to the bot."""
    with started(context, user) as command:
        from ...domain.conversation.channels import codes

        with command.keeper.unit(command.user) as unit:
            code = codes.new_code(unit)
        command.screen.write(command.voice.say("channel.send_code", lifetime=command.voice.duration(codes.LIFETIME)))
        command.screen.write(f"/bind {code}", "heading")
        if not command.keeper.chat_apps:  # The server may have settings that this shell lacks, so the code stands.
            command.screen.write(command.voice.say("channel.none_set_up"), "quiet")


@channels.command()
def unbind(
    context: Context, which: Annotated[str, Argument(help="Its number in the list, or its channel.")], user: User = None
) -> None:
    """Cut a chat off from your account."""
    with started(context, user, existing=True) as command:
        from ...domain.conversation.channels.bindings import Bindings

        with command.keeper.unit(command.user) as unit:
            chats = Bindings(unit).listed()
            meant = [chat for number, chat in enumerate(chats, 1) if which.casefold() in (str(number), chat.channel)]
            if len(meant) != 1:
                raise CommandError(command.voice.say("channel.which", which=which))
            Bindings(unit).unbind(meant[0].id)
        command.screen.write(command.voice.say("channel.removed", chat=meant[0].label(command.voice)), "done")
