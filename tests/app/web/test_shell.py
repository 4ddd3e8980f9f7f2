"""The frame around the pages."""

from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look


def test_an_unknown_address_shows_the_way_back(visit, ann):
    page = visit(ann, "/")
    page.evaluate("history.pushState(null, '', '/nowhere'); dispatchEvent(new Event('popstate'))")
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()
    look(page, "missing")
