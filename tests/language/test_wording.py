from datetime import date, datetime, timedelta
from decimal import Decimal
from string import Formatter
from zoneinfo import ZoneInfo

import pytest

from daykeeper.language.claims import claims_change
from daykeeper.language.keywords import language_of
from daykeeper.language.lexicon import LANGUAGES
from daykeeper.language.wording import Localizer, replies

NOW = datetime(2027, 6, 9, 10, tzinfo=ZoneInfo("UTC"))


def blanks(wordings, prefix=""):
    """Each key, with the names that its wording fills in."""
    for key, value in wordings.items():
        if isinstance(value, dict) and set(value) - {"one", "other"}:
            yield from blanks(value, f"{prefix}{key}.")
        else:
            text = value["other"] if isinstance(value, dict) else value
            yield prefix + key, {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_words_every_reply(language):
    worded = {section: value for section, value in replies(language).items() if section != "titles"}
    assert dict(blanks(worded)) == dict(blanks(replies("en")))


@pytest.mark.parametrize(
    ("language", "region", "expected"),
    [
        ("en", "US", ["$1,234.50", "Thu, Jun 10 at 08:05", "Jan 2, 2028", "90 minutes"]),
        ("en", "GB", ["US$1,234.50", "Thu, 10 Jun at 08:05", "2 Jan 2028", "90 minutes"]),
        ("zh", "CN", ["US$1,234.50", "6月10日 周四 08:05", "2028年1月2日", "90分钟"]),
        ("zh", "US", ["US$1,234.50", "6月10日 周四 08:05", "2028年1月2日", "90分钟"]),
        ("zh", "TW", ["US$1,234.50", "6月10日 周四 08:05", "2028年1月2日", "90分钟"]),
    ],
)
def test_formats_are_local(language, region, expected):
    voice = Localizer(language, NOW, region)
    assert [
        voice.money(Decimal("1234.5"), "USD"),
        voice.moment(NOW.replace(day=10, hour=8, minute=5)),
        voice.day(date(2028, 1, 2)),
        voice.duration(timedelta(minutes=90)),
    ] == expected


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("买了个iPhone case", "zh"),
        ("what does 饺子 mean in this", "en"),
        ("thanks", "en"),
        ("ktv 88", None),
        ("👍", None),
    ],
)
def test_a_messages_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    "text",
    [
        "Sure, I've just added that expense.",
        "Your reminder for 3pm has been set",
        "OK! I'll remind you at noon.",
        "Recorded #4  tea $3.00",
        "Done.",
        "That's been added to your ledger",
        "已记账 #4  茶 ¥3.00",
        "好的，我已经帮你把会议改到三点了",
        "提醒已设置",
        "记住了！",
        "明早我会准时提醒你",
    ],
)
def test_a_claim_of_a_change_is_spotted(text):
    assert claims_change(text)


@pytest.mark.parametrize(
    "text",
    [
        "Shall I set a reminder?",
        "The Beatles recorded it in 1967.",
        "Once the onions are done, add the rice.",
        "You spent $40 on taxis.",
        "要我帮你设个提醒吗？",
        "这首歌已经很老了",
        "多读几遍就能记住这些单词",
    ],
)
def test_ordinary_talk_is_no_claim(text):
    assert not claims_change(text)
