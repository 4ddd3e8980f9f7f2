import pytest

from daykeeper.language.categories import find_things, guess_category, read_category


@pytest.mark.parametrize(
    ("note", "category"),
    [
        ("iced lattes", "food"),
        ("Strawberries", "groceries"),
        ("McDonald's", "food"),
        ("taxi to dinner", "transport"),
        ("hotel breakfast", "food"),
        ("coffee table", "shopping"),
        ("cat food", "pets"),
        ("amazon vitamins", "health"),
        ("amazon", "shopping"),
        ("scarf, a birthday present", "gifts"),
        ("pharamcy", "health"),
        ("cofee", "food"),
        ("螺蛳粉", "food"),
        ("鸡丝凉面", "food"),
        ("打车去医院", "transport"),
        ("理了个发", "care"),
        ("淘宝买的维生素", "health"),
        ("計程車 停車費", "transport"),
        ("something or other", None),
        ("winner", None),
        ("", None),
    ],
)
def test_a_note_is_filed_by_what_it_names(note, category):
    assert guess_category(note) == category


@pytest.mark.parametrize(
    ("words", "category"),
    [("Eating out", "food"), ("transport", "transport"), ("餐饮", "food"), ("水电", "utilities"), ("pizza", None)],
)
def test_only_a_categorys_own_name_reads_as_one(words, category):
    assert read_category(words) == category


def test_things_are_placed_in_the_original_text():
    text = "😀 ＵＢＥＲ eats 和奶茶"
    assert [text[thing.start : thing.end] for thing in find_things(text)] == ["ＵＢＥＲ eats", "奶茶"]
