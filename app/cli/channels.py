"""`daykeeper channels`."""

from ...domain.channels import codes
from ...domain.channels.bindings import Bindings
from ...domain.refusals import Refusal
from .boundary import Complaint
from .visit import Visit


def show_chats(visit: Visit) -> None:
    voice = visit.voice
    with visit.keeper.unit(visit.user) as unit:
        chats = Bindings(unit).listed()
    for number, chat in enumerate(chats, 1):
        visit.screen.write(f"{number}. {chat.label(voice)}")
        if chat.trouble:
            visit.screen.write(voice.say("channel.trouble", detail=chat.trouble), "problem")
    if not chats:
        visit.screen.write(voice.say("channel.none_bound" if visit.keeper.channels else "channel.none_set_up"))


def show_code(visit: Visit) -> None:
    voice = visit.voice
    try:
        with visit.keeper.unit(visit.user) as unit:
            code = codes.new_code(unit)
    except Refusal as refusal:
        raise Complaint(refusal.worded(voice)) from None
    visit.screen.write(voice.say("channel.send_code", lifetime=voice.duration(codes.LIFETIME)))
    visit.screen.write(f"/bind {code}", "heading")
    if not visit.keeper.channels:  # The server may have settings that this shell lacks, so the code stands.
        visit.screen.write(voice.say("channel.none_set_up"), "quiet")


def unbind_chat(visit: Visit, which: str) -> None:
    with visit.keeper.unit(visit.user) as unit:
        chats = Bindings(unit).listed()
        meant = [chat for number, chat in enumerate(chats, 1) if which.casefold() in (str(number), chat.channel)]
        if len(meant) != 1:
            raise Complaint(visit.voice.say("channel.which", which=which))
        Bindings(unit).unbind(meant[0].id)
    visit.screen.write(visit.voice.say("channel.removed", chat=meant[0].label(visit.voice)), "done")
