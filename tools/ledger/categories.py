"""The user's own categories."""

from ...domain.ledger.categories import OwnCategory, learned_categories
from ...domain.ledger.entries import category_name
from ...domain.ledger.refiling import add_category, delete_category, rename_category
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.views import View
from .parameters import MONEY, RequiredName


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Add a category", tags=MONEY, rare=True)
def ledger_category_save(call: Call, name: RequiredName) -> OwnCategory:
    """Add a category of the user's own."""
    return add_category(call.unit, name)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Rename a category", tags=MONEY, rare=True, timeout=60)
def ledger_category_update(call: Call, name: RequiredName, new_name: RequiredName) -> OwnCategory:
    """Rename one of the user's own categories."""
    return rename_category(call.unit, name, new_name)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Delete a category", tags=MONEY, rare=True, timeout=60)
def ledger_category_delete(call: Call, name: RequiredName) -> OwnCategory:
    """Delete one of the user's own categories. Its entries move to other."""
    return delete_category(call.unit, name)


@tool(Toolset.LEDGER, risk=Risk.READ, title="List categories", tags=MONEY, rare=True)
def ledger_category_list(call: Call) -> View:
    """The built-in categories and the user's own."""
    voice, categories = call.voice, learned_categories(call.unit)
    built_in, own = categories.built_in, categories.own
    lines = [voice.say("own_category.standard", names=voice.listing([category_name(each, voice) for each in built_in]))]
    lines.append(voice.say("own_category.list", names=voice.listing(own)) if own else voice.say("own_category.none"))
    return View({"built_in": built_in, "own": own}, "\n".join(lines))
