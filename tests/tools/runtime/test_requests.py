"""What a caller over the network needs of the executor: keys, revisions, and undoing one particular change."""

from daykeeper.domain.ledger import Entry
from daykeeper.tool_call import ToolCall


def submit(person, tool, arguments, **tool_call):
    return person.keeper.submit(person.id, ToolCall(tool=tool, arguments=arguments, **tool_call))


def revision_of(person, number):
    with person.keeper.unit(person.id) as unit:
        return unit.newest(Entry, Entry.table.c.id == number, limit=1)[0].revision


def test_a_key_has_one_effect_and_is_refused_with_another_request(ann):
    first, again = (submit(ann, "ledger_insert", {"amount": "5"}, key="k", digest="five") for _ in range(2))
    assert (again.data, again.change_id) == (first.data, first.change_id)
    assert submit(ann, "ledger_insert", {"amount": "6"}, key="k", digest="six").code == "call.key_reused"
    assert ann.amounts() == ["5.00"]


def test_a_request_that_comes_again_after_its_proposal_was_applied_does_no_more(ann):
    for _ in range(2):
        ann.do("ledger_insert", amount="5", note="tea")
    every_tea = {"match": "tea", "scope": "all"}
    proposed = submit(ann, "ledger_delete", every_tea, key="k", digest="tea")
    assert submit(ann, "ledger_delete", {"ids": 1}, key="k", digest="one").code == "call.key_reused"
    assert ann.keeper.confirm(ann.id, proposed.proposal_id).ok
    ann.do("ledger_insert", amount="7", note="tea")
    assert submit(ann, "ledger_delete", every_tea, key="k", digest="tea").ok
    assert ann.amounts() == ["7.00"]


def test_an_edit_of_a_row_that_has_changed_is_refused(ann):
    ann.do("ledger_insert", amount="5")
    seen = {"entries/1": revision_of(ann, 1)}
    assert submit(ann, "ledger_update", {"ids": 1, "amount": "6"}, expects=seen).ok
    assert submit(ann, "ledger_update", {"ids": 1, "amount": "7"}, expects=seen).code == "call.stale"
    assert ann.amounts() == ["6.00"]


def test_one_change_is_undone_once_and_later_ones_stay(ann, bob):
    first = ann.call("ledger_insert", amount="5")
    ann.do("ledger_insert", amount="6")
    assert bob.call("undo_change", change_id=first.change_id).code == "undo.gone"
    assert ann.do("undo_change", change_id=first.change_id) == {"reverted": 1}
    assert ann.call("undo_change", change_id=first.change_id).code == "undo.gone"
    assert ann.amounts() == ["6.00"]


def test_one_call_of_a_turn_is_undone_alone(ann):
    ann.say("打车35，另外明早8点提醒我交房租")
    turn = ann.keeper.audit(ann.id)[-1].trace_id
    ann.do("undo_change", change_id=turn, rows=["entries/1"])
    assert (ann.amounts(), len(ann.reminders())) == ([], 1)


def test_a_change_that_was_built_on_says_why_it_stays(ann):
    category = ann.call("ledger_category_save", name="llamas")
    entry = ann.call("ledger_insert", amount="5", category="llamas")
    ann.do("ledger_update", ids=1, amount="6")
    assert ann.call("undo_change", change_id=category.change_id).code == "undo.category_in_use"
    assert ann.call("undo_change", change_id=entry.change_id).code == "undo.changed_since"

    deleted = ann.call("ledger_delete", ids=1)
    ann.do("ledger_category_delete", name="llamas")
    assert ann.call("undo_change", change_id=deleted.change_id).code == "undo.category_gone"

    ann.do("ledger_budget_save", amount="100")
    removed = ann.call("ledger_budget_delete")
    ann.do("ledger_budget_save", amount="200")
    assert ann.call("undo_change", change_id=removed.change_id).code == "undo.made_again"
    assert len(ann.do("ledger_budget_list")) == 1
