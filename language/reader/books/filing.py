"""The user's own categories, and changes to how an entry is filed."""

from collections.abc import Iterator
from typing import Any

from ....tool_call import ToolCall
from ..clause import Clause
from ..parts import tool_call
from ..reading import Situation
from .loans import payer_of
from .names import as_name, known_name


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
