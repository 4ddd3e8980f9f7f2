"""The manual names only what exists, and leaves nothing out."""

import re
import runpy

import pytest
from typer.main import get_command

from daykeeper import Settings
from daykeeper.app.cli.arguments import app
from daykeeper.tests.support.manual import PAGES, ROOT, blocks, prose, rows, text_of


def links(page):
    return re.findall(r"\]\((?!https?:)([^)]+)", prose(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def commands(page):
    """The words after each `daykeeper` in code."""
    code = [*re.findall(r"`([^`]+)`", prose(page)), *"".join(blocks(page, "(?:sh|console)")).splitlines()]
    return [
        found.split() for each in code for found in re.findall(r"(?<![\w/.-])(?<!SCHEMA )daykeeper ([^#&|<>]+)", each)
    ]


def is_command(words):
    command = get_command(app)
    for word in (word.strip("[]") for word in words):
        if word.startswith("--"):
            if word != "--help" and not any(word in option.opts for option in command.params):
                return False
        elif word.islower() and hasattr(command, "commands") and not (command := command.commands.get(word)):
            return False
    return True


def test_the_generated_pages_are_current():
    pages = runpy.run_path(str(ROOT / "docs" / "write_reference.py"))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert stale == [], "Run: uv run python docs/write_reference.py"


def test_every_setting_and_command_is_documented():
    settings, listed = text_of("docs/reference/settings.md"), text_of("docs/reference/commands.md")
    assert [name for name in Settings.model_fields if f"_{name.upper()}`" not in settings] == []
    assert [name for name in get_command(app).commands if f"## daykeeper {name}\n" not in listed] == []


@pytest.mark.parametrize("page", ["docs/internals/one-message.md", "docs/internals/extending.md"])
def test_the_files_that_a_walk_through_the_code_names_exist(page):
    paths = re.findall(r"`(\w+/[\w/.*-]*)`", text_of(page))
    assert paths
    assert [path for path in paths if not list(ROOT.glob(path))] == []


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_links_lead_somewhere(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_commands_and_settings_exist(page):
    assert [words for words in commands(page) if not is_command(words)] == []
    assert set(re.findall(r"DAYKEEPER_([A-Z_]+)", text_of(page))) <= {name.upper() for name in Settings.model_fields}


def test_the_readme_lists_every_page():
    assert {page for page in PAGES if page.startswith("docs/")} <= set(links("README.md"))


def test_both_readmes_have_the_same_links_figures_and_items():
    def facts(page):
        pages = [link for link in links(page) if link.startswith(("docs/reference", "docs/internals"))]
        figures = [set(re.findall(r"\d+(?:[.,]\d+)*", " ".join(row.values()))) for row in rows(page)]
        return pages, figures, re.findall(r"^(?:#+|-) ", prose(page), re.MULTILINE)

    assert facts("README.md") == facts("README.zh.md")
