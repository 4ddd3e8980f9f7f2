"""A question in chat is answered from memories, notes and documents alike, and by a model if keywords miss."""

import pytest

from daykeeper.tests.support.scripted_model import calls, says

KEYS = [
    ("Where did I put the spare key?", "The spare key is {}.", ["under the mat", "in the shed", "with Joan"]),
    ("备用钥匙我放哪了？", "备用钥匙{}。", ["在鞋柜里", "在车库", "在邻居家"]),
]


@pytest.fixture
def both(with_model):
    """Someone with both the local reader and a model."""
    return with_model()


def add_document(person, folder, text):
    (folder / "house.md").write_text(text)
    person.keeper.add_documents(person.id, "home", folder / "house.md")


@pytest.mark.parametrize(("question", "sentence", "places"), KEYS)
def test_each_place_is_searched_and_named(ann, bob, tmp_path, question, sentence, places):
    ann.say("remember I hum")
    ann.do("note_save", title="House", text=f"Bins go out early.\n{sentence.format(places[0])}\nFeed the fish.")
    reply = ann.say(question)
    assert ("#1 · House" in reply, places[0] in reply, "fish" in reply) == (True, True, False)
    add_document(ann, tmp_path, sentence.format(places[1]))
    ann.do("memory_save", content=sentence.format(places[2]))
    reply = ann.say(question)
    assert [each for each in (*places, "house.md") if each not in reply] == []
    switched_off = ann.keeper.graph.invoke(**ann.message(question, knowledge_bases=[]))["messages"][-1].content
    assert places[1] not in switched_off
    assert not any(place in bob.say(question) for place in places)
    assert len(ann.do("memory_search", query=question)) == 1


@pytest.mark.parametrize(("question", "sentence", "places"), KEYS)
def test_a_note_that_answers_costs_no_model_call(both, model, question, sentence, places):
    both.do("note_save", text=sentence.format(places[0]))
    assert places[0] in both.say(question)
    assert model.requests == []


@pytest.mark.parametrize("question", ["where do I work?", "我在哪上班？", "Where did I put the spare key?"])
def test_a_miss_goes_on_to_the_model_with_every_memory_but_the_secret_ones(both, model, question):
    for content in ("Initech pays my wages", "my bank password is hunter22"):
        both.do("memory_save", content=content)
    model.script(says("Initech."))
    assert both.say(question) == "Initech."
    [request] = model.requests
    assert ("Initech pays" in str(request), "hunter22" in str(request)) == (True, False)


def test_a_model_whose_own_search_misses_is_shown_the_memories(eve, model):
    eve.do("memory_save", content="Initech pays my wages")
    model.script(calls("memory_search", query="employer"), says("Initech."))
    assert eve.say("where do I work?") == "Initech."
    assert ["Initech pays" in str(each) for each in model.requests] == [False, True]


def test_a_miss_stands_if_the_model_fails(both, model):
    assert "I don't know" in both.say("where do I work?")


@pytest.mark.parametrize(("question", "more"), [("do you remember my teapots?", "more"), ("搜一下记忆 teapot", "更多")])
def test_more_shows_the_rest(ann, question, more):
    for letter in "abcdefg":
        ann.do("memory_save", content=f"teapot {letter * 3}")
    reply = ann.say(question)
    assert (reply.count("teapot"), more in reply) == (5, True)
    assert ann.say(more).count("teapot") == 7
