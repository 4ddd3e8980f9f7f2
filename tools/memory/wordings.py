"""The wordings that a user has taught the reader."""

from typing import Annotated, Literal

from pydantic import Field

from ...domain.core.unit_of_work import Selection
from ...domain.memory.wordings import MAX_WORDING, Wording, learn_wording
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Ids
from ..runtime.views import View, listing


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Learn a wording", tags=("wording",))
def wording_learn(
    call: Call,
    wording: Annotated[str, Field(min_length=1, max_length=MAX_WORDING)],
    act: Literal["expense", "income", "refund", "transfer", "remind"],
    example: Annotated[str, Field(pattern=r"^((entries|reminders)/[0-9]{1,9})?$")] = "",
) -> None:
    """Have the reader take a wording, such as "gave the cleaner {amount}", for this act from now on."""
    learn_wording(call.unit, wording, act, example)


@tool(Toolset.MEMORY, risk=Risk.READ, title="List learned wordings", tags=("wording",), rare=True)
def wording_list(call: Call) -> View:
    """The user's wordings that the reader has learned."""
    say = call.voice.say
    return listing(
        call.voice, call.unit.newest(Wording, limit=None), title=say("wording.list"), empty=say("wording.none")
    )


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Forget a wording", tags=("wording",), rare=True)
def wording_delete(call: Call, ids: Annotated[Ids, Field(min_length=1)]) -> list[Wording]:
    """Forget learned wordings."""
    found = call.unit.choose(Wording, Selection(ids))
    call.unit.journal.remove(found)
    return found
