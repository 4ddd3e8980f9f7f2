"""Words that find no entry are not a total of zero."""

import pytest


@pytest.fixture
def spender(ann):
    ann.do("ledger_insert", amount=12, note="grommets", when="2027-05-20")
    ann.do("ledger_insert", amount=28, note="lunch")
    return ann


@pytest.mark.parametrize("tool", ["ledger_summary", "ledger_compare", "ledger_average", "ledger_list"])
@pytest.mark.parametrize("search", ["match", "tag"])
def test_an_answer_names_the_word_and_the_period_that_found_nothing(spender, tool, search):
    said = spender.call(tool, period="this month", **{search: "sprockets"}).text
    assert all(words in said for words in ("no entr", "sprockets", "Jun"))
    assert "0.00" not in said


def test_a_word_may_match_in_one_period_and_not_in_another(spender):
    assert spender.do("ledger_summary", match="grommets")["nothing_matched"]
    assert "12.00" in spender.call("ledger_summary", match="grommets", period="last month").text
    this, last, *_ = spender.call("ledger_compare", match="grommets").text.splitlines()
    assert this.endswith("no entry matches that")
    assert last.endswith("spent CN¥12.00")


@pytest.mark.parametrize("asked", [{"category": "transport"}, {"match": "transport"}, {"period": "yesterday"}])
def test_a_known_category_or_a_day_with_no_spending_is_zero(spender, asked):
    assert spender.call("ledger_summary", **asked).text.endswith("spent CN¥0.00")


@pytest.mark.parametrize(
    ("text", "reply"),
    [("how much did I spend on grommets this month?", "no entry matches"), ("这个月螺丝花了多少", "没有找到匹配")],
)
def test_in_chat_too(spender, text, reply):
    spender.do("ledger_insert", amount=3, note="螺丝", when="2027-05-21")
    assert reply in spender.say(text)
