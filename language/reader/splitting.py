"""A message's requests: those that the tagger found, joined or cut again where the rules know better."""

from collections.abc import Iterator
from dataclasses import replace

from ..tokens import Pause
from .clause import Clause
from .inert import AMOUNTS
from .lists import leading_addition
from .reading import Situation
from .requests import COMMANDS
from .tagger import ACTS, ENTRY_ACTS, Earlier, Request, tag, tag_as
from .targets import STORES, touched

_LONGEST_ITEM = 7
_LONGEST_NAME = 3
_PLAIN = 0.9


def requests_in(clause: Clause, situation: Situation) -> list[Request]:
    if addition := leading_addition(clause):
        return [tag_as(addition, situation.now, Earlier()), *requests_in(clause - addition, situation)]
    focus, rows = situation.focus, touched(STORES, situation)
    wrote = rows is not None and focus.last_call is not None and situation.is_write(focus.last_call.tool)
    stored = " ".join(["-", *(label for each in focus.recent[:3] for label in each.labels)]) if rows and wrote else ""
    earlier, requests = Earlier(focus.last_domain or "", stored), []
    for request in tag(clause, situation.now, earlier):
        if requests and _belong_together(requests[-1], request):
            request = tag_as(requests.pop().clause + request.clause, situation.now, earlier)
        requests.append(request)
    pieces = [piece for request in requests for piece in _pieces(request, situation, earlier)]
    if len(pieces) == 1:
        return pieces
    alone = [_stands_alone(each.clause, clause) for each in pieces]
    return [
        replace(each, bounds=max(each.bounds, sure), has_neighbours=True)
        for each, sure in zip(pieces, alone, strict=True)
    ]


def _stands_alone(words: Clause, message: Clause) -> bool:
    """Only a known thing and its price is surely one request, on its own line or with no value after it."""
    is_plain = _is_item(words) and not words.unmarked("thing", *AMOUNTS)
    after = message.after(words)
    is_closed = not after or (after.pause >= Pause.COMMA and not after.marked(*AMOUNTS, "count", "time"))
    is_opened = words.pause >= Pause.COMMA or not message.before(words)
    return is_plain and ((is_opened and is_closed) or words.text in map(str.strip, message.source.splitlines()))


def _belong_together(first: Request, second: Request) -> bool:
    words = second.clause
    if first.act in ENTRY_ACTS and words.marked("time") and not words.unmarked("time").without("cues.empty"):
        return True
    return first.act == second.act and (not (_is_whole(first) and _is_whole(second)) or _is_hour_of(first, second))


def _is_whole(request: Request) -> bool:
    """A time with nothing to do is about its neighbour. So are "an hour before" and "remember that about me"."""
    clause = request.clause
    if request.act == "remember":
        return not (clause.has("memory.opener") and clause.has("cues.pronoun") and not clause.has("memory.fact"))
    has_both = request.playing("subject") and request.playing("when")
    return request.act != "remind" or (bool(has_both) and not clause.has("schedule.before_that"))


def _is_hour_of(first: Request, second: Request) -> bool:
    """A day with no hour and then an hour with no day are one appointment."""
    days, hours = ([time.value for time in each.clause.marked("time")] for each in (first, second))
    are_halves = not any(each.has_clock for each in days) and not any(each.has_day for each in hours)
    return first.act == "remind" and bool(days and hours) and are_halves and not first.clause.has("cues.order")


def _pieces(request: Request, situation: Situation, earlier: Earlier) -> Iterator[Request]:
    """An order or a plain entry at the start must not be swallowed by what follows it."""
    head = _leading_order(request, situation) or _leading_fact(request, situation) or _leading_item(request, situation)
    if not head:
        yield request
        return
    yield tag_as(head, situation.now, earlier)
    yield from _pieces(tag_as(request.clause - head, situation.now, Earlier()), situation, earlier)


def _leading_order(request: Request, situation: Situation) -> Clause | None:
    first, *more = request.clause.phrases()
    if more and _is_item(more[0]) and any((found := rule(first, situation)) and found.intents for rule in COMMANDS):
        return first
    is_order = more and (first.match("conversation.undoing") or first.match("edits.delete"))
    if not is_order or (request.clause - first).has("conversation.undo", "edits.verb"):
        return None
    return first if ACTS[request.act].family not in ("change", "delete") else None


def _leading_fact(request: Request, situation: Situation) -> Clause | None:
    """A fact before a payment, which follows the order to keep it or is a last phrase with goods in it."""
    clause, order = request.clause, request.clause.find("memory.closing_order")
    last = clause.phrases()[-1]
    if clause.before(order):
        head = clause - clause.after(order)
    elif request.act == "remember" and _is_item(last) and last.marked("thing"):
        head = clause - last
    else:
        return None
    if not head or head.marked("money") or not (clause - head).marked(*AMOUNTS):
        return None
    first, second = (tag_as(each, situation.now, Earlier()) for each in (head, clause - head))
    return head if first.act == "remember" and second.chance(*ENTRY_ACTS) > _PLAIN else None


def _leading_item(request: Request, situation: Situation) -> Clause | None:
    """A thing and its price, before another such, a reminder or a change of subject."""
    clause = request.clause
    if request.act not in ("expense", "remind", "chat") or not (amounts := clause.marked(*AMOUNTS)):
        return None
    joins = ("cues.joiner", "cues.firm_joiner", "schedule.firm_trigger")
    are_alike = not (clause.marked("money") and clause.marked("number"))
    for cut in (*clause.phrases()[1:2], *map(clause.find, joins), *[clause.after(amounts[0])] * are_alike):
        head = clause.before(cut) if cut else cut
        tail = clause - head
        goes_on = any(map(tail.opening, joins[1:])) or (tail.pause and tail.has("cues.other_topic"))
        goes_on = goes_on or (request.act != "chat" and _is_item(tail))
        goes_on = goes_on or (tail.pause == Pause.STOP and _is_appointment(tail, situation))
        is_added = tail.has("ledger.extra", "ledger.adjustment", "ledger.really_paid", "cues.negation", "edits.oops")
        if _is_item(head) and goes_on and not is_added:
            acts = [tag_as(each, situation.now, Earlier()).chances["expense"] for each in (head, tail)]
            if acts[0] > _PLAIN and (acts[1] > 0.5 or not _is_item(tail)):
                return head
    return None


def _is_appointment(words: Clause, situation: Situation) -> bool:
    has_hour = any(time.value.has_clock and time.value.start > situation.now for time in words.marked("time"))
    return has_hour and tag_as(words, situation.now, Earlier()).chances["remind"] > _PLAIN


def _is_item(words: Clause) -> bool:
    """Goods that are not known count only as a short name with the price after it."""
    if len(amounts := words.marked(*AMOUNTS)) != 1:
        return False
    name = words.before(amounts[0])
    is_named = name.without("cues.empty", "ledger.paid") and name.size <= _LONGEST_NAME and not words.after(amounts[0])
    return bool(is_named or words.marked("thing")) and words.size <= _LONGEST_ITEM
