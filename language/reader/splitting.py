"""Split a message into its requests."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from .clause import Clause
from .inert import AMOUNTS, is_question
from .reminders import TIMES, find_trigger
from .tokens import Pause


class Role(Enum):
    """What a phrase seems to open. A phrase with no role belongs to a neighbour."""

    REMIND = auto()
    REMEMBER = auto()
    EDIT = auto()
    ASK = auto()
    MONEY = auto()
    TELL = auto()


@dataclass
class Request:
    words: Clause
    role: Role | None

    @property
    def is_apart(self) -> bool:
        """Whether the user set it off with a word such as "also"."""
        return bool(self.words.opening("cues.firm_joiner"))


def split(clause: Clause) -> list[Request]:
    requests: list[Request] = []
    loose: list[Clause] = []
    for piece in _pieces(clause):
        role = _role(piece)
        if role is None:
            loose.append(piece)
            continue
        leading = _leading(loose, piece, role, requests[-1] if requests else None)
        _add_loose(requests, loose[:leading])
        request = Request(clause.join([*loose[leading:], piece]), role)
        loose = []
        if requests and _continues(requests[-1], request):
            requests[-1].words += request.words
        else:
            requests.append(request)
    _add_loose(requests, loose)
    return _with_bare_orders_joined(requests)


def _pieces(clause: Clause) -> list[Clause]:
    joiners = clause.find_all("cues.firm_joiner") + clause.find_all("cues.joiner")
    starts = [hit.tokens[0] for hit in joiners if not hit.tokens[0].quoted]
    starts += [hit.slot("next").tokens[0] for hit in clause.find_all("cues.run_on")]
    starts += [
        token for before, token in pairwise(clause.tokens) if token.pause and not (before.quoted and token.quoted)
    ]
    pieces = [
        clause[start:end] for start, end in pairwise(sorted({0, len(clause), *(token.index for token in starts)}))
    ]
    # A price typed after a space is one piece with its thing.
    joined: list[Clause] = []
    for piece in pieces:
        if joined and piece.pause == Pause.SPACE and piece.only(*AMOUNTS) and not joined[-1].marked(*AMOUNTS):
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined


def _role(piece: Clause) -> Role | None:
    own = piece.unquoted
    core = own.trim("cues.opening", "cues.closing")
    if own.opening("memory.firm_order"):
        return Role.REMIND if own.has("schedule.firm_trigger", "schedule.untimed_trigger") else Role.REMEMBER
    if own.opening("edits.order") or own.has("edits.closing_order"):
        return (
            Role.REMIND
            if find_trigger(own).match("schedule.firm_trigger") and not own.opening("edits.order")
            else Role.EDIT
        )
    if own.has("schedule.firm_trigger") or (find_trigger(own) and not is_question(own)):
        return Role.REMIND
    if own.opening("memory.opener") and not own.marked(*AMOUNTS):
        return Role.REMEMBER
    if own.has("cues.question", "cues.errand"):
        return Role.ASK
    if own.marked(*AMOUNTS) and (own.marked("thing") or own.has("ledger.paid", "ledger.income")):
        return None if own.has("ledger.reference") else Role.MONEY
    if own.has("ledger.firm_record"):
        return Role.MONEY
    return Role.TELL if core.match("memory.telling") else None


def _leading(loose: list[Clause], piece: Clause, role: Role, previous: Request | None) -> int:
    """Where the loose phrases stop being the end of the last request and start being the beginning of this one."""
    for at, phrase in enumerate([*loose, piece]):
        if phrase.opening("cues.firm_joiner") and (
            previous or not all(each.match("cues.opening") for each in loose[:at])
        ):
            return at
    if previous is None:
        return 0
    lacking = previous.role is Role.REMIND and not previous.words.marked(*TIMES)
    for at, phrase in enumerate(loose):
        timed = role is Role.REMIND and phrase.marked(*TIMES) and not piece.marked("time", "repeat") and not lacking
        if (
            timed
            or (phrase.pause == Pause.STOP and not lacking)
            or (role is Role.EDIT and phrase.has("ledger.reference"))
        ):
            return at
    trailing = 0
    while trailing < len(loose) and loose[-1 - trailing].match("cues.opening"):
        trailing += 1
    return len(loose) - trailing


def _add_loose(requests: list[Request], loose: list[Clause]) -> None:
    for phrase in loose:
        request = Request(phrase, None)
        another = phrase.marked(*TIMES, *AMOUNTS) or phrase.match("cues.opening")
        if requests and (not request.is_apart or another and requests[-1].role in (Role.MONEY, Role.REMIND)):
            requests[-1].words += phrase
        else:
            requests.append(request)


def _continues(last: Request, request: Request) -> bool:
    words = request.words
    if last.role is request.role is Role.MONEY:
        return True
    if last.role is Role.MONEY and last.words.match("ledger.record"):
        return True
    if request.is_apart or request.role in (Role.REMIND, Role.REMEMBER):
        return False
    if last.role is Role.REMEMBER and last.words.match("memory.opener"):
        return True
    if words.pause == Pause.STOP:
        return False
    if last.role in (Role.REMIND, Role.REMEMBER):
        return not _stands_alone(request, last)
    if last.role is Role.EDIT:
        return request.role is Role.MONEY
    return (
        last.role is request.role is Role.TELL
        and words.trim("cues.opening", "cues.closing").match("memory.fact")
        and last.words.has("memory.fact")
        or False
    )


def _stands_alone(request: Request, last: Request) -> bool:
    """Whether it is more than the rest of a reminder's or a memory's text."""
    words = request.words
    if request.role is Role.MONEY:
        unfinished = last.role is Role.REMIND and not last.words.unmarked(*TIMES).without(
            "schedule.firm_trigger", "cues.empty"
        )
        return not unfinished and (
            words.has("ledger.paid") or (bool(words.pause) and not words.has("ledger.price", "cues.wish"))
        )
    if request.role is Role.EDIT:
        return words.has("schedule.reminder", "ledger.noun", "memory.noun", "edits.oops")
    if request.role is Role.ASK:
        return words.has("ledger.total", "schedule.own", "schedule.listing") or (
            words.has("cues.question") and bool(words.pause)
        )
    return words.has("memory.profile_change")


def _with_bare_orders_joined(requests: list[Request]) -> list[Request]:
    """A bare "remind me" or "remember that" is about what came before it, and a bare "note this" about what follows."""
    joined: list[Request] = []
    for request in requests:
        if joined and (_is_bare(request) or _is_bare(joined[-1])):
            role = Role.REMIND if Role.REMIND in (request.role, joined[-1].role) else request.role
            joined[-1] = Request(joined[-1].words + request.words, role)
        else:
            joined.append(request)
    return joined


def _is_bare(request: Request) -> bool:
    if request.role not in (Role.REMIND, Role.REMEMBER):
        return False
    orders = (
        "schedule.before",
        "schedule.firm_trigger",
        "schedule.loose_trigger",
        "memory.firm_opener",
        "memory.loose_opener",
    )
    rest = request.words.without(*orders)
    return not rest or bool(rest.match("schedule.no_text"))
