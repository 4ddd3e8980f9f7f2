"""Categories, tags, budgets, accounts and loans, through their tools."""

import json
import random
from decimal import Decimal

import pytest

from daykeeper.tests.support.person import SHANGHAI, Person

PARTS = ("ledger", "recurring_entries", "categories", "category_lessons", "budgets", "accounts", "exchange_rates")


def spend(person, amount, note="", **more):
    return person.call("ledger_insert", amount=amount, note=note, **more)


def books(person):
    exported = person.export()
    return {part: exported[part] for part in PARTS}


def test_a_sum_keeps_three_decimals_where_the_currency_has_them(ann):
    assert spend(ann, "3*1.255", currency="KWD").data["amount"] == "3.765"


def test_a_refund_lowers_the_category_of_its_purchase(ann):
    spend(ann, 300, "jacket")
    spend(ann, 270, kind="refund")
    assert ann.do("ledger_summary")["totals"][0]["by_category"] == {"shopping": "30.00"}


def test_a_correction_teaches_the_merchant_without_a_proposal_and_undo_unteaches(ann):
    spend(ann, 9, "coffee", merchant="Joe's")
    for category in ("travel", "gifts"):
        assert ann.call("ledger_update", ids=1, category=category).text.endswith(f"Joe's → {category.title()}")
    ann.do("undo")
    assert spend(ann, 5, "a bun at joes").data["category"] == "travel"
    assert spend(ann, 5, "coffee").data["category"] == "food"
    assert spend(ann, 5, merchant="Joe's", category="food").data["category"] == "food"


def test_a_sweep_over_many_merchants_teaches_nothing(ann):
    spend(ann, 9, "lunch")
    spend(ann, 9, "taxi")
    ann.keeper.confirm(ann.id, ann.call("ledger_update", scope="all", category="travel").proposal_id)
    assert spend(ann, 5, "lunch").data["category"] == "food"


def test_an_own_category_takes_its_entries_and_budget_along(ann):
    assert spend(ann, 5, category="animals").code == "own_category.unknown"
    ann.do("ledger_category_save", name="Pets")
    assert [ann.call("ledger_category_save", name=name).code for name in ("PETS", "餐饮")] == [
        "own_category.exists"
    ] * 2
    ann.do("ledger_budget_save", amount=50, category="pets")
    spend(ann, 5, "pets shampoo")
    ann.keeper.confirm(ann.id, ann.call("ledger_category_update", name="pets", new_name="Cats").proposal_id)
    assert ann.do("ledger_budget_list", category="cats")[0]["left"] == "45.00"
    ann.keeper.confirm(ann.id, ann.call("ledger_category_delete", name="cats").proposal_id)
    assert (ann.export()["budgets"], ann.export()["ledger"][0]["category"]) == ([], "other")
    assert ann.call("ledger_category_delete", name="food").code == "own_category.built_in"


def test_a_budget_speaks_once_at_each_threshold(ann):
    ann.do("ledger_budget_save", amount=100, category="food")
    receipts = [spend(ann, amount, "lunch").text for amount in (79, 1, 10, 10, 5, 5)]
    assert ["Food budget" in text for text in receipts] == [False, True, False, True, True, False]
    assert "(105%), CN¥5.00 over" in receipts[4]
    assert "budget" not in spend(ann, 500, "taxi").text


def test_a_correction_that_crosses_a_budget_says_so_and_is_no_proposal(ann):
    ann.do("ledger_budget_save", amount=100)
    spend(ann, 9, "lunch")
    outcome = ann.call("ledger_update", ids=1, amount=90, category="travel")
    assert outcome.ok
    assert "Overall budget · June 2027: CN¥90.00 of CN¥100.00" in outcome.text


def test_an_account_follows_what_happens_after_its_balance_was_given(ann):
    spend(ann, 10, account="cash")
    ann.do("ledger_account_save", account="Cash", balance=500)
    ann.do("ledger_account_save", account="Visa", balance=200, owed=True)
    spend(ann, 99, account="cash", when="yesterday")
    spend(ann, 30, account="CASH", kind="income")
    spend(ann, 150, kind="transfer", account="cash", to_account="visa")
    spend(ann, "€5", account="visa")
    ann.do("ledger_loan_insert", person="Tom", action="borrowed", amount=20, account="cash")
    assert [tuple(each.values()) for each in ann.do("ledger_account_list")] == [
        ("Cash", "400.00", "CNY"),
        ("Visa", "-50.00", "CNY"),
        ("Visa", "-5.00", "EUR"),
    ]
    assert spend(ann, 1, kind="transfer", account="cash", to_account="Cash").code == "account.same"


def test_a_loan_keeps_a_balance_until_settled_and_is_not_spending(ann):
    ann.do("ledger_loan_insert", person="Tom", action="lent", amount=500)
    ann.do("ledger_loan_insert", person="tom", action="borrowed", amount="$10")
    text = ann.call("ledger_loan_insert", person="TOM", action="collected", amount=200).text
    assert text.splitlines()[1:] == ["Tom owes you CN¥300.00", "You owe Tom $10.00"]
    assert ann.call("ledger_loan_insert", person="Tom", action="settled").text.endswith("are settled up")
    assert {entry["kind"] for entry in ann.export()["ledger"]} == {"transfer"}
    assert ann.call("ledger_loan_insert", person="Tom", action="settled").code == "debt.nothing_to_settle"


def test_paying_back_an_unrecorded_loan_opens_no_debt(ann):
    ann.do("ledger_loan_insert", person="Tom", action="collected", amount=20)
    assert (ann.amounts(), ann.do("ledger_loan_list")) == (["20.00"], [])


def test_an_expense_can_become_an_advance_and_back(ann):
    spend(ann, 40, "taxi")
    assert ann.call("ledger_update", ids=1, person="work").text.endswith("work owes you CN¥40.00")
    assert ann.do("ledger_update", ids=1, kind="expense")[0]["category"] == "transport"
    assert ann.do("ledger_loan_list") == []


def test_the_shares_of_a_bill_add_up_to_it(ann):
    chance = random.Random(4)
    for _ in range(10):
        bill, people = Decimal(chance.randint(100, 99999)) / 100, list("ABCDEF"[: chance.randint(1, 6)])
        own, *lent = ann.do("ledger_split_insert", amount=str(bill), note="dinner", people=people)
        assert sum(Decimal(each["amount"]) for each in (own, *lent)) == bill
        assert (own["kind"], [each["person"] for each in lent]) == ("expense", people)


@pytest.mark.parametrize(
    ("tool", "arguments", "line"),
    [
        ("ledger_summary", {"by": "tag"}, "#work  CN¥60.00  ████████████████"),
        ("ledger_summary", {"by": "merchant"}, "Joe's  CN¥30.00  ████████████"),
        ("ledger_summary", {"by": "month"}, "May 2027  CN¥40.00"),
        ("ledger_summary", {"tag": "#Trip"}, "all time · #trip: spent CN¥80.00"),
        ("ledger_average", {}, "CN¥7.78 a day on average (CN¥70.00 in 9 days)"),
        ("ledger_average", {"per": "month"}, "CN¥55.00 a month on average"),
        ("ledger_average", {"per": "entry", "match": "joe's"}, "CN¥15.00 each"),
        ("ledger_compare", {}, "Up CN¥30.00 (75%)"),
        ("ledger_compare", {}, "At the same point (May 1 – May 9): spent CN¥0.00"),
    ],
)
def test_totals_are_broken_down_averaged_and_compared(ann, tool, arguments, line):
    spend(ann, 40, "hotel #trip", when="May 20")
    spend(ann, 40, "taxi", tags=["work", "trip"])
    spend(ann, 20, "lunch #Work", merchant="Joe's")
    spend(ann, 10, "coffee", merchant="Joe's")
    assert line in ann.call(tool, **arguments).text


WRITES = [
    ("category_save", {"name": "Pets"}),
    ("insert", {"amount": "€9", "note": "kibble #cat", "merchant": "Zoo Plus", "account": "Cash"}),
    ("update", {"ids": 1, "category": "pets", "tags": "food", "untag": "cat"}),
    ("budget_save", {"amount": 50, "category": "pets"}),
    ("budget_save", {"amount": 60, "category": "pets"}),
    ("account_save", {"account": "Cash", "balance": "0"}),
    ("rate_save", {"currency": "100 JPY", "worth": "4.8"}),
    ("loan_insert", {"person": "Tom", "action": "lent", "amount": 5}),
    ("split_insert", {"amount": 10, "payer": "Eve"}),
    ("recurring_insert", {"amount": 5, "note": "gym", "when": "every monday"}),
    ("recurring_update", {"amount": 6}),
]
REMOVALS = [
    ("recurring_delete", {}),
    ("rate_delete", {"currency": "yen"}),
    ("account_delete", {"account": "cash"}),
    ("budget_delete", {}),
]


def test_every_write_is_undone_exactly(ann):
    states = []
    for tool, arguments in WRITES + REMOVALS:
        states.append(books(ann))
        ann.do(f"ledger_{tool}", **arguments)
    for state in reversed(states):
        ann.do("undo")
        assert books(ann) == state


def test_an_export_imports_whole_and_once(ann, tmp_path):
    for tool, arguments in WRITES:
        ann.do(f"ledger_{tool}", **arguments)
    (file := tmp_path / "ann.json").write_text(json.dumps(ann.export()))
    other = Person.new(ann.keeper, timezone=SHANGHAI)
    for _ in range(2):
        assert ann.keeper.import_file(other.id, file).ok
        assert books(other) == books(ann)


def test_part_of_a_debt_is_settled_in_the_direction_of_its_own_currency(ann):
    ann.do("ledger_loan_insert", person="Al", action="lent", amount="100 USD")
    ann.do("ledger_loan_insert", person="Al", action="borrowed", amount="50")
    ann.do("ledger_loan_insert", person="Al", action="settled", amount="20 USD")
    assert [(each["amount"], each["currency"]) for each in ann.do("ledger_loan_list")] == [
        ("-50.00", "CNY"),
        ("80.00", "USD"),
    ]
