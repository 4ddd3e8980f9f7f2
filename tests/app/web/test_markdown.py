import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daykeeper.app.web.markdown import parse

TAGS = {"p", "a", "em", "strong", "s", "code", "pre", "br", "hr", "blockquote", "ul", "ol", "li"}
TAGS |= {"table", "thead", "tbody", "tr", "th", "td", *(f"h{n}" for n in range(1, 7))}
PIECES = [*"*_`~>#-|\n []()<!", "](https://a.example)", "](javascript:x)", "<img src=x>", "![", "1. ", "|-|\n", "字"]


def elements(nodes):
    for node in (each for each in nodes if isinstance(each, dict)):
        yield node
        yield from elements(node.get("children", []))


@pytest.mark.parametrize(
    ("text", "children"),
    [
        ("a <b>c</b>", ["a <b>c</b>"]),
        ("![a cat](https://a.example/cat.png)", ["a cat"]),
        ("[here](/api/v1/session)", ["here"]),
        ("[here](https://a.example)", [{"tag": "a", "href": "https://a.example", "children": ["here"]}]),
        ("one\ntwo", ["one", {"tag": "br"}, "two"]),
    ],
)
def test_a_paragraph(text, children):
    assert parse(text) == [{"tag": "p", "children": children}]


@pytest.mark.parametrize("text", ["*" * 3000 + "a" + "*" * 3000, "> " * 3000 + "a", "![" * 1000 + "a" + "](b)" * 1000])
def test_deep_nesting_stays_shallow(text):
    assert 0 < len(list(elements(parse(text)))) < 50


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_only_harmless_elements_come_of_any_text(text):
    for element in elements(parse(text)):
        assert element["tag"] in TAGS
        assert element.get("href", "https://").startswith("https://")
