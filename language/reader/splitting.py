"""A message's requests: those that the tagger found, joined or cut again where the rules know better."""

from collections.abc import Iterator

from .clause import Clause
from .inert import AMOUNTS
from .reading import Situation
from .tagger import ACTS, Earlier, Request, tag, tag_as
from .targets import STORES, touched

_LONGEST_ITEM = 6
_LONGEST_NAME = 3
_PLAIN = 0.95


def requests_in(clause: Clause, situation: Situation) -> list[Request]:
    focus, rows = situation.focus, touched(STORES, situation)
    wrote = rows is not None and focus.last_call is not None and situation.is_write(focus.last_call.tool)
    stored = " ".join(["-", *(label for each in focus.recent[:3] for label in each.labels)]) if rows and wrote else ""
    earlier, requests = Earlier(focus.last_domain or "", stored), []
    for request in tag(clause, situation.now, earlier):
        last = requests[-1] if requests else None
        if last and last.act == request.act and not (_is_whole(last) and _is_whole(request)):
            request = tag_as(requests.pop().clause + request.clause, situation.now, earlier)
        requests.append(request)
    return [piece for request in requests for piece in _pieces(request, situation, earlier)]


def _is_whole(request: Request) -> bool:
    """A time with nothing to do is about its neighbour. So are "an hour before" and "remember that about me"."""
    clause = request.clause
    if request.act == "remember":
        return not (clause.has("memory.opener") and clause.has("cues.pronoun") and not clause.has("memory.fact"))
    has_both = request.playing("subject") and request.playing("when")
    return request.act != "remind" or (bool(has_both) and not clause.has("schedule.before_that"))


def _pieces(request: Request, situation: Situation, earlier: Earlier) -> Iterator[Request]:
    """An order or a plain entry at the start must not be swallowed by what follows it."""
    head = _leading_order(request) or _leading_item(request, situation)
    if not head:
        yield request
        return
    yield tag_as(head, situation.now, earlier)
    yield from _pieces(tag_as(request.clause - head, situation.now, Earlier()), situation, earlier)


def _leading_order(request: Request) -> Clause | None:
    first, *more = request.clause.phrases()
    is_order = more and (first.match("conversation.undoing") or first.match("edits.delete"))
    if not is_order or (request.clause - first).has("conversation.undo", "edits.verb"):
        return None
    return first if ACTS[request.act].family not in ("change", "delete") else None


def _leading_item(request: Request, situation: Situation) -> Clause | None:
    """A thing and its price, before another such, a reminder or a change of subject."""
    clause = request.clause
    if request.act not in ("expense", "remind") or not (amounts := clause.marked(*AMOUNTS)):
        return None
    joins = ("cues.joiner", "cues.firm_joiner", "schedule.firm_trigger")
    for cut in (*clause.phrases()[1:2], *map(clause.find, joins), clause.after(amounts[0])):
        head = clause.before(cut) if cut else cut
        tail = clause - head
        goes_on = tail.opening("cues.firm_joiner") or tail.opening("schedule.firm_trigger") or _is_item(tail)
        is_added = tail.has("ledger.extra", "ledger.adjustment", "ledger.really_paid", "cues.negation", "edits.oops")
        if _is_item(head) and goes_on and not is_added:
            acts = [tag_as(each, situation.now, Earlier()).chances["expense"] for each in (head, tail)]
            if acts[0] > _PLAIN and (acts[1] > 0.5 or not _is_item(tail)):
                return head
    return None


def _is_item(words: Clause) -> bool:
    """Goods that are not known count only as a short name with the price after it."""
    if len(amounts := words.marked(*AMOUNTS)) != 1:
        return False
    name = words.before(amounts[0])
    is_named = name.without("cues.empty", "ledger.paid") and name.size <= _LONGEST_NAME and not words.after(amounts[0])
    return bool(is_named or words.marked("thing")) and words.size <= _LONGEST_ITEM
