"""The guide does what it says, in both languages, and agrees with `help`."""

import re

import pytest

from daykeeper.tests.support.manual import blocks, rows, text_of
from daykeeper.tests.support.person import SHANGHAI, Person

PAGES = {"en": "docs/guide/en.md", "zh": "docs/guide/zh.md"}


def sayings(language):
    return [each for row in rows(PAGES[language]) for each in next(iter(row.values())).split(" · ")]


@pytest.mark.parametrize("language", PAGES)
def test_a_reader_who_says_it_all_in_order_is_never_asked_or_refused(language, keeper):
    person, not_done = Person.new(keeper, language=language, timezone=SHANGHAI), {}
    for saying in sayings(language):
        reply = person.say(saying)
        if person.awaiting or person.state["needs_model"] or "failed" in [c["status"] for c in person.state["cards"]]:
            not_done[saying] = reply
    assert not_done == {}
    assert person.amounts()[:2] == {"en": ["4.50", "18.00"], "zh": ["18.00", "42.00"]}[language]


@pytest.mark.parametrize("language", PAGES)
def test_every_example_of_help_is_in_the_guide(language, keeper):
    table = Person.new(keeper, language=language).say("help").split("\n\n")[1]
    examples = [each for line in table.splitlines() for each in re.split(r" {2,}", line)[-1].split(" · ")]
    assert len(examples) > 10
    assert set(examples) - set(sayings(language)) == set()


def test_both_languages_have_the_same_chapters_steps_commands_and_links():
    def outline(page):
        return re.findall(r"^(?:## |\d\. |!\[)|\.\./reference/[^)]+", text_of(page), re.MULTILINE), blocks(page, "sh")

    assert outline(PAGES["en"]) == outline(PAGES["zh"])
