"""Destinations, browsers among them, quiet hours, and what became of each delivery."""

from typing import Annotated

from pydantic import Field

from ...domain.core.unit_of_work import Scope, Selection
from ...domain.schedule.delivery import outbox
from ...domain.schedule.delivery.destinations import Destination, Destinations
from ...domain.schedule.delivery.subscriptions import Subscription, subscribe
from ...language.wording import Localizer
from ..runtime.call import Call
from ..runtime.declaration import HOST, Risk, Toolset, tool
from ..runtime.parameters import Ids, Limit, Phrase, Secret
from ..runtime.views import MAX_SHOWN, View


# An administrator's URL may name a template or a certificate on this machine.
@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Add a destination", tags=("delivery", HOST), rare=True, timeout=30)
def destination_insert(
    call: Call, url: Annotated[Secret, Field(min_length=1)], name: Annotated[str, Field(max_length=60)] = ""
) -> Destination:
    """Also send reminders to "desktop" or to an Apprise URL, such as ntfy://topic."""
    # Whoever can add one can read every reminder, so no text in a conversation may do it unseen.
    if call.caller.turn_id or call.caller.thread_id:
        call.ask_first(call.voice.say("destination.ask"))
    return Destinations(call.unit).add(url, name, call.outside.sender)


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Remove a destination", tags=("delivery",), rare=True)
def destination_delete(call: Call, ids: Ids = (), match: Phrase = "", scope: Scope = "one") -> list[Destination]:
    """Stop sending reminders to a destination."""
    return Destinations(call.unit).remove(Selection(ids, match, scope=scope))


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="List destinations", tags=("delivery",), rare=True)
def destination_list(call: Call) -> View:
    """Where reminders are sent, and the quiet hours."""
    voice, mine = call.voice, Destinations(call.unit)
    found, hours = mine.listed(), mine.quiet_hours()
    lines = [voice.say("destination.list" if found else "destination.none"), *(each.line(voice) for each in found)]
    quiet = voice.say("quiet_hours.are", hours=hours.label) if hours else voice.say("quiet_hours.none")
    return View(found, "\n".join([*lines, quiet]))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Send a test", tags=("delivery",), rare=True)
def destination_test(call: Call, ids: Ids = (), match: Phrase = "") -> View:
    """Send a test message to a destination, by default to all."""
    found = Destinations(call.unit).select(Selection(ids, match, scope="all"))
    sent = outbox.post_tests(call.unit, found)
    names = call.voice.listing([each.label for each in found])
    return View({"deliveries": sent}, call.voice.say("destination.testing", names=names))


@tool(Toolset.SCHEDULE, risk=Risk.READ, title="List deliveries", tags=("delivery",), rare=True)
def delivery_list(call: Call, failed: bool = False, limit: Limit = 10) -> View:
    """The latest sends to destinations, or only those that failed."""
    voice, found = call.voice, outbox.latest(call.unit, limit, troubled=failed)
    if not found:
        return View([], voice.say("delivery.none_failed" if failed else "delivery.none"))
    return View(found, "\n".join([voice.say("delivery.list"), *(line(each, voice) for each in found[:MAX_SHOWN])]))


@tool(Toolset.SCHEDULE, risk=Risk.WRITE, title="Set quiet hours", tags=("delivery",), rare=True)
def quiet_hours_update(call: Call, start: Phrase = "", end: Phrase = "", off: bool = False) -> View:
    """Hold sends to destinations between two clock times each day."""
    mine = Destinations(call.unit)
    hours = mine.end_quiet_hours() if off else mine.set_quiet_hours(start, end)
    outbox.wake_all(call.unit)  # What the old hours held may now be free to go.
    return View(hours, "" if off else call.voice.say("quiet_hours.set", hours=hours.label))


def line(delivery: outbox.Delivery, voice: Localizer) -> str:
    return f"{delivery.text[:60]} → {delivery.destination} · {standing(delivery, voice)}"


def standing(delivery: outbox.Delivery, voice: Localizer) -> str:
    state = "retrying" if delivery.status == "waiting" and delivery.error else delivery.status
    error = delivery.error or ""
    reason = voice.say(f"delivery.reasons.{error}") if error in outbox.REASONS else error
    return voice.say(f"delivery.{state}", moment=voice.moment(delivery.at.replace(second=0)), reason=reason)


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Turn on notifications", tags=("delivery",))
def push_subscribe(
    call: Call,
    endpoint: Secret,
    p256dh: Secret,
    auth: Secret,
    session: Secret,
    site: Annotated[str, Field(max_length=300)] = "",
    name: Annotated[str, Field(max_length=60)] = "",
) -> Destination:
    """Also send reminders to a browser, by Web Push, for as long as its session lasts."""
    return subscribe(call.unit, Subscription(endpoint, p256dh, auth, session, site), name)
