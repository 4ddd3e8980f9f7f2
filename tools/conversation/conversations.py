"""The conversation toolset: the user's conversations."""

from typing import Annotated

from pydantic import Field

from ...domain.conversation.conversations import MAX_TITLE, Conversation
from ...domain.conversation.pending import open_pending
from ...domain.core.text import shortened
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Limit, Phrase, Words
from ..runtime.views import View, listing

Title = Annotated[Words, Field(max_length=MAX_TITLE)]


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Show this conversation", tags=("conversation",), rare=True)
def conversation_current(call: Call) -> View:
    """This conversation's title."""
    current = _named(call, "")
    return View(current, call.voice.say("conversation.current", line=current.line(call.voice)))


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="List conversations", tags=("conversation",), rare=True)
def conversation_list(call: Call) -> View:
    """All conversations."""
    say = call.voice.say
    return listing(
        call.voice, call.conversations.listed(), title=say("conversation.list"), empty=say("conversation.none")
    )


# An old reply may quote a page.
@tool(Toolset.CONVERSATION, risk=Risk.READ, title="Search conversations", tags=("conversation",), untrusted=True)
def conversation_search(call: Call, query: Annotated[Phrase, Field(min_length=1)], limit: Limit = 10) -> View:
    """Search earlier messages by keywords."""
    voice, found = call.voice, call.conversations.search(query, limit)
    lines = [
        f"#{each.conversation}  {voice.moment(each.at)}  {_short(each.text)} → {_short(each.reply)}" for each in found
    ]
    return View(
        found, "\n".join([voice.say("conversation.found" if found else "conversation.not_said", words=query), *lines])
    )


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Start a conversation", tags=("conversation",))
def conversation_new(call: Call, title: Title = "") -> View:
    """Start a new conversation."""
    started = call.conversations.start(title)
    return View(started, call.voice.say("conversation.started", id=started.id), next_thread=started.thread_id)


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Switch conversation", tags=("conversation",))
def conversation_switch(call: Call, conversation: Annotated[Phrase, Field(min_length=1)]) -> View:
    """Go to a conversation, by id or title."""
    chosen = call.conversations.switch(call.conversations.named(conversation))
    return View(
        chosen, call.voice.say("conversation.switched", line=chosen.line(call.voice)), next_thread=chosen.thread_id
    )


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Rename a conversation", tags=("conversation",))
def conversation_rename(
    call: Call, title: Annotated[Title, Field(min_length=1)], conversation: Phrase = ""
) -> Conversation:
    """Rename a conversation, by default this one."""
    return call.conversations.rename(_named(call, conversation), title)


@tool(Toolset.CONVERSATION, risk=Risk.WRITE, title="Delete a conversation", tags=("conversation",))
def conversation_delete(call: Call, conversation: Phrase = "") -> View:
    """Delete a conversation, by default this one."""
    current, deleted = _named(call, ""), _named(call, conversation)
    call.conversations.delete(deleted)
    return View(deleted, next_thread=call.conversations.start().thread_id if deleted.id == current.id else None)


@tool(Toolset.CONVERSATION, risk=Risk.READ, title="List pending messages", tags=("conversation",), rare=True)
def pending_list(call: Call) -> View:
    """Messages that were offered or not understood, and are not settled yet."""
    voice, found = call.voice, open_pending(call.unit)
    lines = [f"#{each.id}  {voice.moment(each.said_at)}  {_short(each.text)}\n{each.preview}".strip() for each in found]
    data = [each.model_dump(include={"id", "text", "said_at", "preview"}) | {"choices": each.choices} for each in found]
    hint = voice.say("pending.how", id=found[0].id) if found else ""
    return View(data, "\n".join([voice.say("pending.list"), *lines, hint]) if found else voice.say("pending.none"))


def _named(call: Call, words: str) -> Conversation:
    return call.conversations.named(words) if words else call.conversations.current(call.caller.thread_id)


def _short(text: str) -> str:
    line = " ".join(text.split())
    return shortened(line, 60)
