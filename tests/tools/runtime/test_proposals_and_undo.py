import pytest


@pytest.fixture
def two(ann):
    ann.do("ledger_insert", amount="12.30", note="tea")
    ann.do("ledger_insert", amount="40", note="taxi")
    return ann


def test_a_change_to_several_rows_waits_for_a_yes(two):
    proposal = two.call("ledger_delete", scope="all")
    assert proposal.text.splitlines() == [
        "That affects 2 items. I would:",
        "· delete entry #1  tea CN¥12.30 · Food · Jun 9",
        "· delete entry #2  taxi CN¥40.00 · Transport · Jun 9",
        "Go ahead? (yes / no)",
    ]
    assert two.amounts() == ["12.30", "40.00"]
    assert two.keeper.confirm(two.id, proposal.proposal_id).ok
    assert two.amounts() == []


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("ledger_update", {"ids": 1, "note": "green tea"}),
        ("ledger_insert", {"amount": 1}),
        ("ledger_delete", {"ids": 2}),
    ],
)
def test_a_proposal_whose_rows_have_changed_is_not_applied(two, tool, arguments):
    proposal = two.call("ledger_delete", scope="all")
    two.do(tool, **arguments)
    before = two.amounts()
    assert two.keeper.confirm(two.id, proposal.proposal_id).code == "proposal.stale"
    assert two.amounts() == before


def test_a_proposal_cannot_be_confirmed_by_another_user_after_a_no_or_a_day_late(two, bob, clock):
    first, second = (two.call("ledger_delete", scope="all").proposal_id for _ in range(2))
    assert two.keeper.confirm(bob.id, first).code == "proposal.gone"
    assert two.keeper.reject(two.id, first)
    assert two.keeper.confirm(two.id, first).code == "proposal.gone"
    clock.advance(hours=25)
    assert two.keeper.confirm(two.id, second).code == "proposal.gone"
    assert len(two.amounts()) == 2


def test_today_in_a_proposal_is_the_day_of_its_preview(two, clock):
    proposal = two.call("ledger_delete", period="today", scope="all")
    clock.set("2027-06-10T00:05")
    two.do("ledger_insert", amount=9)
    assert two.keeper.confirm(two.id, proposal.proposal_id).ok
    assert two.amounts() == ["9.00"]


def test_undo_walks_back_through_every_kind_of_change(ann):
    steps = [
        ("ledger_insert", {"amount": "0.10", "note": "stamp"}),
        ("ledger_update", {"ids": 1, "amount": "99999999.99", "when": "yesterday"}),
        ("schedule_insert", {"text": "stretch", "when": "every monday 8am", "before": "5 min"}),
        ("schedule_update", {"ids": 1, "when": "9am"}),
        ("memory_save", {"content": "My bike is green"}),
        ("memory_append", {"content": "it has a bell"}),
        ("update_user_profile", {"name": "Ann", "timezone": "Tokyo"}),
        ("ledger_delete", {"ids": 1}),
        ("schedule_delete", {"ids": 1}),
        ("memory_delete", {"ids": 1}),
    ]
    states = []
    for tool, arguments in steps:
        states.append(ann.export())
        ann.do(tool, **arguments)
    for state in reversed(states):
        ann.do("undo")
        assert ann.export() == state


def test_undo_says_what_it_reverted_and_a_number_is_never_reused(two):
    assert two.call("undo").text == "Undone, removed #2  taxi CN¥40.00 · Transport · Jun 9"
    assert two.do("ledger_insert", amount=1)["id"] == 3


def test_undo_reaches_no_other_users_change(two, keeper):
    assert keeper.call("a stranger", "undo").code == "undo.nothing"
    assert len(two.amounts()) == 2


def test_undoing_an_old_change_asks_first_and_lapses_after_a_week(two, clock):
    clock.advance(days=2)
    proposal = two.call("undo")
    assert (proposal.status, len(two.amounts())) == ("proposed", 2)
    assert two.keeper.confirm(two.id, proposal.proposal_id).ok
    assert two.amounts() == ["12.30"]
    clock.advance(days=6)
    assert two.call("undo").code == "undo.nothing"
