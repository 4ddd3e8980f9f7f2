"""The pages at the top and under docs/, for the tests that run their examples."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = sorted(str(path.relative_to(ROOT)) for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def prose(page):
    return re.sub(r"^```.*?^```", "", text_of(page), flags=re.DOTALL | re.MULTILINE)


def rows(page):
    """Each row of the page's tables, by its column's heading."""
    for table in re.findall(r"(?:^\|.*\n)+", prose(page), re.MULTILINE):
        headings, _, *lines = map(_cells, table.splitlines())
        yield from (dict(zip(headings, line, strict=True)) for line in lines)


def _cells(line):
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
