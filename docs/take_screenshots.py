"""Takes the guide's pictures of a real server, on the demo's data: `uv run python docs/take_screenshots.py`."""

import io
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw
from playwright.sync_api import Page, sync_playwright

from daykeeper import Daykeeper
from daykeeper.app.cli.demo import fill, isolating_settings
from daykeeper.tests.app.web.browsing import Browsers
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.person import NEW_YORK, SHANGHAI, Clock

FOLDER = Path(__file__).parent / "guide" / "pictures"
ZONES = {"en": NEW_YORK, "zh": SHANGHAI}
PICTURES = {"chat": ("/chat", "/today"), "ledger": ("/ledger", "/ledger/budgets")}
"""What each picture shows on a desktop, and beside it on a phone."""
MARGIN = 32


def picture_of(page: Page) -> Image.Image:
    page.wait_for_timeout(2000)
    return Image.open(io.BytesIO(page.screenshot()))


def side_by_side(pictures: list[Image.Image]) -> Image.Image:
    width, height = sum(each.width + MARGIN for each in pictures), max(each.height for each in pictures)
    canvas, left = Image.new("RGB", (width + MARGIN, height + 2 * MARGIN), "#d9d4ca"), MARGIN
    for each in pictures:
        mask = Image.new("L", each.size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *each.size), 16, fill=255)
        canvas.paste(each, (left, MARGIN), mask)
        left += each.width + MARGIN
    return canvas


def take(keeper: Daykeeper, browsers: Browsers, language: str) -> None:
    fill(keeper.settings, language, language, keeper.clock())
    with Served(keeper) as server:
        options = {"cookies": [server.cookie(language)], "language": language, "timezone_id": ZONES[language]}
        for name, (wide, narrow) in PICTURES.items():
            desktop = browsers.open(server.url + wide, viewport={"width": 1180, "height": 844}, **options)
            phone = browsers.open(server.url + narrow, screen="phone", theme="dark", **options)
            picture = side_by_side([picture_of(desktop), picture_of(phone)])
            picture.quantize(method=Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.{language}.png", optimize=True)
            desktop.close()
            phone.close()


def main() -> None:
    clock = Clock()
    with (
        TemporaryDirectory() as home,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as chromium,
    ):
        for language, zone in ZONES.items():
            clock.set("2027-06-23T10:00", zone)
            with Daykeeper(home=home, language=language, timezone=zone, clock=clock, **isolating_settings()) as keeper:
                take(keeper, Browsers(chromium, "desktop"), language)


if __name__ == "__main__":
    main()
