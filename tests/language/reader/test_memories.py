import pytest


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("Remember that my Passport expires in 2031", "my Passport expires in 2031"),
        ("note: spare key is under the blue pot", "spare key is under the blue pot"),
        ("remember I take sugar and milk, but never honey", "I take sugar and milk, but never honey"),
        ("the bins go out the back, remember that", "the bins go out the back"),
        ("i'm allergic to shellfish", "i'm allergic to shellfish"),
        ("my wife's birthday is june 12", "my wife's birthday is june 12"),
        ("帮我记一下，门禁密码是8842", "门禁密码是8842"),
        ("記住我不喝咖啡", "我不喝咖啡"),
        ("对了 我是左撇子", "我是左撇子"),
    ],
)
def test_a_memory_is_saved_word_for_word(calls, text, content):
    assert calls(text) == [("memory_save", {"content": content})]


def test_a_long_memory_is_saved_whole(calls):
    content = "the recipe: " + "stir, rest and fold. " * 100 + "Bake"
    assert calls(f"remember {content}") == [("memory_save", {"content": content})]


@pytest.mark.parametrize(
    "text",
    [
        "remember when we went camping?",
        "i live in hope",
        "call me a cab",
        "我叫了个外卖",
        "你记住了吗",
    ],
)
def test_chat_is_not_remembered(calls, text):
    assert calls(text) == []


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("what's the gate code", "memory_search", {"query": "gate code"}),
        ("我护照放哪儿了", "memory_search", {"query": "护照"}),
        ("what do you know about me", "memory_list", {}),
        ("you can call me Sam", "update_user_profile", {"name": "Sam"}),
        ("以后你就叫小助", "update_user_profile", {"assistant_name": "小助"}),
        ("make 🦊 your emoji", "update_user_profile", {"assistant_emoji": "🦊"}),
        ("请用英文回复", "update_user_profile", {"language": "en"}),
        ("i moved to Chicago, update my time zone", "update_user_profile", {"timezone": "Chicago"}),
        ("把默认货币改成港币", "update_user_profile", {"currency": "HKD"}),
        (
            "set my time zone to Rome and my currency to EUR",
            "update_user_profile",
            {"timezone": "Rome", "currency": "EUR"},
        ),
        ("what's my name", "query_user_profile", {"field": "name"}),
    ],
)
def test_recall_and_the_profile_are_read(calls, text, tool, arguments):
    assert calls(text) == [(tool, arguments)]


@pytest.mark.parametrize(
    "text", ["set my time zone to Rome and my alarm to 7", "use euros and dollars", "call me Ann and Bob"]
)
def test_several_settings_are_taken_all_or_not_at_all(calls, text):
    assert calls(text) == []
