"""Reminders, the agenda and the feed over HTTP. It is 10:00 on Wednesday 9 June 2027, in Shanghai."""

from sqlalchemy import text

from daykeeper.domain.people.access.logins import set_disabled


def add(api, words, when=""):
    return api.post("/reminders", json={"text": words, "when": when}).raise_for_status().json()["item"]


def agenda(api, field="start", end="2027-06-12"):
    return [each[field] for each in api.get("/agenda", params={"end": end}).json()["items"]]


def having(api, status):
    return [each["text"] for each in api.get("/reminders", params={"status": status}).json()["items"]]


def test_a_reminder_fires_is_snoozed_and_is_done(api, ann, keeper, clock):
    assert add(api, "dentist", "2027-06-09T15:00")["start"] == "2027-06-09T15:00:00+08:00"
    add(api, "buy milk")
    clock.set("2027-06-09T15:01")
    keeper.deliver_due(send=False)
    assert (having(api, "overdue"), having(api, "todo"), agenda(api, "state")) == (
        ["dentist"],
        ["buy milk"],
        ["overdue"],
    )
    assert api.post("/reminders/1/snooze", json={"until": "1 hour"}).json()["item"]["next_at"][11:16] == "16:01"
    assert api.post("/reminders/1/done").json()["item"]["status"] == "done"
    assert (agenda(api, "state"), ann.reminders()) == (["done"], [])


def test_one_occurrence_of_a_series_is_skipped_or_moved_alone(api):
    add(api, "pills", "every day at 8pm")
    today, tomorrow, friday = agenda(api)
    api.post("/reminders/1/skip", json={"occurrence": tomorrow}).raise_for_status()
    assert agenda(api) == [today, friday]
    moved = api.patch("/reminders/1", json={"occurrence": friday, "when": "2027-06-11T07:00"}).json()["item"]
    assert (moved["id"], agenda(api)) == (2, [today, "2027-06-11T07:00:00+08:00"])


def test_done_is_offered_only_on_the_occurrence_that_it_would_answer(api, keeper, clock):
    add(api, "pills", "every day at 8pm")
    assert agenda(api, "actions") == [["done", "snooze", "skip"], ["skip"], ["skip"]]
    clock.set("2027-06-09T20:00")
    keeper.deliver_due(send=False)
    assert agenda(api, "actions") == [["done", "snooze"], ["skip"], ["skip"]]
    clock.set("2027-06-10T09:00")
    assert agenda(api, "actions") == [["skip"], ["skip"]]


def test_what_repeats_all_day_is_listed_once_a_day_beside_the_holidays(api):
    add(api, "stand up", "every hour")
    assert agenda(api, "times") == [13, 24, 24]
    assert [each["date"] for each in api.get("/agenda").json()["holidays"]] == ["2027-06-09"]
    assert api.get("/agenda", params={"end": "2030-01-01"}).json()["error"]["code"] == "agenda.bad_span"


def test_a_time_that_has_passed_gets_a_question(api, ann):
    error = api.post("/reminders", json={"text": "late", "when": "2027-06-01T09:00"}).json()["error"]
    assert (error["code"], error["details"]["option"], ann.reminders()) == ("call.question", "when", [])


def test_a_feed_works_until_it_is_replaced_or_revoked_and_its_secret_is_not_kept(server, api, ann, bob, keeper):
    add(api, "dentist", "2027-06-10T15:00")
    bob.do("schedule_insert", text="not hers", when="tomorrow")
    browser, calendar_app = server.browser(ann), server.stranger()
    assert api.post("/calendar/feed").status_code == 403
    first, second = (browser.post("/calendar/feed", headers={"Idempotency-Key": "k"}).json()["url"] for _ in range(2))
    feed = calendar_app.get(second)
    assert feed.headers["content-type"].startswith("text/calendar")
    assert "SUMMARY:dentist" in feed.text and "not hers" not in feed.text
    assert calendar_app.get(first).status_code == 404

    with keeper.database.transaction() as connection:
        tables = ("calendar_feeds", "audit", "outcomes")
        stored = [connection.scalars(text(f"SELECT t::text FROM daykeeper.{name} t")).all() for name in tables]
    assert second.rpartition("/")[2].removesuffix(".ics") not in f"{stored}{ann.export()}"

    browser.delete("/calendar/feed")
    assert (calendar_app.get(second).status_code, api.get("/calendar/feed").json()) == (404, {"since": None})


def test_a_disabled_user_has_no_feed(server, ann, keeper):
    url = server.browser(ann).post("/calendar/feed").json()["url"]
    with keeper.database.transaction() as connection:
        set_disabled(connection, ann.id, True)
    assert server.stranger().get(url).status_code == 404
