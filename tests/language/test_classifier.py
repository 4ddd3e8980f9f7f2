import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daykeeper.language.classifier import Guess, classify, train
from daykeeper.language.classifier.features import features
from daykeeper.language.classifier.model import DOMAINS, shipped
from daykeeper.language.classifier.phrases import expand, phrases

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


def test_width_script_case_and_digits_make_no_difference():
    assert classify("這個月ＫＴＶ花了１２０") == classify("这个月ktv花了9.5")


@settings(deadline=None)
@given(st.text(st.characters()))
def test_any_text_gets_a_guess(text):
    guess = classify(text)
    assert guess.domain in DOMAINS
    assert 0.25 <= guess.confidence <= 1


def test_features_grow_no_faster_than_the_text():
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 4000)))
    assert len(features(text)) < 4 * len(text)


def test_a_template_expands_to_each_of_its_choices():
    chance = random.Random(0)
    found = {expand("(a|b {x}) [c]", {"x": ["{y}"], "y": ["z"]}, chance) for _ in range(50)}
    assert found == {"a", "a c", "b z", "b z c"}


def test_every_template_is_well_formed():
    assert not {phrase.template for phrase in phrases() if re.search(r"[(){}\[\]|]", phrase.text)}


def test_sure_starts_where_guesses_are_right_often_enough():
    assert train.sure_threshold([(0.99, True)] * 49 + [(0.9, False), (0.8, True)] + [(0.7, False)] * 9) == 0.8


def test_retraining_reproduces_the_shipped_weights():
    """After changing phrases, cues or features, run `python -m daykeeper.language.classifier.train`."""
    fresh, kept, absent = train.fit(train.examples()).weights, shipped().weights, [0] * len(DOMAINS)
    changed = [name for name in fresh.keys() | kept.keys() if fresh.get(name, absent) != kept.get(name, absent)]
    # Floating point differs between platforms by enough to round a rare weight the other way.
    assert len(changed) <= len(kept) // 1000
