"""The admin console's API. Each test has a database of its own, since what an administrator sets holds for all."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from daykeeper.tests.support.scripted_model import ScriptedModel, calls, fails, says

JOKE = "tell me a joke"


@pytest.fixture
def keeper(new_keeper, new_database_url):
    return new_keeper(database_url=new_database_url(), model_retries=0)


@pytest.fixture
def console(server, ann):
    client = server.browser(server.promote(ann))
    client.base_url = f"{server.url}/api/v1/admin"
    return client


@pytest.fixture
def joker(console, model):
    route = calls("route", tasks=[{"domain": "conversation", "goal": "talk"}])
    model.respond = lambda request: route if '"route"' in json.dumps(request["tools"]) else says("Knock knock.")
    console.put("/model", json={"base_url": model.url, "model": "scripted"}).raise_for_status()
    return model


def code(response):
    return response.json()["error"]["code"]


def items(console, path, **query):
    return console.get(path, params=query).raise_for_status().json()["items"]


def test_someone_is_invited_promoted_disabled_given_a_way_back_and_deleted(console, server):
    invitation = console.post("/invitations", json={"note": "for Cat"}).json()
    assert [each["note"] for each in items(console, "/invitations")] == ["for Cat"]
    cat = server.stranger()
    joining = {"secret": invitation["url"].partition("#")[2], "username": "cat", "password": "a long password"}
    cat.post("/invitation/accept", json=joining).raise_for_status()
    assert (items(console, "/invitations"), cat.get("/admin/users").status_code) == ([], 403)

    console.patch("/users/cat", json={"role": "admin"})
    assert cat.get("/admin/users").status_code == 200
    console.patch("/users/cat", json={"disabled": True})
    assert code(cat.get("/session")) == "user.disabled"
    console.patch("/users/cat", json={"disabled": False})
    link = console.post("/password-resets", json={"user_id": "cat"}).json()["url"]
    assert cat.get("/session").status_code == 401
    assert cat.post("/sign-in/link", json={"secret": link.partition("#")[2]}).json()["id"] == "cat"

    assert console.delete("/users/cat").status_code == 204
    assert "cat" not in [each["id"] for each in items(console, "/users")]
    assert console.delete("/users/cat").status_code == 404
    acts = [each["tool"] for each in items(console, "/tool-calls")]
    assert acts[:2] == ["admin.delete_user", "admin.reset_password"]


def test_a_token_cannot_make_a_way_in(server, ann, console):
    assert code(server.client(ann).post("/admin/invitations", json={})) == "http.sessions_only"


def test_the_last_administrator_stays_even_if_two_remove_each_other_at_once(console, server, ann, bob):
    assert code(console.patch(f"/users/{ann.id}", json={"role": "member"})) == "admin.last"
    assert code(console.delete(f"/users/{ann.id}")) == "admin.yourself"
    assert code(server.browser(ann).post("/account/delete", json={"username": ann.id})) == "admin.last"
    pairs = [(server.client(ann), bob), (server.client(server.promote(bob)), ann)]
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda pair: pair[0].patch(f"/admin/users/{pair[1].id}", json={"role": "member"}), pairs)
    assert [each.status_code for each in answers].count(200) == 1


def test_quotas_are_set_for_all_or_for_one(console, joker, bob):
    console.put("/quota", json={"daily_tokens": 0})
    assert "no tokens" in bob.say(JOKE)
    console.patch(f"/users/{bob.id}", json={"quota": "unlimited"})
    assert bob.say(JOKE) == "Knock knock."
    standing = console.patch(f"/users/{bob.id}", json={"quota": 10}).json()
    assert standing["tokens_today"] == bob.state["usage"]["input_tokens"] + bob.state["usage"]["output_tokens"]
    assert "today's 10 tokens" in bob.say(JOKE)
    assert console.patch(f"/users/{bob.id}", json={"quota": "default"}).json()["daily_tokens"] == 0


def test_the_key_is_never_shown_and_follows_no_new_address(console, model):
    keys = []

    def adding_up(exchange):
        keys.append(exchange.headers["Authorization"].removeprefix("Bearer "))
        calls("calculator", expression="1847*362")(exchange)

    form = {"base_url": model.url, "model": "scripted"}
    with ScriptedModel() as elsewhere:
        model.respond = elsewhere.respond = lambda _: adding_up
        answers = [
            console.put("/model", json=form | {"api_key": " sk-secret\n"}),
            console.put("/model", json=form | {"model": "renamed"}),
            console.post("/model/test", json=form),
            console.post("/model/test", json=form | {"base_url": elsewhere.url}),
            console.put("/model", json=form | {"base_url": elsewhere.url}),
            console.post("/model/test", json=form | {"base_url": elsewhere.url}),
            console.get("/model"),
        ]
    assert keys == ["sk-secret"] * 2 + ["none"] * 4
    assert [answers[1].json()["has_key"], answers[-1].json()["has_key"]] == [True, False]
    logged = [*items(console, "/tool-calls"), *items(console, "/model-calls")]
    answers += [console.get("/trace", params={"user": each["user_id"], "id": each["trace_id"]}) for each in logged]
    assert not [each for each in answers if "sk-secret" in each.text or each.is_error]
    assert console.delete("/model").json()["source"] == "none"


def test_the_test_button_says_what_is_wrong_with_each_model_and_saves_nothing(console, model):
    model.script(says("668614"), fails(404, "no such model"), says("Green."))
    form = {"base_url": model.url, "model": "talker", "router_model": "missing", "vision_model": "eyes"}
    talker, missing, eyes = console.post("/model/test", json=form).json()
    assert "called no tool" in talker["message"] and "no such model" in missing["message"] and eyes["ok"]
    assert console.get("/model").json()["source"] == "none"


@pytest.mark.parametrize(
    ("form", "fault"),
    [
        ({"base_url": "localhost:11434"}, "bad_address"),
        ({"base_url": "https://me:secret@models.example/v1", "model": "m"}, "secret_address"),
        ({"provider": "nobody"}, "bad_provider"),
        ({"provider": "ollama"}, "no_model_name"),
        ({"provider": "openai", "api_key": "密钥"}, "bad_key"),
    ],
)
def test_settings_that_cannot_work_are_refused(console, form, fault):
    assert code(console.put("/model", json=form)) == f"admin.{fault}"


def test_a_tool_is_turned_off_retired_and_turned_on(console, bob):
    console.put("/tools/calculator", json={"percent": 0})
    assert bob.call("calculator", expression="1+1").code == "call.off"
    console.put("/tools/calculator", json={"successor": "now_time"})
    assert bob.call("calculator", expression="1+1").code == "call.retired"
    assert code(console.put("/tools/now_time", json={"successor": "calculator"})) == "admin.bad_successor"
    assert [each["name"] for each in items(console, "/tools", limit=200) if each["successor"]] == ["calculator"]
    console.put("/tools/calculator", json={})
    assert bob.call("calculator", expression="1+1").ok


def test_a_turns_trace_shows_what_the_model_saw_until_its_conversation_is_deleted(console, joker, ann):
    ann.say("lunch 28")
    ann.say(JOKE)
    joke, lunch = items(console, "/turns", user=ann.id)
    assert (lunch["text"], lunch["routes"], lunch["model_calls"]) == ("lunch 28", ["ledger"], 0)

    def trace(turn):
        return console.get("/trace", params={"user": ann.id, "id": turn["trace_id"]})

    assert trace(joke).json()["model_calls"][-1]["request"]["messages"] == joker.requests[-1]["messages"]
    assert "28" in trace(lunch).json()["tool_calls"][0]["arguments"]
    ann.do("conversation_delete", conversation="lunch")
    assert "lunch" not in trace(lunch).text + trace(joke).text + console.get("/turns").text


def test_another_users_words_are_in_no_log_and_no_trace(console, joker, server, bob):
    bob.say("lunch at Zorba 28")
    bob.say(f"{JOKE} about Zorba")
    bob.do("memory_save", content="Zorba is my cat")
    bob.call("ledger_delete", match="Zorba's bill")
    logged = [each for log in ("/turns", "/tool-calls", "/model-calls") for each in items(console, log, user=bob.id)]
    traces = [{"user": bob.id, "id": each["trace_id"]} for each in logged]
    seen = str(logged) + "".join(console.get("/trace", params=each).raise_for_status().text for each in traces)
    assert ("Zorba" in seen, "Knock" in seen, "memory_save" in seen) == (False, False, True)

    act = items(console, "/tool-calls", tool="admin.change_model")[0]
    other = server.browser(server.promote(bob))
    assert "scripted" in other.get("/admin/trace", params={"user": act["user_id"], "id": act["trace_id"]}).text


def test_a_turn_that_its_user_shares_shows_its_words_but_not_its_prompts(console, joker, server, bob, ann):
    bob.say("lunch at Zorba 28")
    bob.say(f"{JOKE} about Miso")
    turn = items(console, "/turns", user=bob.id)[0]
    path, trace = f"/chat/turns/{turn['id']}/shared", {"user": bob.id, "id": turn["trace_id"]}
    assert server.client(ann).put(path, json={"shared": True}).status_code == 404
    for shared in (True, False):
        server.client(bob).put(path, json={"shared": shared}).raise_for_status()
        seen = str(items(console, "/turns", user=bob.id)) + console.get("/trace", params=trace).text
        assert ("Miso" in seen, "Zorba" in seen) == (shared, False)


def test_changing_one_model_setting_leaves_the_others(console, joker):
    console.patch("/model", json={"vision_model": "eyes"})
    saved = console.patch("/model", json={"router_model": "small"}).json()
    assert [saved[name] for name in ("model", "vision_model", "router_model")] == ["scripted", "eyes", "small"]


def test_a_reset_link_sets_a_new_password_once(console, server, bob):
    secret = console.post("/password-resets", json={"user_id": bob.id}).json()["url"].partition("/sign-in/reset#")[2]

    def reset(secret, password="a new long password"):
        return server.stranger().post("/sign-in/reset", json={"secret": secret, "password": password})

    assert code(reset(secret, "short")) == "password.length"
    assert reset(secret).json()["has_password"]
    assert code(reset(secret)) == code(reset(server.link(bob).partition("#")[2])) == "link.gone"


def test_logs_are_paged_and_filtered_and_usage_adds_them_up(console, joker, bob, clock):
    bob.say("lunch 28")
    clock.advance(days=1)
    for message in ("taxi 35", "tea 3", JOKE):
        bob.say(message)
    joker.script(fails(500))
    bob.say(JOKE)
    first = console.get("/turns", params={"limit": 4}).json()
    assert [each["made_at"][:10] for each in items(console, "/turns", cursor=first["next_cursor"])] == ["2027-06-09"]
    assert len(items(console, "/turns", failed=True)) == len(items(console, "/model-calls", failed=True)) == 1

    usage = console.get("/usage", params={"days": 3}).json()
    assert [(day["name"], day["turns"], day["local_turns"]) for day in usage["days"]] == [
        ("2027-06-08", 0, 0),
        ("2027-06-09", 1, 1),
        ("2027-06-10", 4, 2),
    ]
    assert usage["total"]["input_tokens"] == sum(each["input_tokens"] for each in items(console, "/model-calls")) > 0
    assert usage["users"][0]["name"] == bob.id and usage["local_latency"]["median_ms"] > 0
