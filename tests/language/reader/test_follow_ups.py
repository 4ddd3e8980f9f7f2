import pytest

from daykeeper.language.reader import Choice, Question, Rows
from daykeeper.tool_call import ToolCall


def after(domain, label, tool):
    rows = Rows(domain=domain, ids=[7], labels=[label])
    return {"touched": rows, "last_domain": domain, "last_call": ToolCall(tool=tool)}


ENTRY = after("ledger", "coffee", "ledger_insert")
REMINDER = after("schedule", "call the vet", "schedule_insert")
MEMORY = after("memory", "the gate code is 7731", "memory_save")
LIST = {
    "shown": Rows(domain="ledger", ids=[4, 9, 2], labels=["a", "b", "c"]),
    "last_domain": "ledger",
    "last_call": ToolCall(tool="ledger_list", arguments={"period": "today", "category": "food"}),
}


@pytest.mark.parametrize(
    ("focus", "text", "tool", "arguments"),
    [
        (ENTRY, "sorry, 6", "ledger_update", {"ids": [7], "amount": "6"}),
        (ENTRY, "不是4是14", "ledger_update", {"ids": [7], "amount": "14"}),
        (ENTRY, "that was yesterday", "ledger_update", {"ids": [7], "when": "yesterday"}),
        (ENTRY, "that was in euros", "ledger_update", {"ids": [7], "currency": "EUR"}),
        (ENTRY, "这笔算交通", "ledger_update", {"ids": [7], "category": "transport"}),
        (ENTRY, "no, the taxi was 21", "ledger_update", {"match": "taxi", "scope": "latest", "amount": "21"}),
        (ENTRY, "scratch that", "ledger_delete", {"ids": [7]}),
        (ENTRY, "多记了，删了吧", "ledger_delete", {"ids": [7]}),
        (ENTRY, "undo that", "undo", {}),
        (REMINDER, "move it to 4:30", "schedule_update", {"ids": [7], "when": "4:30"}),
        (REMINDER, "remind me at 7 instead", "schedule_update", {"ids": [7], "when": "at 7"}),
        (REMINDER, "提前十分钟", "schedule_update", {"ids": [7], "shift": "-十分钟"}),
        (REMINDER, "算了不用了", "schedule_delete", {"ids": [7]}),
        (REMINDER, "also one at 6 to start dinner", "schedule_insert", {"text": "start dinner", "when": "at 6"}),
        (MEMORY, "oops it's 7713", "memory_save", {"content": "the gate code is 7713", "replaces": 7}),
        (MEMORY, "forget that", "memory_delete", {"ids": [7]}),
        (LIST, "drop the third one", "ledger_delete", {"ids": [2]}),
        (LIST, "把第一条和第二条删了", "ledger_delete", {"ids": [4, 9]}),
        (LIST, "delete #9", "ledger_delete", {"ids": [9]}),
        (LIST, "and yesterday?", "ledger_list", {"period": "yesterday", "category": "food"}),
        (LIST, "交通呢", "ledger_list", {"period": "today", "category": "transport"}),
        ({}, "change the coffee to 5.50", "ledger_update", {"match": "coffee", "amount": "5.50"}),
        ({}, "奶茶那笔删掉", "ledger_delete", {"match": "奶茶"}),
        ({}, "删除上一笔", "ledger_delete", {"scope": "latest"}),
        ({}, "删除昨天所有账单", "ledger_delete", {"period": "昨天", "scope": "all"}),
        ({}, "piano lesson moved to monday", "schedule_update", {"match": "piano lesson", "when": "monday"}),
        ({}, "快递已经拿了，提醒删掉吧", "schedule_delete", {"match": "快递"}),
        ({}, "forget the gate code", "memory_delete", {"match": "gate code"}),
    ],
)
def test_a_follow_up_finds_its_rows(calls, focus, text, tool, arguments):
    assert calls(text, **focus) == [(tool, arguments)]


@pytest.mark.parametrize(
    ("focus", "text"),
    [
        ({}, "delete that"),
        ({}, "cancel my coffee subscription"),
        ({}, "忘记护照了"),
        (ENTRY, "don't delete that"),
        (ENTRY, "should i delete that?"),
        (ENTRY, "my laptop has a virus, remove it"),
        (ENTRY, "delete both"),
        (ENTRY, "delete all entries except the taxi"),
        (ENTRY, "lunch 12, no wait, 13"),
        (LIST, "delete the fifth one"),
        (LIST, "delete it"),
        (LIST | REMINDER, "remove the second one"),
    ],
)
def test_nothing_changes_where_the_rows_are_in_doubt(calls, focus, text):
    assert calls(text, **focus) == []


def asking(tool, slot, choices=(), **arguments):
    call = ToolCall(tool=tool, arguments=arguments)
    return Question(domain=tool.split("_")[0], text="?", call=call, slot=slot, choices=list(choices))


AMOUNT = asking("ledger_insert", "amount", note="parking")
WHEN = asking("schedule_insert", "when", text="买酱油")
WHICH = asking(
    "ledger_delete", "ids", [Choice(label="taxi home 19", value=31), Choice(label="taxi to work 8", value=44)]
)


@pytest.mark.parametrize(
    ("question", "text", "filled"),
    [
        (AMOUNT, "it was 12 bucks", {"amount": "12 bucks"}),
        (AMOUNT, "parking 12", {"amount": "12"}),
        (WHEN, "明晚八点吧", {"when": "明晚八点"}),
        (WHEN, "how about 6?", {"when": "6:00"}),
        (asking("schedule_insert", "when", when="today"), "5pm", {"when": "today 5pm"}),
        (asking("ledger_insert", "when", amount="300", when="上周"), "周三", {"when": "上周 周三"}),
        (WHICH, "2", {"ids": [44]}),
        (WHICH, "第一个", {"ids": [31]}),
        (WHICH, "#44", {"ids": [44]}),
        (WHICH, "the one to work", {"ids": [44]}),
        (WHICH, "both", {"ids": [31, 44]}),
    ],
)
def test_an_answer_fills_the_questions_slot(read, question, text, filled):
    (part,) = read(text, question=question).parts
    assert part.answers
    assert part.intents == (ToolCall(tool=question.call.tool, arguments=question.call.arguments | filled),)


def test_a_new_request_is_no_answer(read):
    (part,) = read("lunch 12", question=AMOUNT).parts
    assert not part.answers
    assert part.intents[0].arguments["note"] == "lunch"


def test_a_question_can_be_dropped(read):
    assert read("never mind", question=WHEN).verdict == "no"


@pytest.mark.parametrize("text", ["the blue one", "no", "yes"])
def test_a_models_question_takes_any_answer(read, text):
    (part,) = read(text, question=Question(domain="memory", text="Which?")).parts
    assert (part.domain, part.answers, part.understood) == ("memory", True, False)
