import pytest


@pytest.fixture
def filled(ann):
    for amount, note, when, kind in [
        ("300", "jacket", "2027-05-30", "expense"),
        ("24", "iced coffees", "2027-06-01", "expense"),
        ("88", "steak dinner", "2027-06-07", "expense"),
        ("35", "taxi", "2027-06-08", "expense"),
        ("5", "taxi overcharge", "2027-06-08", "refund"),
        ("9000", "salary", "", "income"),
        ("2000", "card repayment", "", "transfer"),
        ("€10", "museum", "", "expense"),
    ]:
        ann.do("ledger_insert", amount=amount, note=note, when=when, kind=kind)
    return ann


@pytest.mark.parametrize(
    ("arguments", "amount", "currency"),
    [
        ({"amount": "100/3"}, "33.33", "CNY"),
        ({"amount": "980日元"}, "980", "JPY"),
        ({"amount": "1000/3", "currency": "jpy"}, "333", "JPY"),
        ({"amount": "$4"}, "4.00", "USD"),
        ({"amount": "十二块五"}, "12.50", "CNY"),
    ],
)
def test_an_amount_is_stored_at_its_currencys_precision(ann, arguments, amount, currency):
    entry = ann.do("ledger_insert", **arguments)
    assert (entry["amount"], entry["currency"]) == (amount, currency)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"amount": "-5"}, "entry.not_positive"),
        ({"amount": 0}, "entry.not_positive"),
        ({"amount": "0.001"}, "entry.not_positive"),
        ({"amount": float("inf")}, "entry.not_an_amount"),
        ({"amount": "NaN"}, "entry.not_an_amount"),
        ({"amount": "1/0"}, "entry.not_an_amount"),
        ({"amount": "500000000"}, "entry.too_large"),
        ({"amount": "12.3456"}, "entry.too_precise"),
        ({"amount": 5, "currency": "doubloons"}, "profile.unknown_currency"),
        ({"amount": 5, "when": "2027-02-30"}, "time.unreadable"),
        ({"amount": 5, "when": "tomorrow"}, "entry.in_the_future"),
    ],
)
def test_a_bad_entry_is_refused(ann, arguments, code):
    assert ann.call("ledger_insert", **arguments).code == code
    assert ann.amounts() == []


def test_what_is_missing_or_vague_is_asked_about(ann):
    assert ann.call("ledger_insert", note="tea").question.slot == "amount"
    assert ann.call("ledger_insert", amount=5, when="last month").question.slot == "when"


def test_a_summary_nets_refunds_skips_transfers_and_keeps_currencies_apart(filled):
    outcome = filled.call("ledger_summary")
    assert outcome.text.splitlines()[0] == "June 2027: spent CN¥142.00 + €10.00 after refunds; received CN¥9,000.00"
    assert outcome.data["totals"][0]["by_category"] == {"food": "112.00", "transport": "30.00"}


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"period": "last month"}, "May 2027: spent CN¥300.00"),
        ({"period": "this week", "category": "food"}, "Jun 7 – Jun 13 · Food: spent CN¥88.00"),
        ({"kind": "income"}, "June 2027: received CN¥9,000.00"),
        ({"period": "2020"}, "2020: spent CN¥0.00"),
    ],
)
def test_a_summary_answers_what_was_asked(filled, arguments, text):
    assert filled.call("ledger_summary", **arguments).text == text


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        ({"match": "coffee"}, [2]),
        ({"match": "tea"}, []),
        ({"match": "88"}, [3]),
        ({"match": "food"}, [2, 3]),
        ({"match": "taxi rides"}, [4]),
        ({"match": "%"}, []),
        ({"match": "(.*"}, []),
        ({"period": "yesterday"}, [4, 5]),
        ({"order": "largest", "limit": 2}, [1, 3, 8]),
        ({"limit": 2}, [7, 8]),
    ],
)
def test_entries_are_found_by_words_amount_category_and_day(filled, arguments, ids):
    assert [entry["id"] for entry in filled.do("ledger_list", **arguments)] == ids


def test_the_latest_entries_are_those_recorded_last(filled):
    assert [entry["id"] for entry in filled.do("ledger_list_recent", limit=2)] == [8, 7]
    assert filled.do("ledger_get_latest", match="taxi")["id"] == 5


def test_several_matches_get_a_question(filled):
    question = filled.call("ledger_delete", match="taxi").question
    assert [choice.value for choice in question.choices] == [[4], [5]]
    assert len(filled.amounts()) == 8


def test_a_correction_keeps_the_currency_and_shows_the_old_value(filled):
    text = filled.call("ledger_update", scope="latest", amount="12").text
    assert text == "Updated #8  museum €12.00 (was museum €10.00)"


def test_a_guessed_category_follows_the_note_but_a_chosen_one_stays(ann):
    ann.do("ledger_insert", amount=9, note="taxi")
    assert ann.do("ledger_update", ids=1, note="lunch")[0]["category"] == "food"
    ann.do("ledger_update", ids=1, category="travel")
    assert ann.do("ledger_update", ids=1, note="dinner")[0]["category"] == "travel"


def test_another_users_entries_are_out_of_reach(filled, bob):
    assert bob.do("ledger_list") == []
    assert bob.call("ledger_delete", ids=1).code == "entry.no_such_id"


def test_a_change_to_many_passes_over_those_that_are_so_already(ann):
    for amount in ("10", "20 USD", "30", "40 EUR"):
        ann.do("ledger_insert", amount=amount, note="tea", tags=["trip"])
    proposal = ann.call("ledger_update", scope="all", currency="CNY")
    assert [f"#{number} " in proposal.text for number in (1, 2, 3, 4)] == [False, True, False, True]
    assert ann.keeper.confirm(ann.id, proposal.proposal_id).ok
    assert ann.call("ledger_update", scope="all", currency="CNY").code == "entry.already_so"
