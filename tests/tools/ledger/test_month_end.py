"""The questions that people ask as a month ends. None needs a model."""

import pytest

from daykeeper.tests.support.person import NEW_YORK, Person


@pytest.fixture
def dana(keeper):
    dana = Person.new(keeper, timezone=NEW_YORK, currency="USD")
    dana.do("ledger_account_save", account="Checking", balance=1000)
    dana.do("ledger_account_save", account="Chase visa", balance=200, owed=True)
    dana.do("ledger_insert", amount=3000, note="salary", kind="income", account="Checking")
    for amount, note, account in ((1200, "rent", "Checking"), (150, "groceries", "Chase visa"), (9, "widget", "Cash")):
        dana.do("ledger_insert", amount=amount, note=note, account=account)
    yield dana
    dana.call("ledger_recurring_delete", scope="all")


def notes(rows):
    return [each["note"] for each in rows]


def test_what_was_saved_is_income_less_spending(dana):
    dana.do("ledger_insert", amount=50, note="groceries", kind="refund")
    dana.do("ledger_insert", amount=400, kind="transfer", account="Checking", to_account="Chase visa")
    assert "saved $1,691.00 (56% of income)" in dana.say("how much have I saved this month?")
    assert "结余 US$1,691.00" in dana.say("本月结余是多少")
    dana.do("ledger_insert", amount=70, note="taxi", when="May 3")
    assert "$70.00 more went out than came in" in dana.say("what was my cash flow last month")


def test_net_worth_counts_accounts_and_loans(dana):
    dana.do("ledger_loan_insert", person="Tom", action="lent", amount=100, account="Checking")
    assert dana.say("what's my net worth?").startswith("Net worth: $2,450.00")
    dana.do("ledger_account_save", account="Euro pot", balance="100 EUR")
    assert "no rate from EUR" in dana.say("how much am I worth")
    dana.do("ledger_rate_save", currency="EUR", worth="1.2")
    assert dana.do("ledger_net_worth")["converted"]["amount"] == "2570.00"


def test_a_question_is_narrowed_to_an_account_an_amount_or_by_leaving_out(dana):
    listed = dana.say("list my checking transactions")
    assert "rent" in listed and "salary" in listed and "groceries" not in listed
    assert "spent $150.00" in dana.say("how much did I spend on my visa this month")
    listed = dana.say("any purchases above 100 this month?")
    assert "rent" in listed and "groceries" in listed and "widget" not in listed and "salary" not in listed
    assert notes(dana.do("ledger_list", over=100, under=1000)) == ["groceries"]
    assert "without Housing: spent $159.00" in dana.say("total spending this month, not counting housing")
    assert "US$9.00" in dana.say("不算住房和买菜本月花了多少")
    assert dana.do("ledger_summary", account="Nowhere")["nothing_matched"]


def test_what_is_unfiled_leaves_out_transfers(dana):
    dana.do("ledger_insert", amount=400, kind="transfer", account="Checking", to_account="Chase visa")
    assert dana.say("which entries have no category?").count("#") == 1
    assert "widget" in dana.say("还有哪些账没归类")


def test_no_currency_is_silently_left_out_of_a_ranking_a_bound_or_a_comparison(dana):
    dana.do("ledger_insert", amount="2000 EUR", note="flights")
    dana.do("ledger_insert", amount=1000, note="rent", when="May 1")
    largest = dana.say("my largest expense this month")
    assert "rent" in largest and "flights" in largest and "EUR are ranked apart" in largest
    assert "EUR are left out" in dana.say("show expenses over 500")
    assert "no rate from EUR" in dana.say("june vs may")
    dana.do("ledger_rate_save", currency="EUR", worth="1.1")
    assert notes(dana.do("ledger_list", order="largest", limit=2)) == ["flights", "rent"]
    assert notes(dana.do("ledger_list", over=2100, kind="expense")) == ["flights"]
    assert "In all, $3,559.00 against $1,000.00: Up $2,559.00" in dana.say("compare june with may")
    assert "Up $2,559.00" in dana.say("compare may and june")


def test_what_is_due_and_what_subscriptions_cost(dana):
    dana.do("ledger_recurring_insert", amount=12, note="Spotify", when="monthly on the 14th")
    dana.do("ledger_recurring_insert", amount=120, note="Dropbox", when="every year on July 2")
    dana.do("ledger_recurring_insert", amount=1200, note="rent", when="monthly on the 1st")
    for note in ("SPOTIFY 88213", "NETFLIX.COM"):
        dana.do("ledger_insert", amount=15, note=note)
    assert dana.say("what's due this month?") == "Due · June 2027: $12.00 to pay\nJun 14 · Spotify $12.00"
    assert "$1,332.00 to pay" in dana.say("which bills are due in July")
    assert dana.say("list my subscriptions").startswith("Subscriptions: $37.00 a month")
    assert "spent $30.00" in dana.say("what did I spend on subscriptions this month")
    assert dana.call("ledger_recurring_list", period="all").code == "due.too_far"


def test_income_and_newer_kinds_of_spending_have_categories_that_the_users_own_replace(dana):
    for said in ("dividend 40", "haircut 30", "diapers 25", "vet 80"):
        dana.say(said)
    dana.do("ledger_category_save", name="Pets")
    dana.say("dog food 20")
    filed = [each["category"] for each in dana.export()["ledger"][4:]]
    assert filed == ["investments", "care", "children", "Pets", "Pets"]
    assert "pets" not in dana.do("ledger_category_list")["built_in"]
