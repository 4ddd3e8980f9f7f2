"""Finding a row by the words that a user calls it."""

import re

from sqlalchemy import ColumnElement, and_, func, literal

from ...language.keywords import stem, words


def has_words(text: ColumnElement[str], wanted: str) -> ColumnElement[bool]:
    """The text has the phrase or each of its words: "coffees" finds "iced coffee", but "tea" does not find "steak"."""
    patterns = [_pattern(word) for word in words(wanted)]
    exactly = func.lower(text) == wanted.lower()
    if not patterns:
        return exactly
    as_typed = text.regexp_match(_pattern(wanted.strip()), "i")
    return exactly | as_typed | and_(*(text.regexp_match(pattern, "i") for pattern in patterns))


def is_within(text: ColumnElement[str], wanted: str) -> ColumnElement[bool]:
    """The whole text stands in the words: "uber rides" finds "uber", and 停车费 finds 停车."""
    if wanted.isascii():
        return func.strpos(literal(f" {wanted.lower()} "), " " + func.lower(text) + " ") > 0
    return (func.length(text) > 1) & (func.strpos(literal(wanted.lower()), func.lower(text)) > 0)


def _pattern(word: str) -> str:
    if word.isascii() and word.isalpha():
        root = stem(word.lower()).removesuffix("i") or word.lower()
        return f"(^|[^a-z])({word}|{root}(s|es|e|y|i|ies|ed|ing|ings|er|ers)?)([^a-z]|$)"
    escaped = re.sub(r"[\x00-/:-@\[-`{-~]", lambda mark: "\\" + mark[0], word)
    return f"(^|[^0-9]){escaped}([^0-9]|$)" if word.isdigit() else escaped
