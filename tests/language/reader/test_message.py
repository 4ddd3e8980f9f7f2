import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from daykeeper.language.reader import Question, Rows, is_inert, read_verdict
from daykeeper.tool_call import ToolCall


def outline(reading):
    return [(part.domain, part.understood, part.waits) for part in reading.parts]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("lunch 14 and remind me at 3 to stretch", [("ledger", True, False), ("schedule", True, False)]),
        (
            "午饭25提醒我8点跑步，对了记住我不吃辣",
            [("ledger", True, False), ("schedule", True, False), ("memory", True, False)],
        ),
        ("coffee 5, how much have i spent today?", [("ledger", True, False), ("ledger", True, True)]),
        ("lunch 12, what's the weather tomorrow?", [("ledger", True, False), ("conversation", True, False)]),
        ("lunch 12, what's in the news?", [("ledger", True, False), ("conversation", False, False)]),
        ("查下明天天气，降温的话提醒我加衣服", [("schedule", False, False)]),
    ],
)
def test_requests_are_split_and_keep_their_order(read, text, parts):
    assert outline(read(text)) == parts


@pytest.mark.parametrize("condition", ["should it rain tomorrow,", "in case the bus is late", "as long as it is dry,"])
def test_a_reminder_behind_a_condition_is_not_set_outright(read, condition):
    assert not any(part.intents for part in read(f"{condition} remind me at 8am to call a taxi").parts)


def test_a_part_that_is_not_understood_takes_its_neighbours_intents_with_it(read):
    reading = read("headphones 299, what do you think?")
    assert not reading.sure
    assert not any(part.intents for part in reading.parts)


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("hello there!", "greeting"),
        ("好的谢谢", "thanks"),
        ("晚安", "goodbye"),
        ("ok cool", "acknowledged"),
        ("你能做什么", "help"),
        ("can you set reminders?", "help"),
        ("who are you", "identity"),
        ("taxi 20 but don't log it", "left_alone"),
        ("yes", "nothing_open"),
    ],
)
def test_small_talk_has_a_set_reply(read, text, reply):
    assert [part.reply for part in read(text).parts] == [reply]


@pytest.mark.parametrize(
    ("text", "tool", "arguments"),
    [
        ("what's (3+4)*12?", "calculator", {"expression": "(3+4)*12"}),
        ("东京现在几点", "now_time", {"timezone": "Asia/Tokyo"}),
        ("start a new chat called Kitchen plans", "conversation_new", {"title": "Kitchen plans"}),
        ("切换到对话2", "conversation_switch", {"conversation": "2"}),
        ("delete this conversation", "conversation_delete", {}),
        ("search my chats for tiles", "conversation_search", {"query": "tiles"}),
    ],
)
def test_a_command_is_read(calls, text, tool, arguments):
    assert calls(text) == [(tool, arguments)]


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *[(text, "yes") for text in ("Yes please!", "ok go ahead", "yep, delete them", "确定", "好的，删吧", "👍")],
        *[(text, "no") for text in ("no", "nah, leave them", "先别删", "算了吧")],
        *[
            (text, None)
            for text in ("yes but keep the taxi", "yes?", '"yes"', "no problem", "确认一下有几条", "lunch 9", "")
        ],
    ],
)
def test_only_a_clear_word_is_a_verdict(text, verdict):
    reading = read_verdict(text)
    assert (reading and reading.verdict) == verdict


def test_a_no_keeps_its_reason_and_any_request_in_it(read):
    reading = read("no, delete the taxi entry", proposal_open=True)
    assert (reading.verdict, reading.reason) == ("no", "delete the taxi entry")
    assert reading.parts[0].intents == (ToolCall(tool="ledger_delete", arguments={"match": "taxi"}),)


@pytest.mark.parametrize(
    ("text", "inert"),
    [
        ("i want a $900 sofa", True),
        ("is 30 a lot for a pizza?", True),
        ("my brother spent 80 on wine", True),
        ("sofa was 900 so i didn't buy it", True),
        ("假如我花了300", True),
        ('translate "taxi 20 yuan"', True),
        ("taxi 20", False),
        ("no, 38", False),
        ("can you log 12 for lunch?", False),
        ("remind me at 5 that i want the $900 sofa", False),
        ("记住我不吃辣", False),
        ("原价200，用了券，花了150", False),
    ],
)
def test_inert_messages_are_told_from_requests(text, inert):
    assert is_inert(text) is inert


FRAGMENTS = [
    fragment
    for fragments in (
        "remind me|提醒我|remember|记住|delete|删掉|改成|make it|no|不对|call me|时区|how much|花了多少|spent|实付",
        "lunch|午饭|12|0|-3|4.50|$|块|each|split|AA|3个人|x2|plus|tip|20%|²|٣|99999999999999999999|top 3|expenses",
        "tomorrow|明天|at 5|every day|每周|in 10|2月30日|25:00|提前|10分钟|before|timer",
        '#7|第二条|倒数第一|last|all|that|那笔|and|另外|,|。|?|"|“|(|)|😀|\n',
    )
    for fragment in fragments.split("|")
]
ROWS = Rows(domain="ledger", ids=[7], labels=["lunch"])
FOCUSES = [
    {},
    {"proposal_open": True},
    *(
        {"touched": ROWS.model_copy(update={"domain": each}), "shown": ROWS}
        for each in ("ledger", "schedule", "memory")
    ),
    *(
        {"question": Question(domain="ledger", text="?", call=ToolCall(tool="ledger_insert"), slot=slot)}
        for slot in ("amount", "when")
    ),
]


def test_no_text_crashes_the_reader(read):
    phrases = st.lists(st.sampled_from(FRAGMENTS), max_size=9)

    @seed(3)
    @settings(max_examples=400, deadline=None, database=None)
    @given(st.text(max_size=60) | phrases.map(" ".join) | phrases.map("".join), st.sampled_from(FOCUSES))
    def check(text, focus):
        reading = read(text, **focus)
        assert reading.parts or reading.verdict
        assert not any(part.intents and part.doubts for part in reading.parts)
        is_inert(text)

    check()


@pytest.mark.parametrize(
    "text",
    ["Kim spent 40 on a ticket", "that concert was an easy 9", "parking 4 an hour", "充电桩一度1块2", "台球每小时30"],
)
def test_a_rate_a_rating_or_a_named_persons_cost_is_no_entry(calls, text):
    assert calls(text) == []


@pytest.mark.parametrize(
    ("text", "when"),
    [
        ("wake me on friday at 5:45", "on friday at 5:45 in the morning"),
        ("set an alarm every weekday at 6", "every weekday at 6 in the morning"),
        ("后天5点叫我起床", "后天5点 in the morning"),
        ("wake me at 2", "at 2"),
        ("wake me on friday at 5pm", "on friday at 5pm"),
    ],
)
def test_a_call_to_wake_up_on_a_named_day_is_in_the_morning(calls, text, when):
    assert [arguments["when"] for _, arguments in calls(text)] == [when]


def test_a_digit_that_ends_a_name_is_no_price(calls):
    assert [arguments["amount"] for _, arguments in calls("Kindle5保护套 ￥45")] == ["￥45"]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("tea 4 and rising", "stitched"),
        ("water bill 40 due on the 3rd", "left over"),
        ("concert tix for saturday 140", "left over"),
        ("lunch 9, coffee 3 yesterday", "left over"),
        ("dinner for 6", "role"),
        ("$9 on lunch and 20 for gas", "split"),
        ("remind me to book a table for friday", "role"),
        ("明天要出差，晚上8点提醒我收拾行李", "stitched"),
        ("我妈买菜花了200", "second reading"),
    ],
)
def test_a_guess_has_no_call_to_run_and_names_its_doubt(read, text, doubt):
    first = read(text).parts[0]
    assert (first.outcome, first.intents) == ("guessed", ())
    assert doubt in [each.kind for each in first.doubts]


@pytest.mark.parametrize(
    "text",
    [
        "grommets 12",
        "12 for parking",
        "free range eggs $7",
        "打车去公司花了32",
        "dentist Tuesday 10:30",
        "后天早上8点体检",
        "my son is allergic to kiwi",
    ],
)
def test_a_plain_form_is_sure(read, text):
    assert [part.outcome for part in read(text).parts] == ["sure"]


def test_a_difference_with_no_entry_to_correct_is_no_new_entry(calls):
    assert calls("多记了3块") == []
