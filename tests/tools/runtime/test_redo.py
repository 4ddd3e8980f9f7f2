"""Redo, and putting back what was deleted."""

import pytest

from daykeeper.domain.core.row_states import RowStates
from daykeeper.domain.core.undoing import RESTORE_REACH

KINDS = {
    "ledger": ("ledger_insert", {"amount": "28", "note": "lunch"}),
    "schedule": ("schedule_insert", {"text": "stretch", "when": "every monday 8am"}),
    "memory": ("memory_save", {"content": "My bike is green"}),
}


def stored(person):
    return {part: person.export()[part] for part in ("ledger", "reminders", "memories")}


def spend(person, *amounts):
    for amount in amounts:
        person.do("ledger_insert", amount=amount, note="tea")


def test_redo_walks_forward_through_every_kind_of_change_and_can_be_undone_again(ann):
    steps = [
        *KINDS.values(),
        ("ledger_update", {"ids": 1, "amount": "99999999.99"}),
        ("schedule_update", {"ids": 1, "when": "9am"}),
        ("memory_append", {"content": "it has a bell"}),
        ("update_user_profile", {"name": "Anna", "timezone": "Tokyo"}),
        *((f"{domain}_delete", {"ids": 1}) for domain in KINDS),
    ]
    states = [ann.export()]
    for tool, arguments in steps:
        ann.do(tool, **arguments)
        states.append(ann.export())
    for _ in range(2):
        for state in states[-2::-1]:
            ann.do("undo")
            assert ann.export() == state
        for state in states[1:]:
            ann.do("redo")
            assert ann.export() == state
        assert ann.call("redo").code == "redo.nothing"


def test_a_new_change_ends_what_could_be_redone_even_if_it_is_undone_too(ann):
    spend(ann, 1)
    ann.do("undo")
    spend(ann, 2)
    assert ann.call("redo").code == "redo.nothing"
    ann.do("undo")
    assert ann.call("redo").text == "Redone, restored #2  tea CN¥2.00 · Food · Jun 9"
    assert (ann.call("redo").code, ann.amounts()) == ("redo.nothing", ["2.00"])


def test_redo_is_the_users_own_asks_after_a_day_and_lapses_after_a_week(ann, bob, clock):
    spend(ann, 1, 2)
    ann.do("undo")
    ann.do("undo")
    assert bob.call("redo").code == "redo.nothing"
    clock.advance(days=2)
    proposal = ann.call("redo")
    assert (proposal.status, ann.amounts()) == ("proposed", [])
    assert ann.keeper.confirm(ann.id, proposal.proposal_id).ok
    clock.advance(days=6)
    assert (ann.call("redo").code, ann.amounts()) == ("redo.nothing", ["1.00"])


def test_a_cards_undo_can_be_redone_and_then_works_again(ann, clock):
    change = ann.call("ledger_insert", amount=1).change_id
    spend(ann, 2)
    ann.do("undo_change", change_id=change)
    assert ann.call("undo_change", change_id=f"undo/{change}").code == "undo.gone"
    ann.do("redo")
    with ann.keeper.unit(ann.id) as unit:
        states = RowStates.read(unit, [change], ["entries/1"])
        assert (states.can_undo(change, "entries/1"), states.of_batch(change, clock())) == (True, "standing")
    ann.do("undo_change", change_id=change)
    assert ann.amounts() == ["2.00"]


@pytest.mark.parametrize("domain", KINDS)
@pytest.mark.parametrize(("undo", "restore", "redo"), [("undo", "put it back", "redo"), ("撤销", "恢复", "重做")])
def test_in_chat_a_row_comes_back_after_an_undo_or_a_deletion(ann, domain, undo, restore, redo):
    tool, arguments = KINDS[domain]
    nothing = stored(ann)
    ann.do(tool, **arguments)
    one = stored(ann)
    for text, state in [(undo, nothing), (redo, one), (undo, nothing), (restore, one), (restore, one)]:
        ann.say(text)
        assert stored(ann) == state, text
    ann.do(f"{domain}_delete", ids=1)
    assert "#1" in ann.say(restore)
    assert stored(ann) == one


@pytest.mark.parametrize(
    "text",
    [
        "put it back",
        "I didn't mean to delete that, bring it back",
        "restore what I just deleted",
        "删错了，帮我恢复",
        "把刚才删的找回来",
    ],
)
def test_putting_back_leaves_what_was_added_since(ann, text):
    spend(ann, 1)
    ann.do("ledger_delete", ids=1)
    spend(ann, 2)
    ann.say(text)
    assert ann.amounts() == ["1.00", "2.00"]


def test_putting_back_leaves_what_the_same_message_added(ann):
    ann.say("lunch 28")
    ann.say("taxi 35, and delete the lunch")
    assert ann.amounts() == ["35.00"]
    ann.say("put it back")
    assert ann.amounts() == ["28.00", "35.00"]


@pytest.mark.parametrize(("text", "reply"), [("put it back", "Nothing was deleted"), ("恢复", "没有删除")])
def test_with_no_recent_deletion_nothing_is_put_back(ann, text, reply):
    spend(ann, 1)
    ann.do("ledger_delete", ids=1)
    spend(ann, *range(2, 2 + RESTORE_REACH))
    for act in ("expense", "income"):
        ann.do("wording_learn", wording="grommets {amount}", act=act)
    assert reply in ann.say(text)
    assert len(ann.amounts()) == RESTORE_REACH


def test_putting_back_reverts_an_edit_just_made_and_asks_if_a_deletion_may_be_meant(ann):
    spend(ann, 1, 2)
    ann.do("ledger_update", ids=1, amount=5)
    ann.say("put it back")
    assert ann.amounts() == ["1.00", "2.00"]
    ann.do("ledger_delete", ids=2)
    ann.do("ledger_update", ids=1, amount=5)
    assert "The last deletion" in ann.say("put it back")
    assert (ann.awaiting, ann.amounts()) == ("confirmation", ["5.00"])
    ann.say("yes")
    assert ann.amounts() == ["5.00", "2.00"]


@pytest.mark.parametrize(
    ("undo", "redo"),
    [
        ("undo, undo that", "redo, redo that"),
        ("undo that, undo it", "undo that undo"),
        ("undo undo undo", "undo the undo please"),
        ("撤销，撤销", "重做，重做"),
    ],
)
def test_one_message_undoes_or_redoes_once_however_often_it_is_sent(ann, undo, redo):
    spend(ann, 1, 2, 3)
    ann.do("undo")
    for text, amounts in [(undo, ["1.00"]), (redo, ["1.00", "2.00"]), ("put it back", ["1.00", "2.00"])]:
        assert ann.say(text, id=text) == ann.say(text, id=text)
        assert ann.amounts() == amounts
