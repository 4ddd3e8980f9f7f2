"""Put together what was made of each request in a message."""

from dataclasses import replace

from ..classifier import classify
from .inert import is_question
from .parts import writes
from .reading import Part, Reading, Situation
from .splitting import Request, Role

_ORDERS = (Role.REMIND, Role.REMEMBER)


def guess(text: str) -> Reading:
    """All of a text as one part, in the domain that the classifier gives it."""
    likeliest = classify(text)
    return Reading((Part(likeliest.domain, text),), likeliest.sure)


def combine(text: str, requests: list[Request], found: list[Part | None], situation: Situation) -> Reading:
    """Keep what was understood only if what was not cannot change its meaning."""
    readings = [
        Reading((each,)) if each else guess(request.words.text) for request, each in zip(requests, found, strict=True)
    ]
    parts = [reading.parts[0] for reading in readings]
    if len(parts) == 1 or all(each.reply for each in parts):
        # A lone condition has nothing here to wait for, and a model may yet split it in two.
        return Reading((replace(parts[-1], text=text, waits=False),), readings[-1].sure and not parts[-1].waits)
    if not any(each.intents or each.waits for each in parts):
        several = len({each.domain for each in parts} - {"conversation"}) > 1
        return Reading(tuple(parts), all(reading.sure for reading in readings)) if several else guess(text)
    if not all(each.understood or _is_independent(at, requests, parts, situation) for at, each in enumerate(parts)):
        return Reading(tuple(Part(each.domain, each.text, waits=each.waits) for each in parts), sure=False)
    wanted = [each for each in parts if not each.reply]
    return Reading(tuple(replace(each, waits=_waits(each, wanted[:at], situation)) for at, each in enumerate(wanted)))


def _is_independent(at: int, requests: list[Request], parts: list[Part], situation: Situation) -> bool:
    """Whether the request that was not understood leaves its neighbours as they were read."""
    request, following = requests[at], requests[at + 1 : at + 2]
    words = request.words
    if request.role is Role.EDIT or words.opening("edits.correction_opening"):
        return False
    if words.has("ledger.dont_record", "cues.retraction"):
        return False
    if following and not following[0].is_apart and words.has("cues.hypothetical", "cues.reported"):
        return False
    if request.role in _ORDERS or words.has("cues.other_topic"):
        return True
    if at == 0:
        return following[0].is_apart or following[0].role in _ORDERS
    earlier = parts[at - 1]
    if earlier.domain != "ledger" or not writes(earlier, situation):
        return request.is_apart or parts[at].domain != earlier.domain
    # "Sofa 900, is that a lot?" asks about a price.
    about_records = is_question(words) and words.has("ledger.total", "ledger.elsewhere", "schedule.own")
    return about_records or (request.is_apart and not words.has("cues.pronoun"))


def _waits(part: Part, earlier: list[Part], situation: Situation) -> bool:
    """A total counts the entry before it, a time is read in the zone just set, and an undo follows what it undoes."""
    written = [each for each in earlier if writes(each, situation)]
    tools = {call.tool for each in (*written, part) for call in each.intents}
    depends = any(each.domain == part.domain for each in written) or bool(
        written and tools & {"undo", "update_user_profile"}
    )
    return bool(earlier) and (part.waits or depends)
