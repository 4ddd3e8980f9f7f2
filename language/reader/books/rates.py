"""Exchange rates: told, fetched or asked about."""

from ....tool_call import ToolCall
from ..clause import Clause
from ..inert import AMOUNTS
from ..parts import tool_call
from ..reading import Situation
from .names import find_currencies


def read_rate_order(clause: Clause, situation: Situation) -> ToolCall | None:
    amounts, days = clause.marked(*AMOUNTS), clause.marked("time")
    named = clause.has("books.rate")
    if not (named or clause.match("books.equation")) or len(days) > 1:
        return None
    currencies = find_currencies(clause.without("books.rate", "books.rate_word"))
    rest = (clause - clause.join(currencies + amounts + days)).without("books.rate", "books.rate_word")
    when, codes = clause.join(days), [each.value for each in currencies]
    if not amounts:
        tools = {"books.fetching": "ledger_rate_fetch", "books.removal": "ledger_rate_delete"}
        verb = next((verb for verb in tools if rest and not rest.without(verb)), None)
        if verb is None or len(codes) > 1 or not (codes or (verb == "books.fetching" and clause.has("books.rates"))):
            return None
        return tool_call(tools[verb], currency="".join(codes), when=when if verb == "books.fetching" else "")
    if rest.without("books.setting"):
        return None
    if len(amounts) == 2 and amounts[0].only("money") and len(codes) <= 1:
        return tool_call("ledger_rate_save", currency=amounts[0], worth=amounts[1], when=when)
    if len(amounts) == 1 and len(codes) in (1, 2):
        worth = " ".join([amounts[0].text, *codes[1:]]) if amounts[0].only("number") else amounts[0].text
        return tool_call("ledger_rate_save", currency=codes[0], worth=worth, when=when)
    return None


def read_rate_question(clause: Clause, situation: Situation) -> ToolCall | None:
    """It shows the rates that are kept. Nothing is fetched for a question."""
    if not clause.has("books.rate"):
        return None
    rest = clause.without("books.rate", "books.rate_word", "books.query_word")
    currencies = find_currencies(rest)
    if rest - rest.join(currencies) or not (currencies or clause.has("books.rates")):
        return None
    return tool_call("ledger_rate_list", currency=currencies[0].value if currencies else "")
