"""Accounts: their balances, and which one an entry went through."""

from dataclasses import replace

from ....tool_call import ToolCall
from ...lexicon import LANGUAGES, load
from ...normalise import fold
from ..clause import Clause
from ..inert import AMOUNTS
from ..parts import tool_call
from ..reading import Situation
from .names import as_name, find_names, known_name


def read_account_order(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("books.account_word"):
        return None
    shape, hit = clause.trim("books.lead", "books.tail").classify("books.accounts")
    words = hit.slot("name").trim("books.name_opening", "books.name_ending")
    known = known_name(words, situation.names("account"))
    is_account = known or words.ending("books.account_kind")
    name = known or as_name(words)
    if (
        not name
        or (shape in ("holds", "owes") and not is_account)
        or (shape == "set" and not (known or words.match("books.account_kind")))
        or (shape == "balance" and words.has("books.not_account"))
    ):
        return None
    if shape == "open" and not (is_account or hit.slot("amount") or clause.has("books.account_named")):
        return None  # "Add a Facebook account."
    if shape == "close":
        return tool_call("ledger_account_delete", account=name) if known else None
    owed = shape == "owes" or (shape == "balance" and words.has("books.credit"))
    return tool_call("ledger_account_save", account=name, balance=hit.slot("amount"), owed=owed)


def read_account_question(clause: Clause, situation: Situation) -> ToolCall | None:
    hit = clause.trim("books.lead", "books.asking_tail").match("books.account_question")
    if not hit:
        return None
    words = hit.slot("name").trim("books.name_opening", "books.name_ending")
    if not words or words.match("books.every_account"):
        return tool_call("ledger_account_list")
    if words.marked("money"):
        return None  # "Paid $40 of the card's balance."
    is_account = find_names(words, situation.names("account")) or words.ending("books.account_kind")
    return tool_call("ledger_account_list", account=words) if is_account or _within(words, situation) else None


def find_account(clause: Clause, situation: Situation) -> Clause:
    """The words that say which of the user's accounts paid or received; its value is the account's name."""
    for name in named_accounts(clause, situation):
        before, after = clause.before(name), clause.after(name)
        lead, tail = before.ending("books.account_lead"), after.opening("books.account_tail")
        alone = clause.phrase_of(name).tokens == name.tokens or (before[-1:].marked(*AMOUNTS) and not after)
        if lead or tail.has("books.account_paid") or alone:
            return replace(lead + name + tail, value=name.value)
    return clause[:0]


def find_card(clause: Clause, situation: Situation) -> Clause:
    """The card that a bank's notice names by its last digits. Its value is the account with them, or its words."""
    card = clause.find("ledger.card_digits")
    digits = card.slot("digits").text
    named = [name for name in situation.names("account") if digits in name] if card else []
    return replace(card, value=named[0] if len(named) == 1 else card.text) if card else card


def transfer_ends(clause: Clause, situation: Situation) -> dict[str, Clause]:
    """The user's accounts that a transfer left and reached, under the tool's names for them."""
    ends: dict[str, Clause] = {}
    for name in named_accounts(clause, situation):
        before, after = clause.before(name), clause.after(name)
        arrives = before.ending("books.target_lead") or name.has("books.credit")
        pays = after.opening("books.source_tail") or before.ending("books.account_lead")
        leaves = before.ending("books.source_lead") or (pays and not arrives)
        ends.setdefault("account" if leaves else "to_account", name)
    cash = [name for name in situation.names("account") if fold(name) in _cash_names()]
    if cash and "to_account" not in ends and clause.has("books.withdrawal"):
        ends["to_account"] = replace(clause[:0], value=cash[0])
    return ends


def named_accounts(clause: Clause, situation: Situation) -> list[Clause]:
    """By their names, or by a usual word that is part of only one: "credit card" for "Chase credit card"."""
    names = situation.names("account")
    found = find_names(clause, names)
    usual = (clause - clause.join(found)).find_all("books.account_kind") if names else []
    found += [replace(words, value=name) for words in usual if (name := _within(words, situation))]
    return sorted(found, key=lambda words: words.tokens[0].index)


def _cash_names() -> list[str]:
    return [name for language in LANGUAGES for name in load(language, "books")["cash"].split("|")]


def _within(words: Clause, situation: Situation) -> str:
    names = [name for name in situation.names("account") if fold(words.text) in fold(name)]
    return names[0] if len(names) == 1 else ""
