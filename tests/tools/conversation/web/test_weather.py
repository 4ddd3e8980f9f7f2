import pytest

from daykeeper import Settings
from daykeeper.tests.support.person import NEW_YORK, SHANGHAI, Person
from daykeeper.tests.support.scripted_model import calls, says

TOMORROW = "2027-06-10"
CHECKED_ONCE = ("just now, and won't check it again.", "之后不会再查。")
UMBRELLA = {
    "If it rains tomorrow, remind me at 8 to take an umbrella": "take an umbrella",
    "如果明天下雨，8点提醒我带伞": "带伞",
}


@pytest.fixture
def keeper(new_keeper, sky):
    return new_keeper(weather_url=sky.url)


@pytest.fixture
def local(ann):
    ann.do("memory_save", content="I live in Hangzhou")
    return ann


def test_no_test_can_reach_the_real_service(new_keeper):
    assert Settings().weather_url.startswith("http://127.0.0.1:")
    reply = Person.new(new_keeper()).say("weather in London")
    assert reply == "I can't get the forecast just now: the server can't be reached."


def test_a_forecast_needs_no_model_and_credits_its_source(ann, sky):
    sky.falls(TOMORROW)
    assert ann.say("Will it rain in Hangzhou tomorrow?").splitlines() == [
        "Rain is expected from Thu, Jun 10 at 07:00.",
        "Hangzhou, Zhejiang, China",
        "Thu, Jun 10 · Rain · 18°C to 30°C · precipitation 80% · wind 16 km/h",
        "Weather data by Open-Meteo.com (CC BY 4.0)",
    ]
    assert "No rain is expected" in ann.say("and the day after tomorrow?")
    assert "London, England" in ann.say("what about London?")


def test_beijing_is_the_capital_and_not_the_village_of_that_name(ann, sky):
    assert ann.say("北京天气怎么样").startswith("北京市")
    assert sky.requests[-1]["latitude"] == "39.91"


def test_an_american_gets_fahrenheit_and_a_place_keeps_its_own_day(keeper, sky):
    bob = Person.new(keeper, timezone=NEW_YORK)
    assert "84°F now" in bob.say("what's the weather in Boston")
    assert "wind 10 mph" in bob.say("tomorrow's weather in Hangzhou")
    assert [each["start_date"] for each in sky.requests if "hourly" in each] == ["2027-06-08", TOMORROW]


def test_only_the_hours_that_were_asked_about_and_are_still_to_come_count(local, sky):
    sky.falls("2027-06-09", range(3, 6))
    sky.falls(TOMORROW, range(19, 22))
    assert "No rain" in local.say("do I need an umbrella today?")
    assert "No rain" in local.say("will it rain tomorrow morning?")
    assert "from Thu, Jun 10 at 19:00" in local.say("will it rain tomorrow evening?")


@pytest.mark.parametrize(
    ("asked", "answer", "memory"),
    [
        ("what's the weather tomorrow?", "Hangzhou", "My city is Hangzhou"),
        ("明天天气怎么样", "我在杭州", "我的城市是杭州"),
        ("明天天气怎么样", "我住在杭州", "我的城市是杭州"),
    ],
)
def test_the_place_is_asked_for_once(ann, sky, asked, answer, memory):
    ann.say(asked)
    assert (ann.awaiting, sky.requests) == ("answer", [])
    assert "18°C" in ann.say(answer)
    assert (ann.awaiting, ann.memories()) == (None, [memory])
    assert "18°C" in ann.say(asked, thread="another")


def test_what_is_no_place_is_not_remembered_and_other_requests_pass_the_question_by(ann, sky):
    ann.say("weather?")
    ann.say("lunch 28")
    assert (ann.amounts(), sky.requests) == (["28.00"], [])
    assert "can't find a place called “Atlantis”" in ann.say("Atlantis")
    assert ann.memories() == []


def test_a_street_address_is_not_sent(ann, sky):
    ann.do("memory_save", content="I live at 12 Elm Street")
    ann.say("weather?")
    assert (ann.awaiting, sky.requests) == ("answer", [])


@pytest.mark.parametrize("when", ["on 1 May 2027", "in 3 months"])
def test_a_day_beyond_the_forecast_is_refused(local, when):
    assert "14 days ahead" in local.say(f"what's the weather {when}?")


@pytest.mark.parametrize("rains", [True, False])
@pytest.mark.parametrize("said", UMBRELLA)
def test_a_reminder_can_hang_on_the_rain_without_a_model(local, sky, said, rains):
    sky.falls(TOMORROW if rains else "2027-06-11")
    reply = local.say(said, id="m1")
    assert local.say(said, id="m1") == reply
    assert local.state["routes"] == ["conversation", "schedule"]
    assert local.reminders() == [(UMBRELLA[said], f"{TOMORROW}T08:00")] * rains
    assert ("no reminder" in reply or "没有设提醒" in reply) != rains
    assert reply.endswith(CHECKED_ONCE)


@pytest.mark.parametrize("rains", [True, False])
@pytest.mark.parametrize(("said", "when"), [*zip(UMBRELLA, ["tomorrow at 8", "明天8点"], strict=True)])
def test_and_with_one(with_model, model, sky, said, when, rains):
    sky.falls(TOMORROW if rains else "2027-06-11")
    eve = with_model(local_reader=False, weather_url=sky.url)
    eve.do("memory_save", content="我住在杭州")
    look = {"domain": "conversation", "goal": "show", "text": said}
    remind = {"domain": "schedule", "goal": "change", "text": said, "waits": True}
    model.script(calls("route", tasks=[look, remind]), calls("maps_weather", when=when[:-2].split()[0]))

    def decide(request):
        wet = "80%" in request["messages"][-1]["content"]
        return calls("schedule_insert", text=UMBRELLA[said], when=when) if wet else says("No need.")

    model.respond = decide
    assert "Open-Meteo" in (reply := eve.say(said))
    assert reply.endswith(CHECKED_ONCE)
    assert (eve.awaiting, eve.reminders()) == (None, [(UMBRELLA[said], f"{TOMORROW}T08:00")] * rains)


def test_the_reminder_outlasts_the_question_of_where(ann, sky):
    sky.falls(TOMORROW)
    assert ann.say("明天下雨的话8点提醒我带伞") == "你在哪个城市？我会记住的。"
    ann.say("杭州")
    assert (ann.reminders(), ann.memories()) == ([("带伞", f"{TOMORROW}T08:00")], ["我的城市是杭州"])


def test_with_no_forecast_no_reminder_is_set_and_the_reply_says_so(local, sky):
    sky.down = True
    assert "I couldn't check, so I set no reminder" in local.say("if it doesn't rain tomorrow, remind me at 9am to run")
    assert local.reminders() == []


def test_a_models_wording_of_the_forecast_is_credited_too(with_model, model, sky):
    model.script(calls("route", tasks=[{"domain": "conversation", "goal": "talk"}]))
    model.script(calls("maps_weather", place="Hangzhou"), says("A fine day for it."))
    reply = with_model(local_reader=False, weather_url=sky.url, timezone=SHANGHAI).say("good day for a picnic?")
    assert reply == "A fine day for it.\nWeather data by Open-Meteo.com (CC BY 4.0)"


@pytest.mark.parametrize("before", ["what's the weather?", "will it rain in Hangzhou tomorrow?"])
def test_the_reminder_outlasts_an_earlier_question_of_where(ann, sky, before):
    sky.falls(TOMORROW)
    for text in (before, "if it rains tomorrow, remind me at 8 to take an umbrella", "Hangzhou"):
        ann.say(text)
    assert (ann.reminders(), ann.awaiting) == ([("take an umbrella", f"{TOMORROW}T08:00")], None)


@pytest.mark.parametrize("local_reader", [True, False])
def test_a_models_task_that_waits_outlasts_the_question_of_where(with_model, model, sky, local_reader):
    sky.falls(TOMORROW)
    eve = with_model(local_reader=local_reader, weather_url=sky.url)
    later = {"domain": "schedule", "goal": "change", "text": "if wet, brolly nudge tomorrow 8am", "waits": True}
    model.script(calls("route", tasks=[{"domain": "conversation", "goal": "show", "text": "wet tomorrow?"}, later]))
    model.script(calls("maps_weather", when="tomorrow"))
    eve.say("wet tomorrow? if wet, brolly nudge tomorrow 8am")
    assert (eve.awaiting, len(model.requests)) == ("answer", 2)
    model.script(*[calls("maps_weather", when="tomorrow", place="Hangzhou", to_user=True)] * (not local_reader))
    model.script(calls("schedule_insert", text="brolly", when="tomorrow 8am"))
    eve.say("Hangzhou")
    assert (eve.reminders(), eve.awaiting) == ([("brolly", f"{TOMORROW}T08:00")], None)
