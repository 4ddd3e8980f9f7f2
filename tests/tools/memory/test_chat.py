"""Memory in conversation, with no model."""

import pytest


def converse(person, *turns):
    for said, expected in turns:
        assert expected in person.say(said), said


def test_a_move_its_history_and_its_source_in_english(ann):
    converse(
        ann,
        ("I live in Leeds", "Remembered"),
        ("we just moved to Porto last week", "No longer current #1"),
        ("where do I live?", "Porto"),
        ("how do you know that?", "you said: “we just moved to Porto last week”"),
        ("where did I use to live?", "Leeds"),
        ("I moved to Tokyo, change my time zone", "No longer current #2"),
        ("forget where I live", "delete memory #3"),
        ("yes", "Forgot #3"),
    )


def test_a_move_its_history_and_its_source_in_chinese(ann):
    converse(
        ann,
        ("我在银行上班", "已记住"),
        ("换工作了，现在在医院上班", "已不再成立 #1"),
        ("你为什么觉得我在医院上班", "你说过：「换工作了，现在在医院上班」"),
        ("我以前在哪上班？", "银行"),
        ("撤销", "我在银行上班"),
    )
    assert ann.memories() == ["我在银行上班"]


def test_relations_and_stays(ann):
    converse(
        ann,
        ("my sister is called Ida", "Remembered"),
        ("Ida's birthday is May 3", "Remembered"),
        ("when's my sister's birthday?", "May 3"),
        ("I'm in Madrid until Friday", "until Jun 11"),
        ("keep that until June 20", "until Jun 20"),
        ("change memory 2 to Ida's birthday is May 4", "Memory updated"),
        ("我哥叫大伟", "已记住"),
        ("大伟住在厦门", "已记住"),
        ("我哥住在哪？", "厦门"),
        ("我这周在长沙出差", "到6月13日为止"),
    )


@pytest.mark.parametrize(
    ("off", "on"), [("stop learning about me", "turn learning on"), ("关掉自动学习", "开启自动学习")]
)
def test_learning_is_switched(ann, off, on):
    for said, learning in ((off, False), (on, True)):
        ann.say(said)
        assert ann.export()["learning"] is learning


def test_knowledge_bases_are_listed_and_removed(ann, tmp_path):
    (tmp_path / "a.md").write_text("words")
    ann.keeper.add_documents(ann.id, "Recipes", tmp_path)
    converse(
        ann,
        ("list my knowledge bases", "1 file"),
        ("delete the recipes knowledge base", "Removed"),
        ("undo", "restored"),
        ("删除知识库 Recipes", "已从知识库移除"),
        ("我有哪些知识库", "还没有"),
    )


def test_what_only_sounds_like_news_is_not_kept(ann):
    for said in (
        "I moved to the sofa",
        "I want to move to Berlin",
        "what if I moved to Berlin",
        "I'm in trouble this week",
        "coffee is my friend",
        "Sherlock lives in London",
        "I don't work at all",
        "我打算搬到成都",
        "我下个月搬到成都",
        "我这周在减肥",
        "我搬到客厅了",
    ):
        ann.say(said)
        assert ann.memories() == [], said


def test_a_new_seat_replaces_the_old_but_a_remark_on_it_does_not(ann):
    for text in ("remember my seat is 9F", "remember my seat is wobbly", "remember my seat is 31C"):
        ann.say(text)
    assert ann.memories() == ["my seat is wobbly", "my seat is 31C"]
