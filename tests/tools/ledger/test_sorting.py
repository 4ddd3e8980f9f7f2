"""Sorting a month: filing by payee, rules, and one payment across categories."""

import pytest

from daykeeper.domain.ledger.categories import payee_of


def filed(person):
    return [each["category"] for each in person.export()["ledger"]]


def by_category(person, **arguments):
    return person.do("ledger_summary", **arguments)["totals"][0]["by_category"]


@pytest.mark.parametrize(
    ("written", "payee"),
    [
        ("AMZN Mktp US*11111", "AMZN Mktp US"),
        ("AMZN Mktp US*2K4LM8Q", "AMZN Mktp US"),
        ("SQ *BLUE BOTTLE #12", "SQ *BLUE BOTTLE"),
        ("TESCO STORES 3021 04/06/27", "TESCO STORES"),
        ("美团订单-2027031012345", "美团订单"),
        *[(name, name) for name in ("7-Eleven", "Forever 21", "1Password", "85度C", "12306")],
    ],
)
def test_a_payee_is_its_name_without_order_numbers(written, payee):
    assert payee_of(written) == payee


def test_a_correction_files_later_orders_and_offers_the_earlier_ones(bob):
    for note in ("AMZN Mktp US*11111", "tea", "AMZN Mktp US*2K4LM8Q", "AMZN Mktp US*33333"):
        bob.do("ledger_insert", amount=9, note=note)
    assert "2 more entries from AMZN Mktp US" in bob.say("put #4 under education")
    bob.say("yes, and the others too")
    assert bob.awaiting == "confirmation"
    bob.say("yes")
    bob.do("ledger_insert", amount=9, note="AMZN Mktp US*44444")
    assert filed(bob) == ["education", "food", "education", "education", "education"]
    bob.do("undo"), bob.do("undo")
    assert filed(bob) == ["other", "food", "other", "education"]


def test_rules_are_listed_changed_and_dropped_with_what_they_overruled(ann):
    ann.say("以后老张都算人情")
    ann.say("把老张的规则改成医疗")
    assert ann.say("看看我的归类规则") == "归类规则\n老张 → 医疗健康"
    assert ann.do("ledger_insert", amount=5, note="老张 88213")["category"] == "health"
    ann.say("删掉老张的归类规则")
    assert ann.do("ledger_category_list", rules=True) == []
    ann.say("撤销")
    assert [each["category"] for each in ann.do("ledger_category_list", rules=True)] == ["health"]


def test_a_split_payment_is_one_entry_that_counts_by_its_parts(bob, tmp_path):
    bob.do("ledger_budget_save", amount=35, category="pets")
    bob.say("costco 120")
    assert "Heads up: Pets budget" in bob.say("30 of that was pets")
    bob.say("and 20 of it was shopping")
    assert bob.amounts() == ["120.00"]
    assert by_category(bob) == {"groceries": "70.00", "pets": "30.00", "shopping": "20.00"}
    assert by_category(bob, match="pets") == by_category(bob, category="pets") == {"pets": "30.00"}
    assert by_category(bob, without="groceries") == {"pets": "30.00", "shopping": "20.00"}
    assert bob.do("ledger_summary", category="pets", by="merchant")["totals"][0]["parts"] == {"costco": "30.00"}
    assert bob.do("ledger_average", per="entry")[0]["amount"] == "120.00"
    assert len(bob.do("ledger_list", category="pets")) == 1

    bob.do("ledger_update", amount=100)
    assert by_category(bob)["groceries"] == "50.00"
    twin = bob.moved_to_new_user(tmp_path)
    assert twin.export()["ledger"] == bob.export()["ledger"]
    bob.do("ledger_update", category="food")
    assert by_category(bob) == {"food": "100.00"}
    bob.do("undo")
    assert by_category(bob)["pets"] == "30.00"


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"split": ["health=95"]}, "split.too_much"),
        ({"split": ["health"]}, "split.unreadable"),
        ({"split": ["health=5 EUR"]}, "split.currency"),
        ({"split": ["nonsense=5"]}, "own_category.unknown"),
        ({"amount": 30}, "split.too_little"),
        ({"currency": "EUR"}, "split.currency"),
    ],
)
def test_parts_always_add_up_to_the_payment(bob, change, code):
    bob.do("ledger_insert", amount=100, note="costco", split="pets=30")
    assert bob.call("ledger_update", **change).code == code


def test_parts_follow_their_category_when_it_is_renamed_or_deleted(ann):
    ann.do("ledger_category_save", name="园艺")
    ann.say("超市200 其中园艺50")
    ann.keeper.confirm(ann.id, ann.call("ledger_category_update", name="园艺", new_name="花草").proposal_id)
    assert by_category(ann) == {"groceries": "150.00", "花草": "50.00"}
    ann.keeper.confirm(ann.id, ann.call("ledger_category_delete", name="花草").proposal_id)
    assert by_category(ann) == {"groceries": "150.00", "other": "50.00"}
