"""The words that narrow a question about entries: to an account, to amounts over or under one, or leaving some out."""

from typing import Any

from ...categories import read_category
from ..clause import Clause
from ..reading import Situation
from .accounts import named_accounts
from .names import find_periods, known_name


def narrowing(clause: Clause, situation: Situation) -> tuple[dict[str, Any], Clause]:
    """The tool's arguments for those words, and the rest of the clause."""
    arguments: dict[str, Any] = {}
    for name in ("over", "under"):
        if hit := clause.find(f"month_end.{name}"):
            arguments[name], clause = hit.slot("amount").text, clause - hit
    untimed = clause - clause.join(find_periods(clause))
    hit = untimed.find("month_end.without")
    # What is left out may run straight into the question, so its longest start that names things is taken.
    for end in range(len(names := hit.slot("names")), 0, -1):
        if left_out := _left_out(names[:end], situation):
            arguments["without"], clause = left_out, clause - (hit - names[end:])
            break
    if len(accounts := named_accounts(clause, situation)) == 1:
        [name] = accounts
        lead, tail = clause.before(name).ending("month_end.account_lead"), clause.after(name)
        arguments["account"], clause = name.value, clause - name - lead - tail.opening("month_end.account_tail")
    return arguments, clause


def _left_out(words: Clause, situation: Situation) -> list[str]:
    """Nothing unless each is a category, a known thing or a word of some entry's."""
    names = [run.trim("books.name_opening", "books.name_ending") for run in words.without("month_end.and").runs()]

    def is_known(name: Clause) -> bool:
        if name.only("thing") or known_name(name, situation.names("category")) or read_category(name.text):
            return True
        return not name.has("ledger.query_word") and situation.holds("ledger", name.text)

    return [name.text for name in names] if all(name and is_known(name) for name in names) else []
