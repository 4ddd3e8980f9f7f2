"""Which account the user's words mean. Where that is unclear, the question's choices are words that settle it."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ...language.reader.reading import Choice
from ..core.refusals import Refusal, Unclear
from ..core.unit_of_work import MAX_CHOICES, UnitOfWork
from .balances import Account, open_accounts
from .categories import key_of
from .entries import EARLIEST_DAY, MAX_NAME
from .statements.words import is_just, plain

NEW = "+"
"""Before a name: set that account up, or reopen it, whatever it resembles."""
ELSEWHERE = "-"
"""In place of a name: no account that the user keeps here."""

_LAST_DIGITS = re.compile(r"\d*(\d{4})(?!\d)")


def find_account(unit: UnitOfWork, words: str) -> Account | None:
    """By its name, or else by one that it had, or by a card's last digits alone."""
    key, accounts = key_of(words) or words, unit.every(Account)
    named = (each for each in accounts if (key_of(each.name) or each.name) == key)
    return next(named, None) or next(
        (each for each in accounts if key in [key_of(alias) for alias in each.aliases]), None
    )


def chosen_account(unit: UnitOfWork, words: str, slot: str = "account") -> Account:
    """One that must exist, open or closed."""
    if found := find_account(unit, words) or _by_card(unit, words):
        return found
    if alike := _alike(unit, words):
        raise Unclear("account.mistyped", slot=slot, choices=[_choice(each) for each in alike], words=words)
    raise Refusal("account.no_match", words=words)


def default_account(unit: UnitOfWork) -> Account | None:
    return next((each for each in open_accounts(unit) if each.is_default), None)


def account_for(
    unit: UnitOfWork, words: str, slot: str, *, kept: bool = False, besides: str = "", learning: bool = True
) -> str:
    """The name to store on an entry. Unless it must be `kept`, a name that resembles no account is only a label."""
    if words in ("", ELSEWHERE):
        return ""
    if words.startswith(NEW):
        return set_up(unit, words.removeprefix(NEW)).name
    found = find_account(unit, words) or _by_card(unit, words, learning=learning)
    if found and not found.closed:
        return found.name
    alike = [each for each in _alike(unit, words) if each.name != besides]
    if not (found or alike or (kept and open_accounts(unit))):
        return words
    others = [each for each in open_accounts(unit) if each.name != besides]
    digits = card_digits(words)
    choices = [_choice(each, digits) for each in (alike or others)[:MAX_CHOICES]]
    choices += [_new(unit, words, "reopen" if found else "set_up"), *([] if alike else [_elsewhere(unit)])]
    key = "closed" if found else "mistyped" if alike else "which_card" if digits else "unknown"
    raise Unclear(f"account.{key}", slot=slot, choices=choices, words=words)


def which_account(
    unit: UnitOfWork, key: str, slot: str, *, besides: str = "", or_none: bool = True, **values: str
) -> Unclear | None:
    """A question with the open accounts as its choices. None if there are none to choose from."""
    others = [_choice(each) for each in open_accounts(unit) if each.name != besides][:MAX_CHOICES]
    return Unclear(key, slot=slot, choices=[*others, *[_elsewhere(unit)] * or_none], **values) if others else None


def name_for_new(unit: UnitOfWork, words: str) -> str:
    """Asks if it is a slip of the finger away from an account's name."""
    if not words.startswith(NEW) and (alike := [each for each in open_accounts(unit) if _is_slip(words, each.name)]):
        choices = [*map(_choice, alike), _new(unit, words, "set_up")]
        raise Unclear("account.mistyped", slot="account", choices=choices, words=words)
    return checked_name(words)


def checked_name(words: str) -> str:
    if (name := words.lstrip(f"{NEW} ")) in ("", ELSEWHERE):
        raise Refusal("account.needs_name")
    return name


def set_up(unit: UnitOfWork, words: str, currency: str = "") -> Account:
    """Until it is given a balance, it holds what its entries come to."""
    if found := find_account(unit, name := checked_name(words)):
        with unit.journal.side_effects():
            return unit.journal.change(found, closed=False) if found.closed else found
    blank = {"currency": currency or unit.user.profile.currency, "stated": None, "since": EARLIEST_DAY, "opening": 0}
    return unit.journal.add(Account, [blank | {"name": name}])[0]


def card_digits(words: str) -> str:
    """The last four, if the words only name a card by its number: "card ending 3321", 尾号3321."""
    digits, rest = _number_and_rest(words)
    return digits if all(is_just(word, "accounts.number") for word in plain(rest).split()) else ""


def with_digits(unit: UnitOfWork, digits: str) -> Account | None:
    found = [each for each in unit.every(Account) if digits in each.digits]
    return found[0] if len(found) == 1 else None


def learn_digits(unit: UnitOfWork, account: Account, digits: str) -> Account:
    if not digits or any(digits in each.digits for each in unit.every(Account)):
        return account
    with unit.journal.side_effects():
        return unit.journal.change(account, aliases=[*account.aliases, digits])


def _by_card(unit: UnitOfWork, words: str, *, learning: bool = False) -> Account | None:
    """Digits after an account's name, as in "Visa 3321", are that account's."""
    if (digits := card_digits(words)) and (found := with_digits(unit, digits)):
        return found
    digits, rest = _number_and_rest(words)
    found = find_account(unit, rest) if digits else None
    return learn_digits(unit, found, digits) if found and learning else found


def _number_and_rest(words: str) -> tuple[str, str]:
    *_, last = None, *_LAST_DIGITS.finditer(words)
    return (last[1], f"{words[: last.start()]} {words[last.end() :]}") if last else ("", words)


def _alike(unit: UnitOfWork, words: str) -> list[Account]:
    def within(part: str, whole: str) -> bool:
        return f" {' '.join(key_of(part))} " in f" {' '.join(key_of(whole))} "

    accounts = open_accounts(unit)
    return [a for a in accounts if _is_slip(words, a.name) or within(words, a.name) or within(a.name, words)]


def _is_slip(words: str, name: str) -> bool:
    """Names that differ in a number or in their first character, as 招行卡 and 工行卡 do, are meant to differ."""
    typed, known = ("".join(key_of(each)) for each in (words, name))
    if abs(len(typed) - len(known)) > 1 + known.isascii():
        return False
    if typed[:1] != known[:1] or re.findall(r"\d+", typed) != re.findall(r"\d+", known):
        return False
    return SequenceMatcher(None, typed, known).ratio() >= (0.75 if known.isascii() else 0.66)


def _choice(account: Account, digits: str = "") -> Choice:
    named = f"{account.name} {digits}".strip()
    return Choice(label=account.name, value=named if len(named) <= MAX_NAME else account.name)


def _new(unit: UnitOfWork, words: str, key: str) -> Choice:
    return Choice(label=unit.voice.say(f"account.{key}", name=words), value=f"{NEW}{words}"[:MAX_NAME])


def _elsewhere(unit: UnitOfWork) -> Choice:
    return Choice(label=unit.voice.say("account.elsewhere"), value=ELSEWHERE)


def names_of(accounts: Sequence[Account]) -> dict[tuple[str, ...], str]:
    """Each account's name, by the key of every name that it answers to."""
    former = {key_of(alias): each.name for each in accounts for alias in each.aliases}
    return former | {key_of(each.name): each.name for each in accounts}
