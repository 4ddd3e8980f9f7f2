"""The first run's offer to connect a model, in a real browser."""

import pytest
from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.support.strict_providers import ANSWER, KEY, Kimi


@pytest.fixture
def keeper(new_keeper, new_database_url):
    return new_keeper(database_url=new_database_url())


def test_an_administrator_chooses_a_provider_pastes_a_key_and_sees_it_tested(visit, server, keeper, ann):
    page = visit(server.promote(ann), "/", server=server)
    expect(page.get_by_role("button", name="Connect a model")).to_be_visible()
    look(page, "model-offer")
    press(page, "Connect a model")
    page.get_by_label("API key").fill("meant for another provider")
    look(page, "model-connect")
    page.get_by_label("Provider").select_option("kimi")
    expect(page.get_by_label("API key")).to_have_value("")
    with Kimi() as kimi:
        page.get_by_label("Address").fill(f"{kimi.url}/v1")
        page.get_by_label("API key").fill("sk-wrong")
        press(page, "Test and save")
        expect(page.get_by_text("refused the key")).to_be_visible()
        look(page, "model-refused")
        assert keeper.model is None
        page.get_by_label("API key").fill(KEY)
        press(page, "Test and save")
        expect(page.get_by_text("kimi-k2.6 is connected")).to_be_visible()
        look(page, "model-connected")
        press(page, "Done")
        expect(page.get_by_role("button", name="Connect a model")).to_be_hidden()
        assert ANSWER in ann.say("tell me a story about multiplying big numbers")


@pytest.mark.parametrize("screen", ["phone"])
def test_the_offer_can_be_declined_and_a_member_gets_none(visit, server, ann, bob):
    page = visit(server.promote(ann), "/", server=server)
    press(page, "Not now")
    page.reload()
    for each in (page, visit(bob, "/", server=server)):
        expect(each.get_by_role("heading", name="Today", exact=True).first).to_be_visible()
        expect(each.get_by_role("button", name="Connect a model")).to_be_hidden()
