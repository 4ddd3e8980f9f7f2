"""Putting together what was made of each request in a message."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..tokens import Pause
from .certainty import SURE, SURE_OF_DOMAIN, WORTH_OFFERING, doubted
from .clause import Clause
from .entries import shared_by_list
from .parts import writes
from .reading import Doubt, Part, Reading, Situation
from .tagger import ACTS, ENTRY_ACTS, Earlier, Request, tag_as
from .timing import with_days_carried

_FAINT = 0.05
_LONGEST_PLAIN = 4


def combine(text: str, requests: Sequence[Request], parts: Sequence[Part], situation: Situation) -> Reading:
    """What is clear is done even beside what is not, unless that may take it back."""
    routed = (
        part.understood
        or part.open_ended
        or (request.domains[part.domain] >= SURE_OF_DOMAIN and request.bounds > 0.9 and not part.waits)
        for request, part in zip(requests, parts, strict=True)
    )
    sure = all(routed)
    if len(parts) == 1 or all(each.reply for each in parts):
        # A lone condition has nothing here to wait for, and a model may yet split it in two.
        return Reading((replace(parts[-1], text=text, waits=False),), sure)
    story = _chance_of_story(requests, situation)
    if all(each.is_talk or each.reply for each in parts) or (
        story > SURE and not any((each.rule and not each.is_tagged) or each.intents for each in parts)
    ):
        return Reading((Part("conversation", text, is_talk=True),), sure)
    if not any(each.calls or each.reply or each.waits or each.open_ended for each in parts):
        whole = tag_as(requests[0].clause.join(each.clause for each in requests), situation.now, Earlier())
        return Reading((Part(whole.domains.most_common(1)[0][0], text),), sure=False)
    if story > (WORTH_OFFERING if all(each.understood for each in parts) else _FAINT):
        parts = [doubted(each, Doubt("second reading", "chat")) if each.is_tagged else each for each in parts]
        sure = False
    if words := _about_whole_list(requests, parts[-1]):
        parts = [doubted(each, Doubt("left over", words.text)) if each.is_tagged else each for each in parts]
    if cuts := set(_unsure_cuts(requests, parts)):
        parts = [doubted(each, Doubt("split")) if at in cuts else each for at, each in enumerate(parts)]
        sure = False
    if taken_back := [each for each, part in zip(requests[1:], parts[1:], strict=True) if _may_take_back(each, part)]:
        parts = [doubted(each, Doubt("left over", taken_back[0].clause.text)) for each in parts]
        sure = False
    wanted = [each for at, each in enumerate(parts) if not each.reply and not _undoes_again(each, parts[:at])]
    wanted = with_days_carried(tuple(shared_by_list(wanted, situation.now)), situation.now)
    waiting = (replace(each, waits=_waits(each, wanted[:at], situation)) for at, each in enumerate(wanted))
    return Reading(tuple(waiting), sure)


def _chance_of_story(requests: Sequence[Request], situation: Situation) -> float:
    """The pieces of a story can look like requests, so they are read as one too, without any on another topic."""
    if len(requests[0].clause.source.strip().splitlines()) == len(requests):
        return 0  # A list.
    told = [each.clause for each in requests if not (each.act == "chat" and each.clause.has("cues.other_topic"))]
    return tag_as(told[0].join(told), situation.now, Earlier()).chances["chat"] if len(told) > 1 else 0


def _about_whole_list(requests: Sequence[Request], last: Part) -> Clause | None:
    """Words at the end of a list that bear on all of it: a till receipt's total, or an unclear "all for work"."""
    entries = [each.clause for each in requests if each.act == "expense"]
    if len(entries) < 2:
        return None
    return entries[-1].find("ledger.sum_line") or (None if last.understood else requests[-1].clause.find("edits.all"))


def _unsure_cuts(requests: Sequence[Request], parts: Sequence[Part]) -> Iterator[int]:
    """The tagger's readings that run straight into an unclear one, which may hold words of theirs."""
    for at, request in enumerate(requests):
        is_bare = request.act in ENTRY_ACTS and not request.clause.unmarked("money", "number")
        for other in (each for each in (at - 1, at + 1) if 0 <= each < len(requests)):
            later = requests[max(at, other)].clause
            runs_on = later.pause < Pause.COMMA and not later.opening("cues.firm_joiner")
            is_tied = runs_on or (_is_mid_line(later) and _may_be_one_payment(request, requests[other]))
            if parts[at].is_tagged and (is_bare or (is_tied and not parts[other].understood)):
                yield at


def _is_mid_line(words: Clause) -> bool:
    return bool(words.source[: words.tokens[0].start].rpartition("\n")[2].strip())


def _may_be_one_payment(request: Request, other: Request) -> bool:
    """Beside another amount an entry's may be a list price or a term of a sum, unless it is plainly a thing's."""
    is_plain = request.clause.marked("thing") and request.clause.size <= _LONGEST_PLAIN
    is_priced = request.act in ENTRY_ACTS and other.clause.marked("money", "number")
    return bool(is_priced) and (not is_plain or other.chance("hard", "fix_entry") > 1 - SURE)


def _may_take_back(request: Request, part: Part) -> bool:
    revises = ACTS[request.act].family in ("change", "delete")
    return not part.intents and (revises or request.clause.has("ledger.dont_record", "cues.retraction"))


def _undoes_again(part: Part, earlier: Sequence[Part]) -> bool:
    """However often one message asks to undo, or to redo, it does so once."""
    tools = [[call.tool for call in each.calls] for each in (part, *earlier[-1:])]
    return tools in ([["undo"], ["undo"]], [["redo"], ["redo"]])


def _waits(part: Part, earlier: Sequence[Part], situation: Situation) -> bool:
    """A total counts the entry before it, a time is read in the zone just set, and an undo follows what it undoes."""
    written = [each for each in earlier if writes(each, situation)]
    tools = {call.tool for each in (*written, part) for call in each.calls}
    depends = any(each.domain == part.domain for each in written) or bool(
        written and tools & {"undo", "redo", "update_user_profile"}
    )
    return bool(earlier) and (part.waits or depends)
