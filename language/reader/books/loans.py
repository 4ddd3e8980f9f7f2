"""Loans, repayments, reimbursements and shared bills."""

from datetime import datetime

from ....tool_call import ToolCall
from ...lexicon import load
from ...times import Direction, read_time
from ...tokens import is_unspaced
from ..clause import Clause
from ..entries import read_entry
from ..labels import note_of
from ..parts import tool_call
from ..reading import Situation
from .accounts import find_account
from .names import as_name, known_name

# A shape's action, and who the person must already be. "Tom paid me 20" is a repayment only if Tom owes something.
_SHAPES = {
    "lent": ("lent", None),
    "advanced": ("lent", None),
    "borrowed": ("borrowed", None),
    "owed": ("lent", None),
    "owing": ("borrowed", None),
    "collected": ("collected", None),
    "reimbursed": ("collected", "debtor"),
    "repaid": ("repaid", None),
    "received": ("collected", "debtor"),
    "sent": ("repaid", "creditor"),
    "settled": ("settled", "either"),
}
_LONGEST_NOTE = 5


def read_loan(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("books.loan_word") or (day := _day(clause, situation.now)) is None:
        return None
    account = find_account(clause, situation)
    shape, hit = (clause - day - account).trim("books.lead", "books.tail").classify("books.loans")
    if shape is None:
        return None
    (action, must_be), amount, note = _SHAPES[shape], hit.slot("amount"), note_of(hit.slot("note"))
    debtors, creditors = situation.names("debtor"), situation.names("creditor")
    people = {"debtor": debtors, "creditor": creditors, "either": debtors + creditors}
    words = hit.slot("person").trim("books.name_opening", "books.name_ending")
    known = known_name(words, people["either"])
    person = known or _person(words) or ("" if words else _employer(clause, debtors, shape))
    if not person or note.size > _LONGEST_NOTE or note.marked("money", "number") or note.has("books.not_note"):
        return None
    # 小王还钱 is a demand, and "amazon paid me back" a refund.
    if (not amount and not clause.has("books.done")) or (shape == "collected" and not known and words.only("hint")):
        return None
    if must_be and person not in people[must_be]:
        # With no advance on record, it was booked as spending, which this takes back.
        refund = tool_call("ledger_insert", amount=amount, note=note_of(hit - amount), when=day, kind="refund")
        return refund if shape == "reimbursed" and amount else None
    if shape in ("owed", "owing") and known and not note and not clause.has("books.again"):
        return tool_call("ledger_loan_list", person=person)  # It may only restate the balance, so that is shown.
    values = {"person": person, "amount": amount, "note": note, "when": day, "account": account.value}
    if shape == "collected" and person in creditors and person not in debtors and not clause.has("cues.me"):
        # The words do not say who paid whom, and the only debt is the user's.
        return tool_call("ledger_loan_insert", action="repaid", **values).model_copy(update={"doubt": "guess"})
    return tool_call("ledger_loan_insert", action=action, **values)


def read_advance(clause: Clause, situation: Situation) -> ToolCall | None:
    """An expense that someone will pay back: "taxi 40, reimbursable"."""
    if not (claim := clause.find("books.reimbursable")):
        return None
    entry, person = read_entry(clause - claim, situation), payer_of(claim, situation)
    if entry is None or "kind" in entry or "amount" not in entry or not person:
        return None
    kept = {name: entry.get(name) for name in ("amount", "note", "when", "account")}
    return tool_call("ledger_loan_insert", person=person, action="lent", **kept)


def payer_of(claim: Clause, situation: Situation) -> str:
    """Who will reimburse it."""
    words = claim.slot("person")
    return _person(words) if words else _employer(claim, situation.names("debtor"), "advanced")


def read_shared_bill(clause: Clause, situation: Situation) -> ToolCall | None:
    """With people named. If the message does not say who paid, the guess is that the user did."""
    if not (sharing := clause.find("books.shared_with")):
        return None
    people, rest = _people(sharing.slot("people")), clause - sharing
    own_only = rest.find("books.own_share_only")
    paid = rest.find("books.i_paid") or rest.find("books.they_paid")
    payer = _person(paid.slot("payer"))
    entry = read_entry(rest - own_only - paid, situation)
    if not people or entry is None or "kind" in entry or "amount" not in entry:
        return None
    if paid.slot("payer") and payer.lower() not in map(str.lower, people):
        return None
    if own_only:
        return tool_call("ledger_insert", **entry | {"amount": f"({entry['amount']})/{len(people) + 1}"})
    kept = {name: entry.get(name) for name in ("amount", "note", "when", "category", "account")}
    call = tool_call("ledger_split_insert", **kept, people=people, payer=payer)
    return call if paid else call.model_copy(update={"doubt": "guess"})


def read_debt_question(clause: Clause, situation: Situation) -> ToolCall | None:
    hit = clause.trim("books.lead", "books.asking_tail").match("books.debt_question")
    words = hit.slot("person")
    if not hit or (words and not words.match("books.anyone") and not _person(words)):
        return None
    person = "" if words.match("books.anyone") else _person(words)
    return tool_call("ledger_loan_list", person=person, owing=not person and clause.has("books.i_owe"))


def _person(words: Clause) -> str:
    """A shop or a card is no person: paying one back is a refund or a transfer."""
    name = words.trim("books.name_opening", "books.name_ending")
    is_short = len(name - name.opening("cues.a_person")) <= (3 if is_unspaced(name.text) else 2)
    return as_name(name) if is_short and not (name.marked("thing") or name.has("books.not_person")) else ""


def _people(words: Clause) -> list[str]:
    runs = [run for phrase in words.without("books.and").phrases() for run in phrase.runs()]
    names = [name for run in runs for name in _told_apart(run)]
    people = [_person(name) if name.size <= 2 and not name.has("books.group") else "" for name in names]
    return people if all(people) else []


def _told_apart(run: Clause) -> list[Clause]:
    """Names written without spaces can be told apart only where each is a usual kind of name, as in 小王小李."""
    names = run.find_all("cues.a_person")
    return [run] if run - run.join(names) else names


def _employer(clause: Clause, debtors: list[str], shape: str) -> str:
    """Who reimburses where nobody is named: the employer, by whichever name the user has used."""
    if shape not in ("advanced", "reimbursed"):
        return ""
    names = load("zh" if is_unspaced(clause.text) else "en", "books")["employer"].split("|")
    return next((name for name in debtors if name.lower() in names), names[0])


def _day(clause: Clause, now: datetime) -> Clause | None:
    """None if there are several, or it is still to come."""
    days = clause.marked("time")
    when = read_time(days[0].text, now, Direction.BACKWARD) if days else None
    return clause.join(days) if not days or (len(days) == 1 and when and when.start.date() <= now.date()) else None
