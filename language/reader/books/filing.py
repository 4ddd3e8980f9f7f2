"""The user's own categories and filing rules, and changes to how an entry is filed."""

from collections.abc import Iterator
from typing import Any

from ....tool_call import ToolCall
from ...normalise import fold
from ..clause import Clause
from ..inert import is_question
from ..parts import tool_call
from ..phrasing import keys_of
from ..reading import Situation
from ..targets import touched
from .loans import payer_of
from .names import as_name, category_named, known_name


def read_category_order(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("books.category"):
        return None
    shape, hit = clause.trim("books.lead", "books.tail").classify("books.categories")
    name, new_name = as_name(hit.slot("name")), as_name(hit.slot("new"))
    if not name or (shape == "update" and not new_name):
        return None
    # 午饭分类改成旅行 moves an entry, unless 午饭 is a category of the user's.
    if shape == "update" and not (
        known_name(hit.slot("name"), situation.names("category")) or clause.has("books.renaming")
    ):
        return None
    return tool_call(f"ledger_category_{shape}", name=name, new_name=new_name)


def read_rule(clause: Clause, situation: Situation) -> ToolCall | None:
    """Listing, setting or dropping the rules that file a payee."""
    if clause.match("filing.list"):
        return tool_call("ledger_category_list", rules=True)
    shape, hit = clause.classify("filing.rules") if clause.has("filing.rule") else (None, clause[:0])
    payee = hit.slot("payee").trim("books.name_opening", "books.name_ending")
    category = category_named(hit.slot("category").without("books.category"), situation)
    if not payee or payee.match("edits.it") or is_question(clause) or (hit.slot("category") and not category):
        return None
    if shape == "save":
        return tool_call("ledger_category_save", name=category, payee=payee)
    is_known = any(set(keys_of(fold(payee.text))) <= set(keys_of(fold(each))) for each in situation.names("merchant"))
    return tool_call("ledger_category_delete", payee=payee) if is_known else None


def read_others_too(clause: Clause, situation: Situation) -> ToolCall | None:
    """The category that one entry was just given, for all from its payee."""
    last, rows = situation.focus.last_call, touched(("ledger",), situation)
    category = last and last.tool == "ledger_update" and last.arguments.get("category")
    if not (rows and category and clause.match("filing.others")):
        return None
    return tool_call("ledger_update", ids=rows.ids, category=category, alike=True)


def read_category_question(clause: Clause, situation: Situation) -> ToolCall | None:
    if not clause.has("books.categories_word") or clause.without("books.categories_word", "books.query_word"):
        return None
    return tool_call("ledger_category_list")


def refilings(order: Clause, situation: Situation) -> Iterator[tuple[Clause, dict[str, Any]]]:
    """The target's words and the new values, for each way in which the order could change an entry's filing."""
    shape, hit = order.classify("books.tagging")
    if shape and (tag := as_name(hit.slot("tag").without("books.hash"))):
        yield hit.slot("target"), {shape: [tag]}
    if (claim := order.ending("books.reimbursable")) and (person := payer_of(claim, situation)):
        yield (order - claim).without("books.marking"), {"person": person}
    if hit := order.match("books.repaid_from") or order.match("edits.relabel"):
        value = hit.slot("value").trim("books.name_opening", "books.name_ending")
        if category := known_name(value.without("books.category"), situation.names("category")):
            yield hit.slot("target"), {"category": category}
        elif account := known_name(value, situation.names("account")):
            yield hit.slot("target"), {"account": account}


def unknown_category(order: Clause) -> Iterator[tuple[Clause, dict[str, Any]]]:
    """An order that names a category which may not exist. The tool then says how to add it."""
    hit = order.match("edits.relabel") if order.has("books.category") else order[:0]
    if name := as_name(hit.slot("value").without("books.category")):
        yield hit.slot("target").without("books.category"), {"category": name}
