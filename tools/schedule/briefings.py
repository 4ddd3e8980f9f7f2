"""The morning briefing and the spending digests."""

from ...domain.schedule.briefing_delivery import compose
from ...domain.schedule.briefings import Briefing, Kind, subscribe, subscribed, unsubscribe
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import FutureTime
from ..runtime.views import View


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Turn on a briefing", tags=("briefing",), rare=True)
def briefing_update(call: Call, kind: Kind = "morning", when: FutureTime = "") -> Briefing:
    """Turn on, or retime, the morning agenda or a weekly or monthly spending digest."""
    return subscribe(call.unit, kind, when)


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Turn off a briefing", tags=("briefing",), rare=True)
def briefing_delete(call: Call, kind: Kind | None = None) -> list[Briefing]:
    """Turn off a briefing, by default all."""
    return unsubscribe(call.unit, kind)


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="Show a briefing", tags=("briefing",), rare=True, timeout=60)
def briefing_show(call: Call, kind: Kind | None = None) -> View:
    """A briefing as it would be now. With no `kind`, which ones are on."""
    if kind:
        text = compose(call.unit, kind, call.unit.now.date())
        return View(text, text)
    found = subscribed(call.unit)
    return View(found, "\n".join(each.line(call.voice) for each in found) or call.voice.say("briefing.none"))
