"""A real browser. A test fails on a console error, a request to another host or a serious axe finding."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from daykeeper.tests.support.programs import program

PATIENCE = 30_000
SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
LOCALES = {"en": "en-US", "zh": "zh-CN"}


class Browsers:
    """Opens pages, each as a device of its own, and keeps what went wrong on them."""

    def __init__(self, chromium, screen):
        self.chromium, self.screen = chromium, screen
        self.contexts, self.problems, self.allowed = [], [], []

    def open(self, url, *, cookies=(), language="en", theme="light", screen=None, **options):
        usual = {"locale": LOCALES[language], "color_scheme": theme, "reduced_motion": "reduce"}
        usual |= {"service_workers": "block", "timezone_id": "UTC", **SCREENS[screen or self.screen]}
        context = self.chromium.new_context(base_url=url, **usual | options)
        context.set_default_timeout(PATIENCE)
        context.add_cookies(list(cookies))
        context.on("console", self._hear)
        context.on("weberror", lambda failure: self.problems.append(failure.error.stack or failure.error.message))
        context.on("request", lambda request: self._check_host(request.url, url))
        self.contexts.append(context)
        page = context.new_page()
        page.goto(url)
        return page

    def allow(self, *parts):
        """Chromium logs every failed request as an error. Name those that the test causes, such as "status of 409"."""
        self.allowed += parts

    def close(self):
        try:
            for page in (page for context in self.contexts for page in context.pages):
                self.problems += findings(page)
            problems = [each for each in self.problems if not any(part in each for part in self.allowed)]
        finally:
            for context in self.contexts:
                context.close()
        assert not problems, "\n".join(problems)

    def _hear(self, message):
        if message.type == "error":
            self.problems.append(f"{message.text} {message.location['url']}")

    def _check_host(self, requested, own):
        if not requested.startswith((_top(own), "blob:", "data:")):
            self.problems.append(f"A request to {requested}")


def _top(url):
    return "{0.scheme}://{0.netloc}/".format(urlsplit(url))


def findings(page):
    """What axe holds to be serious or worse on the page as it is now."""
    violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    return [f"{each['id']}: {node['html']} {node['failureSummary']}" for each in serious for node in each["nodes"]]


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def look(page, name=""):
    """Check the page in the middle of a test, as its end does. With SCREENSHOTS set to a folder, save a picture."""
    if name and (folder := os.environ.get("SCREENSHOTS")):
        page.screenshot(path=Path(folder) / f"{name}-{page.viewport_size['width']}.png")
    assert findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.fixture(scope="module")
def chromium():
    """One for each module, since Playwright keeps an event loop running that other tests must not find."""
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        microphone = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium-browser"), args=microphone)
        yield browser
        browser.close()


@pytest.fixture(params=SCREENS)
def screen(request):
    """A test runs at both sizes, unless it parametrizes `screen` itself."""
    return request.param


@pytest.fixture
def browsers(chromium, screen, serve):
    """It asks for `serve` so that pages are checked and closed before their servers stop."""
    opened = Browsers(chromium, screen)
    yield opened
    opened.close()


@pytest.fixture
def visit(request, serve, browsers):
    """Opens a page as a person, or with None as a stranger. A server is started for the person's keeper if need be."""
    servers = {}

    def open_page(person, path="/", *, server=None, **options):
        if not server:
            keeper = getattr(person, "keeper", None) or request.getfixturevalue("keeper")
            server = servers[keeper] = servers.get(keeper) or serve(keeper)
        return browsers.open(server.url + path, cookies=[server.cookie(person)] if person else [], **options)

    return open_page
