import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daykeeper.language.grammar import value_tokens
from daykeeper.language.normalise import fold


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("ＫＦＣ　４２．５", "kfc 42.5"),
        ("後天兩點買機票", "后天两点买机票"),
        ("It’s “fine”", 'it\'s "fine"'),
        ("tea🍵4", "tea 4"),
        ("a\u00a0b\tc\nd", "a b c\nd"),
        ("￥９，＄８", "¥9,$8"),
        ("80m² ①", "80m² ①"),
    ],
)
def test_ways_of_typing_become_one(typed, folded):
    assert fold(typed) == folded


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters()))
def test_folding_moves_no_character(text):
    assert len(fold(text)) == len(text)


def test_letters_that_grow_when_lowered_and_lone_surrogates_keep_their_place():
    assert len(fold("İﬁ㎏…\ud800")) == 5


def test_an_idiom_is_one_token_unless_its_characters_mean_what_they_say():
    assert [token.key for token in value_tokens("本周一共")] == ["本", "周", "一共"]
    assert [token.key for token in value_tokens("周一下午")] == ["周", "一", "下", "午"]
    assert [token.key for token in value_tokens("两万一")] == ["两", "万", "一"]
