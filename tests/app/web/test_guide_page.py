import pytest
from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.support.person import Person

pytestmark = pytest.mark.browser


def test_the_guide_is_read_in_the_app_a_chapter_at_a_time(visit, keeper, screen):
    page = visit(Person.new(keeper), "/today")
    if screen == "phone":
        press(page, "More")
    page.get_by_role("link", name="Guide").click()
    expect(page.get_by_role("link", name="Backing up")).to_be_visible()
    look(page, "guide")

    page.get_by_role("link", name="3. Money").click()
    expect(page.get_by_role("cell", name="who owes me money?")).to_be_visible()
    assert page.get_by_role("img", name="entries and budgets").evaluate("image => image.decode().then(() => true)")
    look(page, "guide-money")
    page.get_by_role("link", name="4. Moving in").click()
    expect(page.get_by_role("heading", name="Moving in from another app")).to_be_in_viewport()

    chinese = visit(Person.new(keeper), "/guide/1", language="zh")
    expect(chinese.get_by_role("heading", name="头十分钟")).to_be_visible()
    look(chinese, "guide-zh")
