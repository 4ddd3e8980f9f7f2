"""The manual's examples that need a server."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import press
from daykeeper.tests.support.manual import blocks
from daykeeper.tests.support.programs import program


@pytest.fixture(autouse=True)
def _variables(server, api, monkeypatch):
    variables = {"URL": server.url, "TOKEN": api.headers["Authorization"].removeprefix("Bearer "), "no_proxy": "*"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def test_the_manuals_example_runs():
    [example] = blocks("docs/reference/api.md", "python")
    assert "assert" in example
    exec(example, {})


@pytest.mark.installs
def test_the_manuals_curl_books_once(ann):
    program("curl")
    [script] = blocks("docs/reference/chat.md", "sh")
    first, second = (json.loads(subprocess.check_output(["sh", "-ec", script])) for _ in range(2))
    assert (first["reply"], ann.amounts()) == (second["reply"], ["12.50"])


@pytest.mark.parametrize("screen", ["desktop"])
def test_the_manuals_component_works_as_a_page(visit, server, ann):
    ann.say("remind me tomorrow at 8am to stretch")
    [source], page = blocks("docs/internals/front-end.md", "js"), visit(ann, "/today", server=server)
    page.route("**/pages/notes/page.js", lambda route: route.fulfill(body=source, content_type="text/javascript"))
    page.goto("/notes")
    press(page, "Done")
    expect(page.get_by_text("stretch")).to_be_hidden()
    assert ann.reminders() == []
