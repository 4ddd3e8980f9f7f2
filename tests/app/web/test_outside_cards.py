"""The cards of the tools that reach outside, in a browser."""

import io
import sqlite3
from contextlib import closing

import pytest
from PIL import Image
from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look
from daykeeper.tests.app.web.chatting import TALK
from daykeeper.tests.app.web.test_chat_page import say
from daykeeper.tests.support.outside_services import OpenMeteo, Search, Site
from daykeeper.tests.support.person import SHANGHAI, Person
from daykeeper.tests.support.scripted_model import calls, says

pytestmark = pytest.mark.parametrize("screen", ["phone"])


def test_a_forecast_is_drawn_day_by_day_with_a_link_to_its_source(visit, new_keeper):
    with OpenMeteo() as sky:
        sky.falls("2027-06-10")
        sky.falls("2027-06-12", code=95)
        ann = Person.new(new_keeper(weather_url=sky.url), timezone=SHANGHAI)
        page = visit(ann, "/chat", language="zh", theme="dark")
        reply = say(page, "杭州这周会下雨吗")
        expect(reply.locator(".weather-day")).to_have_count(5)
        expect(reply.get_by_role("link", name="Open-Meteo")).to_have_attribute("href", "https://open-meteo.com/")
        look(page, "weather")


def test_sources_scripts_and_rows_are_shown_as_text_beside_a_models_answer(visit, with_model, model, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        shop.executescript("CREATE TABLE teas (tea, sold); INSERT INTO teas VALUES ('龙井', 120), ('<b>Assam</b>', 85)")
    sources = {"shop": {"url": f"sqlite:///{tmp_path}/shop.db", "users": ["*"]}}
    with Search() as search, Site() as site:
        url = site.serve("/tea", "<title>Brewing green tea</title><p>Steep for two minutes at 80 °C.")
        search.results = [{"title": "<i>Green</i> tea, a guide", "url": url, "content": "Cooler water. " * 20}]
        eve = with_model(local_reader=False, searxng_url=search.url, sql_sources=sources, private_pages=["127.0.0.1"])
        page = visit(eve, "/chat")

        model.script(TALK, calls("web_search", query="green tea"), calls("fetch_url", url=url), says("Two minutes."))
        reply = say(page, "how long do I steep green tea?")
        expect(reply.locator(".sources a")).to_have_text(["<i>Green</i> tea, a guide", "Brewing green tea"])
        look(page, "sources")

    model.script(
        TALK, calls("sql_query", sql="SELECT * FROM teas"), calls("run_python", code="120 / 205"), says("59%.")
    )
    reply = say(page, "what share of sales is Longjing?")
    expect(reply.get_by_role("cell")).to_have_text(["龙井", "120", "<b>Assam</b>", "85"])
    expect(reply.get_by_role("group", name="Output")).to_contain_text("0.585")
    reply.get_by_text("The query").click()
    expect(reply.get_by_text("SELECT * FROM teas").last).to_be_visible()
    look(page, "rows")


def test_what_a_model_saw_in_a_picture_is_drawn_as_markdown(visit, with_model, model):
    page, png = visit(with_model(vision_model="eyes", local_reader=False), "/chat"), io.BytesIO()
    Image.new("RGB", (40, 40), "red").save(png, "PNG")
    page.locator("input[type=file]").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": png.getvalue()}
    )
    model.script(says('{"kind": "none"}'), says("A **red** square:\n\n- small\n- <b>plain</b>"))
    expect(say(page, "what is this?").locator(".card li")).to_have_text(["small", "<b>plain</b>"])
    model.script(TALK, calls("analyze_image", question="Its colour?"), says("It is **red**."), says("Red."))
    expect(say(page, "and its colour?").locator(".card strong")).to_have_text("red")
    look(page, "picture")
