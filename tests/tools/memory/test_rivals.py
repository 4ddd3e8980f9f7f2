"""A new value replaces the old one or raises a question, and different words are never dropped as a repeat."""

import pytest

from daykeeper.tests.support.person import Person

REPLACED = [
    ("my dentist is Dr. Patel", "my new dentist is Dr. Lee"),
    ("my landlord is Mr. J. Ortiz", "my landlord is Mr. J. Okafor"),
    ("I live on St. Mark's Road", "I live on St. Anne's Road"),
    ("my phone number is (555) 010-2233", "my new number is (555) 010-9876"),
    ("Priya's number is 07700 900123", "Priya's new phone number is 07700 900456"),
    ("I take 10 mg of lisinopril", "I now take 20mg of lisinopril"),
    ("my sertraline dose is 50mg", "I take 100 mg of sertraline"),
    ("Mum's birthday is on 3 May", "my mother's birthday is actually May 4"),
    ("the door code is 4410", "door code changed to 9021"),
    ("door code 4410", "new door code: 9021#"),
    ("the wifi password is Tiger7", "the wifi password is tiger7!"),
    ("I'm allergic to eggs", "I'm severely allergic to eggs"),
    ("我的手机号是13800000000", "我的新号码是13900000000"),
    ("降压药每天吃一片", "降压药现在每天吃两片"),
    ("优甲乐的剂量是50微克", "优甲乐剂量改成75微克了"),
    ("妈妈生日是三月五号", "我妈的生日其实是3月6号"),
    ("门禁密码1234", "门禁密码换成5678了"),
]
ASKED = [
    ("the front door code is 4410", "the door code is 9021"),
    ("I take 10 mg of lisinopril every morning", "my doctor raised my lisinopril to 20 mg"),
    ("the spare key is under the mat", "the spare key is with Joan"),
    ("the bins go out on Tuesday", "the bins go out on Thursday"),
    ("my plumber is Joe", "my plumber is Sam"),
    ("my friend's birthday is 3 May", "my friend's birthday is 9 June"),
    ("小区大门密码是1234", "大门密码是5678"),
    ("垃圾周二收", "垃圾周四收"),
    ("备用钥匙在鞋柜里", "备用钥匙放在邻居那"),
]
UNRELATED = [
    ("the front door code is 4410", "the garage door code is 9021"),
    ("the code for flat 2 is 4410", "the code for flat 3 is 4410"),
    ("my phone number is 555 0100", "Priya's phone number is 555 0199"),
    ("my dose is 5 mg", "Tom's dose is 10 mg"),
    ("I take 10 mg of lisinopril", "I now take 20 mg of atorvastatin"),
    ("I take 500 mcg of B12", "I take 500 mcg of D3"),
    ("I take 10 mg of prednisone in the morning", "I take 5 mg of prednisone at night"),
    ("my phone number is 555 0100", "my other phone number is 555 0199"),
    ("the door code is 4410", "the old door code was 1111"),
    ("my sister is tall", "my sister is a nurse"),
    ("my cat is called Pip", "my cat is called Olive"),
    ("我的手机号是13800000000", "小王的手机号是13900000000"),
    ("门禁密码是1234", "银行卡密码改成5678了"),
    ("我妈生日是3月5号", "我爸生日是4月6号"),
]


def after(keeper, old, new):
    person = Person.new(keeper)
    person.do("memory_save", content=old)
    asked = person.call("memory_save", content=new).question
    return person.memories(), bool(asked)


@pytest.mark.parametrize(("old", "new"), REPLACED)
def test_a_new_value_replaces_the_old(keeper, old, new):
    assert after(keeper, old, new) == ([new], False)


@pytest.mark.parametrize(("old", "new"), ASKED + UNRELATED)
def test_both_stay_and_only_what_may_be_the_same_thing_is_asked_about(keeper, old, new):
    assert after(keeper, old, new) == ([old, new], (old, new) in ASKED)


@pytest.mark.parametrize("order", ["remember ", ""])
def test_a_name_with_a_title_is_kept_whole_in_chat(ann, order):
    ann.say("remember my dentist is Dr. Patel")
    assert "No longer current #1" in ann.say(f"{order}my new dentist is Dr. Lee")
    assert ann.say("who is my dentist?").endswith("#2  my new dentist is Dr. Lee")


@pytest.mark.parametrize(
    ("order", "old", "new", "question", "yes", "no"),
    [
        ("remember ", "the front door code is 4410", "the door code is 9021", "what's the door code?", "yep", "no"),
        ("记住", "小区大门密码是1234", "大门密码是5678", "大门密码是多少？", "对", "两个都对"),
    ],
)
def test_both_are_shown_newer_first_until_the_question_is_answered(ann, bob, order, old, new, question, yes, no):
    for person in (ann, bob):
        person.say(order + old)
        assert old in person.say(order + new)
        assert person.awaiting == "answer"
    reply = ann.say(question)
    assert reply.index(new) < reply.index(old)
    ann.say(yes)
    assert ann.memories() == [new]
    ann.say("undo")
    bob.say(no)
    assert (ann.memories(), bob.memories(), bob.awaiting) == ([old, new], [old, new], None)


def test_one_of_several_is_chosen_by_its_number(ann):
    for door in ("front", "garage"):
        ann.do("memory_save", content=f"the {door} door code is 4410")
    assert "2. #1  the front door" in ann.say("remember the door code is 9021")
    ann.say("2")
    assert ann.memories() == ["the garage door code is 4410", "the door code is 9021"]


def test_an_end_outlasts_a_repeat_and_an_importance_outlasts_a_replacement(ann):
    first = ann.do("memory_save", content="no sugar", until="June 20")
    assert ann.do("memory_save", content="no sugar")["expires_at"] == first["expires_at"]
    ann.do("memory_save", content="the door code is 4410", importance=5)
    assert ann.do("memory_save", content="the door code is 9021")["importance"] == 5
