"""Split a message into its requests."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from .clause import Clause
from .inert import AMOUNTS, is_question
from .nagging import without_nagging
from .reminders import find_trigger
from .timing import TIMES
from .tokens import Pause

_ORDER_WORDS = ("schedule.before", "schedule.firm_trigger", "schedule.loose_trigger", "memory.opener")


class Role(Enum):
    """What a phrase seems to open. A phrase with no role belongs to a neighbour."""

    REMIND = auto()
    REMEMBER = auto()
    EDIT = auto()
    ASK = auto()
    MONEY = auto()
    TELL = auto()
    ALONE = auto()
    """A word that is a whole request, and no part of the next: "undo", or a "yes" to something."""


@dataclass
class Request:
    words: Clause
    role: Role | None

    @property
    def is_apart(self) -> bool:
        """Whether the user set it off with a word such as "also"."""
        return bool(self.words.opening("cues.firm_joiner"))

    @property
    def is_bare(self) -> bool:
        """Whether it is an order with nothing to act on, such as "remind me" or "note this"."""
        rest = without_nagging(self.words).without(*_ORDER_WORDS)
        return self.role in (Role.REMIND, Role.REMEMBER) and (not rest or bool(rest.match("schedule.no_text")))


def split(clause: Clause) -> list[Request]:
    requests: list[Request] = []
    loose: list[Clause] = []
    for piece in _pieces(clause):
        role = _role(piece)
        if role is None:
            loose.append(piece)
            continue
        cut = _cut(loose, Request(piece, role), requests[-1] if requests else None)
        _add_loose(requests, loose[:cut])
        request, loose = Request(clause.join([*loose[cut:], piece]), role), []
        if requests and _continues(requests[-1], request):
            requests[-1].words += request.words
        else:
            requests.append(request)
    _add_loose(requests, loose)
    return _with_bare_orders_joined(requests)


def _pieces(clause: Clause) -> list[Clause]:
    """The clause cut wherever a request could begin."""
    joiners = clause.find_all("cues.firm_joiner") + clause.find_all("cues.joiner")
    run_ons = [hit.slot("next") for hit in clause.find_all("cues.run_on")]
    starts = [words.tokens[0] for words in joiners + run_ons if not words.tokens[0].quoted]
    starts += [token for last, token in pairwise(clause.tokens) if token.pause and not (last.quoted and token.quoted)]
    pieces: list[Clause] = []
    for start, end in pairwise(sorted({0, len(clause), *(token.index for token in starts)})):
        piece = clause[start:end]
        # A price set off by a pause is still one piece with its thing.
        if pieces and piece.pause < Pause.STOP and piece.only(*AMOUNTS) and not pieces[-1].marked(*AMOUNTS):
            pieces[-1] += piece
        else:
            pieces.append(piece)
    return pieces


def _role(piece: Clause) -> Role | None:
    own = piece.unquoted
    if own.match("conversation.undo") or own.match("cues.only_yes"):
        return Role.ALONE
    if own.opening("edits.order"):
        return Role.EDIT
    if own.has("schedule.firm_trigger", "schedule.untimed_trigger") and not own.has("schedule.dont_remind"):
        return Role.REMIND
    if own.trim("cues.ordering", "cues.closing").match("progress.add") and not own.marked(*AMOUNTS):
        return Role.TELL
    if own.opening("memory.firm_order"):
        return Role.REMEMBER
    if own.has("edits.closing_order"):
        return Role.EDIT
    if find_trigger(own) and not is_question(own):
        return Role.REMIND
    if own.opening("memory.opener") and not own.marked(*AMOUNTS):
        return Role.REMEMBER
    if own.has("cues.question", "cues.errand", "notes.working"):
        return Role.ASK
    priced = own.marked(*AMOUNTS) and (own.marked("thing") or own.has("ledger.paid", "ledger.income"))
    if priced or own.has("ledger.firm_record"):
        return None if own.has("ledger.reference") else Role.MONEY
    return Role.TELL if own.trim("cues.opening", "cues.closing").match("memory.telling") else None


def _cut(loose: list[Clause], request: Request, previous: Request | None) -> int:
    """Where loose phrases stop being the end of the last request and start being the beginning of this one."""
    fillers = 0
    while fillers < len(loose) and loose[-1 - fillers].match("cues.opening"):
        fillers += 1
    content = loose[: len(loose) - fillers]
    for at, phrase in enumerate([*loose, request.words]):
        if phrase.opening("cues.firm_joiner") and (previous or at):
            return min(at, len(content))
    if previous is None:
        # What comes before "remember …" is no part of the memory.
        return len(content) if request.role is Role.REMEMBER else 0
    if previous.role is Role.REMIND and not previous.words.marked(*TIMES):
        return len(content)
    return next((at for at, phrase in enumerate(content) if _leads_to(phrase, request)), len(content))


def _leads_to(phrase: Clause, request: Request) -> bool:
    if request.role is Role.REMIND and phrase.marked(*TIMES) and not request.words.marked(*TIMES):
        return True
    return phrase.pause == Pause.STOP or (request.role is Role.EDIT and phrase.has("ledger.reference"))


def _add_loose(requests: list[Request], loose: list[Clause]) -> None:
    for phrase in loose:
        request = Request(phrase, None)
        listing = bool(requests) and requests[-1].role in (Role.MONEY, Role.REMIND) and phrase.marked(*TIMES, *AMOUNTS)
        if requests and (not request.is_apart or listing or phrase.match("cues.opening")):
            requests[-1].words += phrase
        else:
            requests.append(request)


def _continues(last: Request, request: Request) -> bool:
    if Role.ALONE in (last.role, request.role):
        return last.role in (Role.REMIND, Role.REMEMBER)
    if last.role is request.role is Role.MONEY or last.words.match("edits.correction_opening"):
        return True
    if request.is_apart or request.role in (Role.REMIND, Role.REMEMBER):
        return False
    if request.words.pause == Pause.STOP:
        return False
    if last.role in (Role.REMIND, Role.REMEMBER):
        return not _stands_alone(request, last)
    if last.role is request.role is Role.TELL:
        return request.words.has("memory.fact") and last.words.has("memory.fact")
    return last.role is Role.EDIT and request.role is Role.MONEY


def _stands_alone(request: Request, last: Request) -> bool:
    """Whether it is more than the rest of a reminder's or a memory's text."""
    words = request.words
    match request.role:
        case Role.MONEY:
            has_text = last.words.unmarked(*TIMES).without(*_ORDER_WORDS, "cues.empty")
            labelled = bool(words.pause) and not words.has("ledger.price", "cues.wish")
            return bool(has_text) and (words.has("ledger.paid") or labelled)
        case Role.EDIT:
            return words.has("schedule.reminder", "ledger.noun", "memory.noun") or bool(
                words.opening("edits.correction_opening")
            )
        case Role.ASK:
            about_records = words.has("ledger.total", "schedule.own", "schedule.listing")
            return about_records or (bool(words.pause) and words.has("cues.question"))
        case _:
            return words.has("memory.profile_change")


def _with_bare_orders_joined(requests: list[Request]) -> list[Request]:
    """A bare "remind me" is about what came before it, and a bare "note this" about what follows."""
    joined: list[Request] = []
    for request in requests:
        if joined and (request.is_bare or joined[-1].is_bare):
            role = Role.REMIND if Role.REMIND in (request.role, joined[-1].role) else request.role
            joined[-1] = Request(joined[-1].words + request.words, role)
        else:
            joined.append(request)
    return joined
