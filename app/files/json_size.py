"""Measuring JSON before it is parsed, since three bytes of it can take hundreds in memory."""

import re


def has_more(text: str, marks: str, most: int) -> bool:
    """Whether more than `most` of these characters stand outside the text's strings."""
    if sum(map(text.count, marks)) <= most:
        return False
    marks = re.escape(marks)
    through_one = rf'(?:[^"{marks}]++|"(?:[^"\\]++|\\.)*+")*+[{marks}]'
    return bool(re.match(rf"(?:{through_one}){{{most + 1}}}+", text, re.DOTALL))
