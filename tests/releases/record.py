"""Records this release's data for later ones to open: `uv run python -m daykeeper.tests.releases.record NAME`.

It writes NAME.zip, a backup, and NAME.json, each user's export. Neither is ever edited afterwards.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from daykeeper import Daykeeper
from daykeeper.app.jobs.backups import save
from daykeeper.domain.people.access.credentials import Credentials
from daykeeper.tests.support.person import NEW_YORK, SHANGHAI, Clock, Person

HERE = Path(__file__).parent

STORIES = {
    ("ann", SHANGHAI, "CNY"): [
        "午饭 28",
        "打车35，另外明早8点提醒我交房租",
        "餐饮预算每月2000",
        "借给小王500",
        "每月1号自动记房租3000",
        "每年农历八月十五早上9点提醒我回家",
        "1分钟后提醒我喝水",
        "记住我不吃香菜",
        "我住在北京",
        "我搬到杭州了",
        "删除所有记录",
    ],
    ("bob", NEW_YORK, "USD"): [
        "coffee 4.50 #work",
        "salary 5200",
        "hotel €120 yesterday",
        "remind me every weekday at 7:30am to stretch",
        "remember that my locker code is \\N\tand 🔑 4711",
        "remind me to call the bank",
    ],
}
"""Ann's last message awaits a yes, and Bob's an answer."""


def live(keeper, clock):
    """Returns Ann's API token."""
    for (name, zone, currency), messages in STORIES.items():
        person = Person(keeper, name)
        person.do("update_user_profile", timezone=zone, currency=currency)
        person.do("note_save", title="Packing", text="Tent\n\n帐篷")
        for number, text in enumerate(messages):
            person.say(text, id=f"m{number}")
            assert not person.state["needs_model"], text
        assert person.state["awaiting"], person.state["messages"][-1].text
    clock.advance(minutes=2)
    assert keeper.deliver_due() == 1
    with keeper.unit("ann") as unit:
        return Credentials(unit.connection, unit.moment).make_token("ann", "script")[1]


def record(name):
    clock, settings = Clock(), {"database_url": None, "model": None, "api_key": None, "base_url": None}
    with TemporaryDirectory() as home, Daykeeper(home=home, clock=clock, language="en", **settings) as keeper:
        token = live(keeper, clock)
        exports = {user: keeper.export(user) for user, _, _ in STORIES}
        save(keeper.database, HERE / f"{name}.zip", clock())
    recorded = {"now": clock().isoformat(), "token": token, "exports": exports}
    (HERE / f"{name}.json").write_text(json.dumps(recorded, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(sys.argv[1])
