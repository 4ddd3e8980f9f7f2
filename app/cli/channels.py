"""`daykeeper channels`."""

from ...domain.conversation.channels import codes
from ...domain.conversation.channels.bindings import Bindings
from ...domain.core.refusals import Refusal
from .context import CommandContext
from .errors import CommandError


def show_chats(command: CommandContext) -> None:
    voice = command.voice
    with command.keeper.unit(command.user) as unit:
        chats = Bindings(unit).listed()
    for number, chat in enumerate(chats, 1):
        command.screen.write(f"{number}. {chat.label(voice)}")
        if chat.trouble:
            command.screen.write(voice.say("channel.trouble", detail=chat.trouble), "problem")
    if not chats:
        command.screen.write(voice.say("channel.none_bound" if command.keeper.chat_apps else "channel.none_set_up"))


def show_code(command: CommandContext) -> None:
    voice = command.voice
    try:
        with command.keeper.unit(command.user) as unit:
            code = codes.new_code(unit)
    except Refusal as refusal:
        raise CommandError(refusal.worded(voice)) from None
    command.screen.write(voice.say("channel.send_code", lifetime=voice.duration(codes.LIFETIME)))
    command.screen.write(f"/bind {code}", "heading")
    if not command.keeper.chat_apps:  # The server may have settings that this shell lacks, so the code stands.
        command.screen.write(voice.say("channel.none_set_up"), "quiet")


def unbind_chat(command: CommandContext, which: str) -> None:
    with command.keeper.unit(command.user) as unit:
        chats = Bindings(unit).listed()
        meant = [chat for number, chat in enumerate(chats, 1) if which.casefold() in (str(number), chat.channel)]
        if len(meant) != 1:
            raise CommandError(command.voice.say("channel.which", which=which))
        Bindings(unit).unbind(meant[0].id)
    command.screen.write(command.voice.say("channel.removed", chat=meant[0].label(command.voice)), "done")
