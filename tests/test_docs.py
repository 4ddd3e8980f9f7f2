import re
import runpy
from pathlib import Path

import pytest

from daykeeper import Settings

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]


@pytest.mark.parametrize("page", ["background-work.md", "python.md", "tools.md", "mcp.md", "skills.md"])
def test_a_pages_examples_run(page, new_database_url, monkeypatch):
    monkeypatch.setenv("DAYKEEPER_DATABASE_URL", new_database_url())
    monkeypatch.setenv("DAYKEEPER_LANGUAGE", "en")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    assert any("assert" in example for example in examples)
    for example in examples:
        exec(example, {})


def test_the_list_of_tools_is_current():
    writer = runpy.run_path(str(ROOT / "docs" / "write_tool_list.py"))
    assert writer["PAGE"].read_text("utf-8") == writer["page"](), "Run: uv run python docs/write_tool_list.py"


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text("utf-8")
    assert [name for name in Settings.model_fields if f"_{name.upper()}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
