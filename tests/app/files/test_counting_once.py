"""A payment is counted once, whichever way it comes first. It is the evening of 8 June 2027 in New York."""

from itertools import permutations

import pytest


def bank(*rows):
    return "\n".join(["Date,Description,Amount", *rows])


def ledger(person, *fields):
    return [tuple(each[name] for name in fields) for each in person.export()["ledger"]]


def merge_all(person):
    if (outcome := person.call("ledger_merge")).proposal_id:
        outcome = person.keeper.confirm(person.id, outcome.proposal_id)
    assert outcome.ok


def remove(person, number):
    assert person.call("ledger_import_delete", ids=number).ok


@pytest.mark.parametrize(
    "ways", list(permutations(["typed", "imported", "photographed", "recurring"], 2)), ids="-".join
)
def test_the_second_way_waits_and_merges(bob, bring, printed, clock, ways):
    bob.do("ledger_recurring_insert", amount=45, note="Parkside gym", when="monthly on the 10th")
    clock.advance(days=3)
    arrive = {
        "typed": lambda: bob.say("parkside gym 45"),
        "imported": lambda: bring(bob, bank("2027-06-11,PARKSIDE GYM 0042,-45.00")),
        "photographed": lambda: bring(bob, printed("Parkside Gym", "2027-06-11", "Membership\t45.00", "TOTAL\t$45.00")),
        "recurring": bob.keeper.deliver_due,
    }
    for way in ways:
        arrive[way]()
    assert (bob.amounts(), len(bob.do("ledger_duplicates"))) == (["45.00"], 1)
    assert any("isn't counted yet" in each for each in bob.keeper.inbox(bob.id)) == (ways[1] == "recurring")
    bob.say("merge")
    assert (bob.amounts(), bob.do("ledger_duplicates")) == (["45.00"], [])


@pytest.mark.parametrize(("answer", "amounts"), [("是", ["23680.00"]), ("不是", ["23450.00", "23680.00"])])
def test_pay_that_differs_from_the_recurring_entry_is_asked_about(ann, clock, answer, amounts):
    ann.say("每月10号工资23450")
    clock.advance(days=1)
    ann.keeper.deliver_due()
    assert "是同一笔吗" in ann.say("工资到账23680")
    assert (ann.awaiting, ann.amounts()) == ("answer", ["23450.00"])
    ann.say(answer)
    assert ann.amounts() == amounts
    ann.say("撤销")
    assert (ann.amounts(), len(ann.do("ledger_duplicates"))) == (["23450.00"], 1)


def test_what_only_looks_alike_is_not_asked_about(bob, bring, clock):
    bob.do("ledger_account_save", account="Cash", balance=50)
    bob.do("ledger_recurring_insert", amount=12, note="spotify", when="monthly on the 9th")
    clock.advance(days=1)
    bob.keeper.deliver_due()
    bring(bob, bank("2027-06-09,HARDWARE BARN,-7.00"), account="Visa")
    for message in ("lunch 12", "lunch 12", "flowers 7 with cash"):
        assert "Recorded" in bob.say(message)


@pytest.mark.parametrize("typed_first", [True, False])
@pytest.mark.parametrize(
    ("typed", "spent"),
    [
        ({"amount": "50", "note": "dinner at Nonna"}, ("60.00", "USD")),
        ({"amount": "60/3", "note": "dinner at Nonna"}, ("20.00", "USD")),
        ({"amount": "60", "note": "dinner", "people": ["Al", "Bo"]}, ("20.00", "USD")),
        ({"amount": "55 EUR", "note": "dinner at Nonna"}, ("55.00", "EUR")),
    ],
    ids=["tip", "share", "split", "foreign"],
)
def test_the_bank_says_what_left_and_the_user_what_it_was(bob, bring, typed, spent, typed_first):
    bob.do("ledger_account_save", account="Visa", balance=0)
    steps = [
        lambda: bob.do("ledger_split_insert" if "people" in typed else "ledger_insert", **typed),
        lambda: bring(bob, bank("2027-06-08,TST* NONNA 113,-60.00"), account="Visa"),
    ]
    for step in steps if typed_first else steps[::-1]:
        step()
    merge_all(bob)
    expenses = [each[1:] for each in ledger(bob, "kind", "amount", "currency", "note") if each[0] == "expense"]
    assert expenses == [(*spent, typed["note"])]
    assert [each["amount"] for each in bob.do("ledger_account_list")] == ["-60.00"]

    remove(bob, 1)
    alone = "50.00" if typed["amount"] == "50" else spent[0]
    assert [each[1] for each in ledger(bob, "kind", "amount") if each[0] == "expense"] == [alone]
    assert [each["amount"] for each in bob.do("ledger_account_list")] == ["0.00"]


def test_a_cards_repayment_in_both_statements_is_one_transfer(bob, bring):
    bring(bob, bank("2027-06-01,CHASE CARD EPAY,-300.00", "2027-06-02,Shop,-1.00"), account="Giro")
    bring(
        bob, bank("2027-06-02,PAYMENT THANK YOU,300.00", "2027-06-03,Cafe,-2.00", "2027-06-03,Bar,-3"), account="Visa"
    )
    merge_all(bob)
    assert ledger(bob, "kind", "account", "to_account")[0] == ("transfer", "Giro", "Visa")
    assert [each["amount"] for each in bob.do("ledger_account_list")] == ["-301.00", "295.00"]


def test_a_kept_row_has_its_files_account_and_tags(bob, bring):
    bob.do("ledger_insert", amount=6, note="tea")
    bring(bob, "Account,Date,Payee,Category,Outflow,Inflow,Tags\nGiro,2027-06-08,Ola,Bees,6.00,,hive")
    bob.say("keep both")
    assert ledger(bob, "account", "tags") == [("", []), ("Giro", ["hive"])]
