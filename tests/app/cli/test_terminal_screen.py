"""Text and tables at any width, and the terminal's wording in each language."""

import io
import json
import re
import sys
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from daykeeper.app.cli.screen import Screen
from daykeeper.app.cli.slash import command_in
from daykeeper.app.cli.text import as_json, harmless, wrapped
from daykeeper.language.lexicon import LANGUAGES, load

COLUMNS = {"id": "#", "date": "日期", "note": "备注", "amount": "金额"}
ROWS = [["1", "3月9日", "和老同学在国贸吃火锅 [red]x[/]", "¥1,288.50"], ["12", "12月25日", "tea", "¥3.00"]]


class Tty(io.StringIO):
    def isatty(self):
        return True


def drawn(monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("LINES", "40")
    monkeypatch.setattr(sys, "stdout", tty := Tty())
    Screen().table("账目", COLUMNS, ROWS)
    return re.sub(r"\x1b\[[\d;]*m", "", tty.getvalue()).splitlines()


@pytest.mark.parametrize("width", [80, 50, 38, 20])
def test_a_table_fits_and_keeps_its_figures_whole(monkeypatch, width):
    lines = drawn(monkeypatch, width)
    assert max(map(cell_len, lines)) <= width
    assert all(any(words in line for line in lines) for words in ("¥1,288.50", "¥3.00"))


def test_amounts_line_up_beside_wide_characters(monkeypatch):
    lines = drawn(monkeypatch, 80)
    assert len({cell_len(line.rstrip()) for line in lines if "¥" in line}) == 1
    assert "[red]x[/]" in "".join(lines)


@given(st.text("ab 1，。“午饭🦊·\n"), st.integers(4, 60))
def test_wrapping_fits_and_loses_nothing(text, width):
    lines = wrapped(text, width)
    assert max(map(cell_len, lines)) <= width
    assert "".join("".join(lines).split()) == "".join(text.split())


def test_wrapping_hangs_and_keeps_punctuation_with_its_word():
    assert wrapped("· one two three", 10) == ["· one two", "  three"]
    assert wrapped("今天吃饭，很好", 8) == ["今天吃", "饭，很好"]


def test_nothing_that_a_terminal_obeys_is_left():
    text = "a\x1b[2J\x9b\r\x07\u202e\ud800\n👩‍👧"
    assert harmless(text) == "a�[2J�����\n👩‍👧"
    assert json.loads(as_json(text)) == text
    assert harmless(as_json(text).decode()) == as_json(text).decode()


def test_what_is_a_command():
    assert command_in("/New  trip north") == ("new", "trip north")
    assert command_in("／undo") == ("undo", "")
    assert command_in("/etc/hosts is where it lives") is None


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_every_wording_with_the_same_blanks(language):
    def blanks(wording):
        if isinstance(wording, dict):
            return blanks(wording["other"]) if "other" in wording else {k: blanks(v) for k, v in wording.items()}
        return isinstance(wording, str) and {name for _, name, _, _ in Formatter().parse(wording) if name}

    assert blanks(load(language, "terminal")) == blanks(load("en", "terminal"))
