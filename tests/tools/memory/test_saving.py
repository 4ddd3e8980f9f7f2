import pytest

FACTS = ["My sister collects teapots", "The spare key is under the mat", "我的护照在书房抽屉里", "儿子的学校八点上课"]


@pytest.fixture
def knowing(ann):
    for fact in FACTS:
        ann.do("memory_save", content=fact)
    return ann


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("who is collecting a teapot?", [0]),
        ("keys", [1]),
        ("护照放哪了", [2]),
        ("護照", [2]),
        ("我的车停在哪", []),
        ("the", []),
    ],
)
def test_search_stems_english_and_segments_chinese(knowing, query, found):
    assert [each["content"] for each in knowing.do("memory_search", query=query)] == [FACTS[n] for n in found]


def test_a_fact_said_twice_is_stored_once(knowing):
    assert knowing.call("memory_save", content=FACTS[0]).text.startswith("I already have that")
    assert knowing.memories() == FACTS


def test_a_memory_can_be_added_to_corrected_and_forgotten(knowing):
    knowing.do("memory_append", match="sister", content="and stamps")
    knowing.do("memory_save", content="The spare key is with the neighbour", replaces=2)
    knowing.do("memory_delete", match="护照")
    assert [each["content"] for each in knowing.do("memory_list")] == [
        "My sister collects teapots; and stamps",
        FACTS[3],
        "The spare key is with the neighbour",
    ]
    assert knowing.do("memory_search", query="mat") == []


def test_another_user_finds_none_of_it(knowing, bob):
    assert bob.do("memory_search", query="teapots") == bob.do("memory_list") == []


@pytest.mark.parametrize(
    ("words", "zone"),
    [
        ("europe/paris", "Europe/Paris"),
        ("东京", "Asia/Tokyo"),
        ("Japan time", "Asia/Tokyo"),
        ("北京时间", "Asia/Shanghai"),
    ],
)
def test_a_time_zone_may_be_named_by_its_place(ann, words, zone):
    assert ann.do("update_user_profile", timezone=words)["timezone"] == zone


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"timezone": "Mars/Olympus"}, "profile.unknown_zone"),
        ({"timezone": "../../etc/passwd"}, "profile.unknown_zone"),
        ({"currency": "ABC"}, "profile.unknown_currency"),
        ({"language": "tlh"}, "profile.unknown_language"),
    ],
)
def test_a_bad_profile_value_changes_nothing(ann, arguments, code):
    assert ann.call("update_user_profile", name="Ann", **arguments).code == code
    assert ann.do("query_user_profile")["name"] is None


def test_the_profile_names_both_sides_and_fixes_the_language(ann):
    ann.do("update_user_profile", name="Ann", assistant_name="Pip", assistant_emoji="🐧", language="zh")
    assert ann.say("who are you?").startswith("我是 Pip 🐧")
    assert ann.call("query_user_profile", field="name").text == "你的名字：Ann"
