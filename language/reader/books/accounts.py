"""Accounts: their balances, and which one an entry went through."""

from dataclasses import replace
from difflib import SequenceMatcher

from ....tool_call import ToolCall
from ...lexicon import LANGUAGES, load
from ...normalise import fold
from ...tokens import is_unspaced
from ..clause import Clause
from ..inert import AMOUNTS
from ..marking import read_clause
from ..parts import tool_call
from ..phrasing import keys_of
from ..reading import Situation
from .names import as_name, find_names, find_periods, known_name


def read_account_order(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("books.account_word"):
        return None
    checking = clause.ending("books.check_it")
    shape, hit = (clause - checking).trim("books.lead", "books.tail").classify("books.accounts")
    words = _bare(hit.slot("name"))
    known = _known(words, situation)
    is_account = known or _is_usual(words)
    name = known or as_name(words)
    gap = "find" if checking else ""
    if shape == "says":
        is_bank = not words or (not known and words.match("books.bank"))
        return (
            tool_call(
                "ledger_account_save",
                account="" if is_bank else name,
                balance=hit.slot("amount"),
                owed=words.has("books.credit"),
                gap=gap,
            )
            if known or is_bank
            else None
        )
    is_account = is_account or _slips(words, situation, led=False)
    if (
        not name
        or (shape in ("holds", "owes") and not is_account)
        or (shape == "set" and not (_meant(words, situation) or words.match("books.account_kind")))
        or (shape == "balance" and words.has("books.not_account"))
    ):
        return None
    if shape == "open" and not (is_account or hit.slot("amount") or clause.has("books.account_named")):
        return None  # "Add a Facebook account."
    if shape == "close":
        return tool_call("ledger_account_delete", account=name) if known else None
    owed = shape == "owes" or (shape in ("balance", "set") and words.has("books.credit"))
    return tool_call("ledger_account_save", account=name, balance=hit.slot("amount"), owed=owed, gap=gap)


def read_balance_check(clause: Clause, situation: Situation) -> ToolCall | None:
    """A balance that is reported, or has a question after it: "the bank says 1893.22, what's the difference?"."""
    return (
        read_account_order(clause, situation)
        if clause.ending("books.check_it") or clause.match("books.accounts.says")
        else None
    )


def read_bare_balance(clause: Clause, situation: Situation) -> ToolCall | None:
    hit = clause.trim("cues.joiner", "books.tail").match("books.bare_balance")
    words = _bare(hit.slot("name"))
    name = _known(words, situation) or (as_name(words) if _is_usual(words) else "")
    balance = {"balance": hit.slot("amount"), "owed": words.has("books.credit")}
    return tool_call("ledger_account_save", account=name, **balance) if name else None


def read_account_change(clause: Clause, situation: Situation) -> ToolCall | None:
    """Renaming or merging accounts, making one the default, or giving it a card's digits."""
    if not situation.names("account"):
        return None
    shape, hit = clause.trim("books.lead", "cues.closing").classify("books.account_changes")
    words, other = (_bare(hit.slot(each)) for each in ("name", "other"))
    is_account = clause.has("books.account_noun") or _meant(other, situation)
    name = _meant(words, situation) or (as_name(words) if is_account else "")
    if not name:
        return None
    if shape == "merge":
        return (
            tool_call("ledger_account_merge", account=name, into=into)
            if (into := _meant(other, situation) or as_name(other))
            else None
        )
    if shape == "rename":
        return tool_call("ledger_account_update", account=name, name=other) if 0 < other.size <= 4 else None
    if shape == "no_default":
        return ToolCall(tool="ledger_account_update", arguments={"account": name, "default": False})
    return tool_call("ledger_account_update", account=name, default=shape == "default", digits=hit.slot("digits"))


def read_register_question(clause: Clause, situation: Situation) -> ToolCall | None:
    periods = clause.join(find_periods(clause))
    hit = (clause - periods).trim("books.lead", "books.register_tail").match("books.register")
    words = _bare(hit.slot("name"))
    if not hit or (words and not _meant(words, situation)) or words.match("books.bank"):
        return None
    return tool_call("ledger_account_register", account=_meant(words, situation), period=periods)


def read_transfer(clause: Clause, situation: Situation) -> ToolCall | None:
    """An exchange, a top-up, or a move whose ends need not be set up. The tool asks about those."""
    day = clause.join(clause.marked("time")[:1])
    shape, hit = (clause - day).trim("books.lead", "books.tail").classify("books.transfers")
    said = [_bare(hit.slot(end)) for end in ("from", "to")]
    meant = [_meant(words, situation) for words in said]
    ends = [
        name or ("" if words.has("cues.a_person") or words.marked("thing") else as_name(words))
        for name, words in zip(meant, said, strict=True)
    ]
    billed = hit.slot("billed")
    if shape == "top_up" and said[1].match("books.stored_card"):
        ends[1] = meant[1] or said[1].text
    if shape is None or any(words and not name for words, name in zip(said, ends, strict=True)):
        return None
    if shape == "top_up" and not _known(said[1], situation):
        # With no account for it, loading a card is the spending.
        paid = {"amount": hit.slot("amount"), "note": said[1], "when": day, "account": ends[0]}
        return tool_call("ledger_insert", **paid) if said[1].match("books.stored_card") else None
    names_account = any(meant) or (situation.names("account") and clause.has("books.account_noun"))
    if shape == "moved" and not (billed or names_account):
        return None
    if within := _meant(_bare(hit.slot("within")), situation):
        ends = [within, within]
    given = {"amount": hit.slot("amount"), "when": day, "account": ends[0], "to_account": ends[1], "billed": billed}
    return tool_call("ledger_insert", kind="transfer", **given)


def read_billed(clause: Clause, situation: Situation) -> ToolCall | None:
    """What the bank made of a foreign charge: "the sushi was billed as 59.20"."""
    hit = clause.trim("books.lead", "books.tail").match("books.was_billed")
    target = hit.slot("target").trim("books.name_opening", "books.entry_ending")
    if not hit or target.marked(*AMOUNTS):
        return None
    if not target or target.match("edits.it"):
        rows = situation.focus.touched
        ids = rows.ids[-1:] if rows and rows.domain == "ledger" else []
        return tool_call("ledger_update", ids=ids, billed=hit.slot("billed")) if ids else None
    return (
        tool_call("ledger_update", match=target, billed=hit.slot("billed"))
        if situation.holds("ledger", target.text)
        else None
    )


def read_account_question(clause: Clause, situation: Situation) -> ToolCall | None:
    hit = clause.trim("books.lead", "books.asking_tail").match("books.account_question")
    if not hit:
        return None
    words = _bare(hit.slot("name"))
    if not words or words.match("books.every_account"):
        return tool_call("ledger_account_list")
    if words.marked("money"):
        return None  # "Paid $40 of the card's balance."
    is_account = find_names(words, situation.names("account")) or words.ending("books.account_kind")
    return tool_call("ledger_account_list", account=words) if is_account or _within(words, situation) else None


def find_account(clause: Clause, situation: Situation) -> Clause:
    """The words that say which of the user's accounts paid or received; its value is the account's name."""
    for name in _with_slips(clause, situation):
        before, after = clause.before(name), clause.after(name)
        lead, tail = before.ending("books.account_lead"), after.opening("books.account_tail")
        if not lead and clause.has("ledger.refund", "ledger.income"):
            lead = before.ending("books.arrival_lead")
        alone = clause.phrase_of(name).tokens == name.tokens or (before[-1:].marked(*AMOUNTS) and not after)
        if lead or tail.has("books.account_paid") or alone:
            return replace(lead + name + tail, value=name.value)
    return clause[:0]


def find_stored_card(clause: Clause, situation: Situation) -> Clause:
    """The words that say a prepaid card paid, if it was topped up before or in this message. Its value is the card."""
    if not clause.has("books.by_stored_card", "books.used_up") or clause.has("books.topping_up", "books.bank_card"):
        return clause[:0]
    hit, message = clause.find("books.by_stored_card"), read_clause(clause.source, situation.now)
    card, topped_up = (_bare(each.slot("card")) for each in (hit, message.find("books.card_topped_up")))
    if topped_up and (not card or card.match("books.any_card")):
        return replace(hit or clause.find("books.used_up"), value=topped_up.text)
    if name := _known(card, situation):
        return replace(hit, value=name)
    is_stored = card and (topped_up or situation.holds("ledger", (card.without("books.any_card") or card).text))
    return replace(hit, value=card.text) if is_stored else clause[:0]


def find_card(clause: Clause, situation: Situation) -> Clause:
    """The card that a bank's notice names by its last digits. Its value is the account with them, or its words."""
    card = clause.find("ledger.card_digits")
    digits = card.slot("digits").text
    if len(digits) < 3:  # "Topped up my card 50."
        return clause[:0]
    named = [name for name in situation.names("account") if digits in name] if card else []
    return replace(card, value=named[0] if len(named) == 1 else card.text) if card else card


def transfer_ends(clause: Clause, situation: Situation) -> dict[str, Clause]:
    """The user's accounts that a transfer left and reached, under the tool's names for them."""
    ends: dict[str, Clause] = {}
    for name in _with_unknown(clause, situation):
        before, after = clause.before(name), clause.after(name)
        arrives = before.ending("books.target_lead") or name.has("books.credit")
        pays = after.opening("books.source_tail") or before.ending("books.account_lead")
        leaves = before.ending("books.source_lead") or (pays and not arrives)
        ends.setdefault("account" if leaves else "to_account", name)
    cash = [name for name in situation.names("account") if fold(name) in _cash_names()]
    if situation.names("account") and "to_account" not in ends and clause.has("books.withdrawal"):
        usual = load("zh" if is_unspaced(clause.text) else "en", "books")["cash"].partition("|")[0]
        ends["to_account"] = replace(clause[:0], value=cash[0] if cash else usual)
    return ends


def named_accounts(clause: Clause, situation: Situation) -> list[Clause]:
    """By their names, or by a usual word that is part of only one: "credit card" for "Chase credit card"."""
    names = situation.names("account")
    found = find_names(clause, names)
    usual = (clause - clause.join(found)).find_all("books.account_kind") if names else []
    found += [replace(words, value=name) for words in usual if (name := _within(words, situation))]
    return sorted(found, key=lambda words: words.tokens[0].index)


def _with_slips(clause: Clause, situation: Situation) -> list[Clause]:
    found = named_accounts(clause, situation)
    return sorted(found + _slips(clause - clause.join(found), situation), key=lambda words: words.tokens[0].index)


def _with_unknown(clause: Clause, situation: Situation) -> list[Clause]:
    """For a user who keeps accounts, also the usual words for one that they lack, so that the tool asks about it."""
    found = _with_slips(clause, situation)
    usual = (clause - clause.join(found)).find_all("books.account_kind") if situation.names("account") else []
    names: list[Clause] = []
    for name in sorted(found + usual, key=lambda words: words.tokens[0].index):
        joined = names[-1] + name if names else name
        if names and len(joined.runs()) == len(joined.phrases()) == 1:  # 招行信用卡 is one name.
            name, known = joined, names.pop().value
            name = replace(name, value=_known(name, situation) or (None if name.has("books.credit") else known))
        names.append(name)
    return [replace(each, value=each.value or _bare(each).text) for each in names]


def _slips(clause: Clause, situation: Situation, *, led: bool = True) -> list[Clause]:
    """Words that nearly spell an account's name, if `led` only after "with" or "to". Their value is as typed."""
    found = []
    for name in map(fold, situation.names("account")):
        length = len(keys_of(name))
        for words in (run[at : at + length] for run in clause.runs() for at in range(len(run) - length + 1)):
            typed = fold(words.text)
            if typed[:1] != name[:1] or len(typed) < 3 or words.marked("thing") or words & clause.join(found):
                continue
            is_near = SequenceMatcher(None, typed, name).ratio() >= (0.75 if name.isascii() else 0.66)
            if is_near and (not led or clause.before(words).ending("books.any_lead")):
                found.append(replace(words, value=words.text))
    return found


def _is_usual(words: Clause) -> bool:
    """Whether they end as an account's name does, perhaps before "card"."""
    return any(each.ending("books.account_kind") for each in (words, words - words.ending("books.card_ending")))


def _bare(words: Clause) -> Clause:
    return words.trim("books.name_opening", "books.name_ending")


def _known(words: Clause, situation: Situation) -> str:
    """The account that is all of these words, or all but a closing "card"."""
    names = situation.names("account")
    return known_name(words, names) or known_name(words - words.ending("books.card_ending"), names)


def _meant(words: Clause, situation: Situation) -> str:
    """A name for the tool, if the words are an account's or nearly so."""
    if not words or not situation.names("account"):
        return ""
    is_near = any(len(each) == len(words) for each in _slips(words, situation, led=False))
    usual = _within(words, situation) or words.text if words.match("books.account_kind") else ""
    return _known(words, situation) or usual or (words.text if is_near else "")


def _cash_names() -> list[str]:
    return [name for language in LANGUAGES for name in load(language, "books")["cash"].split("|")]


def _within(words: Clause, situation: Situation) -> str:
    names = [name for name in situation.names("account") if fold(words.text) in fold(name)]
    if len(names) != 1:
        return ""
    # A bank's name alone is not its credit card.
    is_credit = read_clause(names[0], situation.now).has("books.credit")
    return names[0] if words.has("books.credit") or not is_credit else ""
