"""The user's own categories, and the rules that file payees under them."""

from pydantic.json_schema import SkipJsonSchema

from ...domain.ledger.categories import Lesson, OwnCategory, learned_categories
from ...domain.ledger.entries import category_name
from ...domain.ledger.payees import delete_rule, save_rule
from ...domain.ledger.refiling import add_category, delete_category, rename_category
from ..runtime.call import Call
from ..runtime.declaration import Risk, Toolset, tool
from ..runtime.parameters import Phrase
from ..runtime.views import View
from .parameters import MONEY, Name, Note, RequiredName

MOST_RULES = 50


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Add a category or a filing rule", tags=MONEY, rare=True, timeout=60)
def ledger_category_save(
    call: Call, name: RequiredName, payee: Note = "", replaces: SkipJsonSchema[Phrase] = ""
) -> OwnCategory | Lesson:
    """Add a category of the user's own. With payee, a rule instead: that payee is filed under name from now on."""
    return save_rule(call.unit, payee, name, replaces) if payee else add_category(call.unit, name)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Rename a category", tags=MONEY, rare=True, timeout=60)
def ledger_category_update(call: Call, name: RequiredName, new_name: RequiredName) -> OwnCategory:
    """Rename one of the user's own categories."""
    return rename_category(call.unit, name, new_name)


@tool(Toolset.LEDGER, risk=Risk.WRITE, title="Delete a category or a filing rule", tags=MONEY, rare=True, timeout=60)
def ledger_category_delete(call: Call, name: Name = "", payee: Phrase = "") -> OwnCategory | View:
    """Delete one of the user's own categories, whose entries move to other. With payee, only the rule for it."""
    if not payee:
        return delete_category(call.unit, name)
    rule = delete_rule(call.unit, payee)
    return View(rule, f"{call.voice.say('lesson.deleted')} {rule.line(call.voice)}")


@tool(Toolset.LEDGER, risk=Risk.READ, title="List categories or filing rules", tags=MONEY, rare=True)
def ledger_category_list(call: Call, rules: bool = False) -> View:
    """The built-in categories and the user's own, or the rules that file payees under them."""
    if rules:
        found, say = learned_categories(call.unit).rules, call.voice.say
        lines = [say("lesson.list"), *(each.line(call.voice) for each in found[:MOST_RULES])]
        lines += [say("list.more", count=len(found) - MOST_RULES)] if len(found) > MOST_RULES else []
        return View(found, "\n".join(lines) if found else say("lesson.none"))
    voice, categories = call.voice, learned_categories(call.unit)
    built_in, own = categories.built_in, categories.own
    lines = [voice.say("own_category.standard", names=voice.listing([category_name(each, voice) for each in built_in]))]
    lines.append(voice.say("own_category.list", names=voice.listing(own)) if own else voice.say("own_category.none"))
    return View({"built_in": built_in, "own": own}, "\n".join(lines))
