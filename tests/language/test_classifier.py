import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daykeeper.language.classifier import Guess, classify
from daykeeper.language.reader.tagger.scorer import WEIGHTS
from daykeeper.training.messages import parse
from daykeeper.training.train import fingerprint

# Model-labelled.
MESSAGES = {
    "ledger": [
        "午饭 28 元",
        "这个月餐饮花了多少",
        "昨天给车换了雨刷花了80",
        "上一笔改成45",
        "kombucha 4.50",
        "how much have I spent on the garden since March?",
        "scrap that last expense",
    ],
    "schedule": [
        "明天下午3点提醒我开会",
        "下周二我有哪些安排",
        "把跟牙医的预约挪到周五",
        "wake me at 6 tomorrow",
        "remind me to pay Jo $20 on Friday",
        "anything in the diary for Thursday?",
    ],
    "memory": [
        "记住我对尘螨过敏",
        "我女儿的鞋码是多少来着",
        "以后叫我老赵",
        "my niece is allergic to sesame",
        "where did I put the spare key?",
        "call me Ziggy",
    ],
    "conversation": [
        "你好",
        "明天杭州会下雨吗",
        "找个人均80元左右的餐馆",
        "我好想买一台5000块的相机",
        "and what is your name?",
        "how much does a kayak cost?",
        "what's 15% of 80",
    ],
}


@pytest.mark.parametrize(("domain", "text"), [(domain, text) for domain, texts in MESSAGES.items() for text in texts])
def test_everyday_messages_find_their_domain(domain, text):
    assert classify(text).domain == domain


def test_it_is_sure_of_the_plain_and_unsure_of_the_unknown():
    assert classify("remind me to call the bank tomorrow at 9").sure
    assert not classify("zorbly quux").sure
    assert classify(" 🙂 ") == Guess("conversation", 0.25, sure=False)


def test_width_script_and_case_make_no_difference():
    assert classify("這個月ＫＴＶ花了１２０") == classify("这个月ktv花了120")


@settings(deadline=None)
@given(st.text(st.characters()))
def test_any_text_gets_a_guess(text):
    guess = classify(text)
    assert guess.domain in MESSAGES
    assert 0.25 <= guess.confidence <= 1


def test_the_markup_gives_the_text_as_typed_and_the_role_of_each_span():
    message = parse("> expense/food: [tea|note] [3|amount], || remind: [gym|text]⏎[at 6|when]")
    assert (message.text, message.follows) == ("tea 3, gym\nat 6", True)
    assert [(each.label, each.category, each.start) for each in message.requests] == [
        ("expense", "food", 0),
        ("remind", None, 7),
    ]
    assert message.requests[0].spans == [(0, 3, "subject"), (4, 5, "amount")]


def test_the_shipped_weights_are_those_of_the_messages_and_features():
    """After changing either, run `python -m daykeeper.training.train`."""
    assert json.loads(WEIGHTS.read_bytes())["fingerprint"] == fingerprint()
