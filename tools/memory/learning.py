"""The user's say over what is learned unasked."""

from ...domain.learning.backlog import Backlog
from ...domain.learning.consent import allow_learning
from ...domain.memory.mentions import mention
from ...domain.unit import Scope, Selection
from ..call import Call
from ..declaration import Risk, Toolset, tool
from ..parameters import Ids, Phrase
from ..views import View


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Turn learning on or off", tags=("memory",), rare=True)
def memory_learning(call: Call, on: bool) -> View:
    """Whether to pick up memories from chat unasked."""
    allow_learning(call.unit, on)
    if not on:
        Backlog(call.unit).drop()
    state = "off" if not on else "on" if call.outside.models.is_set(call.unit) else "on_without_model"
    return View({"learning": on}, call.voice.say(f"learning.{state}"))


@tool(Toolset.MEMORY, risk=Risk.WRITE, title="Reject a learned memory", tags=("memory",), rare=True)
def memory_reject(call: Call, ids: Ids = (), match: Phrase = "", scope: Scope = "one") -> View:
    """Remove what was wrongly learned, and bring back what it replaced."""
    rejected, restored = call.memories.reject(Selection(ids, match, scope=scope))
    mention(call.unit, call.caller.turn_id, rejected)
    lines = [call.voice.say("learning.rejected", line=each.line(call.voice)) for each in rejected]
    lines += [call.voice.say("memory.kept", line=each.line(call.voice)) for each in restored]
    return View(rejected, "\n".join(lines))
