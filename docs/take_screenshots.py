"""Takes the READMEs' pictures of a real server, on sample data: `uv run python docs/take_screenshots.py`."""

import io
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw
from playwright.sync_api import Page, sync_playwright

from daykeeper import Daykeeper
from daykeeper.tests.app.web.browsing import Browsers
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.person import NEW_YORK, SHANGHAI, Clock, Person

SAMPLES = {
    "en": {
        "file": "screenshot.png",
        "profile": {"timezone": NEW_YORK, "currency": "USD", "language": "en"},
        "earlier": [
            "set a monthly budget of 2400",
            "rent 1150 on june 1",
            "salary 4800 on june 1",
            "groceries 86.40 on june 3",
            "dinner 54 on june 5",
            "movie tickets 32 on june 6",
            "train 42 yesterday",
            "coffee 4.50",
            "remind me at 2pm to pick up the parcel",
            "remind me every wednesday at 6:30pm to go swimming",
            "remember that I'm allergic to peanuts",
        ],
        "chat": ["taxi 18, and remind me tomorrow at 3pm to call the dentist", "how much did I spend this month?"],
    },
    "zh": {
        "file": "screenshot.zh.png",
        "profile": {"timezone": SHANGHAI, "currency": "CNY", "language": "zh"},
        "earlier": [
            "每月预算6000",
            "6月1日房租2800",
            "6月1日工资12000",
            "6月3日超市买菜186",
            "6月5日火锅268",
            "6月6日电影票90",
            "昨天高铁154",
            "咖啡18",
            "下午2点提醒我取快递",
            "每周三晚上6点半提醒我游泳",
            "记住我不吃香菜",
        ],
        "chat": ["打车18，另外明天下午3点提醒我看牙医", "这个月花了多少"],
    },
}
MARGIN = 48


def sample_person(keeper: Daykeeper, clock: Clock, sample: dict) -> Person:
    clock.set("2027-06-09T10:00", sample["profile"]["timezone"])
    person = Person.new(keeper, **sample["profile"])
    for text in sample["earlier"]:
        person.say(text)
        assert all(card["status"] == "done" for card in person.state["cards"]), text
    return person


def picture_of(page: Page) -> Image.Image:
    page.wait_for_timeout(3000)
    return Image.open(io.BytesIO(page.screenshot()))


def side_by_side(pictures: list[Image.Image]) -> Image.Image:
    width, height = sum(each.width + MARGIN for each in pictures), max(each.height for each in pictures)
    canvas, left = Image.new("RGB", (width + MARGIN, height + 2 * MARGIN), "#d9d4ca"), MARGIN
    for each in pictures:
        mask = Image.new("L", each.size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *each.size), 24, fill=255)
        canvas.paste(each, (left, MARGIN), mask)
        left += each.width + MARGIN
    return canvas


def take(server: Served, browsers: Browsers, person: Person, language: str) -> Image.Image:
    person.do("conversation_new")
    for text in SAMPLES[language]["chat"]:
        server.client(person).post("/chat/messages", json={"text": text}).raise_for_status()
    options = {"cookies": [server.cookie(person)], "language": language, "device_scale_factor": 1.5}
    chat = browsers.open(f"{server.url}/chat", viewport={"width": 1180, "height": 844}, **options)
    today = browsers.open(f"{server.url}/today", screen="phone", theme="dark", **options)
    return side_by_side([picture_of(chat), picture_of(today)])


def main() -> None:
    clock = Clock()
    with (
        TemporaryDirectory() as home,
        Daykeeper(home=home, database_url=None, clock=clock) as keeper,
        Served(keeper) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as chromium,
    ):
        for language, sample in SAMPLES.items():
            picture = take(server, Browsers(chromium, "desktop"), sample_person(keeper, clock, sample), language)
            picture.save(Path(__file__).parent / "guide" / "pictures" / sample["file"], optimize=True)


if __name__ == "__main__":
    main()
