"""The API behind Settings."""

import pytest

from daykeeper.tests.support.loopback import Loopback


def test_the_profile_is_edited_emptied_and_undone(api, ann):
    first = api.get("/profile").json()
    change = {
        "name": "Ann",
        "assistant_emoji": "🐈",
        "language": "zh",
        "timezone": "Asia/Tokyo",
        "default_hour": "07:30",
    }
    changed = api.patch("/profile", json=change, headers={"If-Match": str(first["revision"])}).json()
    assert changed["item"].items() >= (change | {"default_hour": "07:30:00"}).items()
    ann.say("remind me tomorrow to stretch")
    assert ann.reminders() == [("stretch", "2027-06-10T07:30")]
    assert api.patch("/profile", json={"name": "Old"}, headers={"If-Match": str(first["revision"])}).status_code == 412

    emptied = api.patch("/profile", json={"name": "", "assistant_emoji": "", "language": ""}).json()
    assert [emptied["item"][each] for each in ("name", "assistant_emoji", "language")] == [None, "", None]
    api.post("/undo", json={"change_id": emptied["change_id"]}).raise_for_status()
    assert api.get("/profile").json()["name"] == "Ann"


def test_a_new_zone_says_whether_reminders_are_left_behind(api, ann):
    assert not api.patch("/profile", json={"timezone": "Asia/Tokyo"}).json()["reminders_left_behind"]
    ann.say("remind me tomorrow at 8am to stretch")
    assert not api.patch("/profile", json={"name": "Ann"}).json()["reminders_left_behind"]
    assert api.patch("/profile", json={"timezone": "Asia/Shanghai"}).json()["reminders_left_behind"]
    assert ann.reminders() == [("stretch", "2027-06-10T07:00")]


@pytest.mark.parametrize(
    ("device", "suggested"), [("Europe/London", ["Europe/London", "GBP"]), ("Mars/Olympus", ["Asia/Shanghai", "CNY"])]
)
def test_a_devices_zone_suggests_its_currency(api, device, suggested):
    assert list(api.get("/profile/suggestion", params={"timezone": device}).json().values()) == suggested


@pytest.mark.parametrize("change", [{"timezone": "Mars/Olympus"}, {"currency": " "}, {"assistant_name": " "}, {}])
def test_a_profile_that_makes_no_sense_is_refused(api, change):
    before = api.get("/profile").json()
    assert api.patch("/profile", json=change).status_code == 422
    assert api.get("/profile").json() == before


def test_briefings_and_learning_are_switched(api):
    def on():
        return {each["kind"]: each["when"] for each in api.get("/briefings").json() if each["on"]}

    api.put("/briefings/weekly", json={"on": True}).raise_for_status()
    api.put("/briefings/morning", json={"on": True, "when": "7:30"}).raise_for_status()
    api.put("/briefings/weekly", json={"on": False}).raise_for_status()
    assert list(on()) == ["morning"]
    assert "07:30" in on()["morning"]
    api.put("/learning", json={"on": False}).raise_for_status()
    assert api.get("/learning").json() == {"on": False}


@pytest.mark.parametrize(
    ("start", "end"), [("09:00:00", "17:30:00"), ("00:00:00", "12:00:00"), ("23:15:00", "00:30:00")]
)
def test_quiet_hours_are_the_very_hours_given(api, start, end):
    hours = {"on": True, "start": start, "end": end}
    api.put("/quiet-hours", json=hours).raise_for_status()
    assert api.get("/quiet-hours").json() == hours
    api.put("/quiet-hours", json={"on": False}).raise_for_status()
    assert not api.get("/quiet-hours").json()["on"]


class Hook(Loopback):
    def answer(self, request):
        return 200 if request.path == "/s3cret" else 403, {}


def test_a_destination_shows_what_became_of_its_test_but_never_its_url(
    serve, new_keeper, new_database_url, monkeypatch
):
    monkeypatch.setenv("no_proxy", "*")
    server = serve(keeper := new_keeper(database_url=new_database_url()))
    browser = server.browser("owner")
    with Hook() as hook:
        urls = [hook.url.replace("http", "json") + path for path in ("/s3cret", "/wrong")]
        assert server.browser("ann").post("/destinations", json={"url": urls[0]}).status_code == 422
        for url in urls:
            added = browser.post("/destinations", json={"url": url}).json()["item"]
            browser.post(f"/destinations/{added['id']}/test").raise_for_status()
        keeper.deliver_due()
    listed = browser.get("/destinations")
    assert [each["last"]["error"] for each in listed.json()["items"]] == [None, "HTTP 403"]
    assert "s3cret" not in listed.text
    browser.delete("/destinations/1").raise_for_status()
    assert len(browser.get("/destinations").json()["items"]) == 1
