"""A reminder reaches a browser's push service, and is answered from its pop-up or its notification."""

import json
from ipaddress import ip_network

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from daykeeper.adapters.web_push import Browser, ServerKey
from daykeeper.tests.support.person import SHANGHAI, Person
from daykeeper.tests.support.push_service import P256, PushService, decoded, decrypt


@pytest.fixture
def service():
    with PushService() as running:
        yield running


@pytest.fixture
def keeper(new_keeper, new_database_url):
    return new_keeper(private_destinations=["127.0.0.1/32"], database_url=new_database_url())


@pytest.fixture
def browser(server, ann):
    return server.browser(ann)


@pytest.fixture
def phone(browser, service):
    phone = service.subscribe(browser.get("/push").json()["public_key"])
    assert browser.put("/push", json=phone.subscription).status_code == 200
    return phone


@pytest.fixture
def ring(ann, clock):
    def ring(message="remind me in 5 minutes to stretch", **after):
        if message:
            ann.say(message)
        clock.advance(**after or {"minutes": 5})
        ann.keeper.deliver_due()

    return ring


def log(person):
    return [(each["status"], each["error"]) for each in person.do("delivery_list")]


def test_the_stand_in_decrypts_the_example_of_rfc_8291():
    private = ec.derive_private_key(int.from_bytes(decoded("q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94")), P256)
    body = (
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_"
        "yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN"
    )
    assert decrypt(decoded(body), private, decoded("BTBZMqHH6r4Tts7J_aSIgg")).endswith(b"to be a watermelon")


def test_a_reminder_is_pushed_once_and_snoozed_then_finished_from_its_notification(ann, browser, phone, ring):
    browser.put("/push", json=phone.subscription)
    ring("5分钟后提醒我交房租")
    [message] = phone.messages
    assert "交房租" in message["body"] and [each["title"] for each in message["actions"]] == ["完成", "10 分钟后再提醒"]
    assert browser.post(f"/alerts/{message['alert']}/snooze", json={}).json()["change_id"]
    assert browser.get("/alerts").json()["items"] == []

    ring(None, minutes=10)
    first, second = phone.messages
    assert first["tag"] == second["tag"]
    assert browser.post(f"/alerts/{first['alert']}/done").json()["change_id"] is None
    assert browser.post(f"/alerts/{second['alert']}/done").json()["change_id"]
    assert ann.do("schedule_overdue") == [] and log(ann) == [("sent", None)] * 2


def test_an_alert_goes_when_answered_anywhere_or_dismissed_and_an_undo_brings_it_back(ann, api, server, bob, ring):
    def waiting():
        return [each["text"] for each in api.get("/alerts").json()["items"]]

    ring("remind me every day at 10:05 to stretch")
    assert waiting() == ["stretch"]
    assert server.client(bob).post("/alerts/1/done").status_code == 404
    ann.say("done")
    assert waiting() == []
    ann.say("undo")
    assert waiting() == ["stretch"]
    api.delete("/alerts/1")
    assert waiting() == [] and ann.keeper.inbox(ann.id) == []
    ring(None, days=1)
    assert waiting() == ["stretch"]


def test_a_failure_is_retried_and_an_expired_subscription_is_dropped(ann, browser, phone, ring):
    phone.status = 503
    ring()
    assert log(ann) == [("waiting", "HTTP 503")]
    phone.status = 201
    ring(None, minutes=1)
    assert len(phone.messages) == 1

    phone.status = 410
    ring("remind me in 5 minutes to call mum")
    assert log(ann)[0] == ("failed", "expired") and ann.do("destination_list") == []
    assert browser.get("/push").json()["endpoint"] is None
    assert all(ann.call("undo").ok for _ in range(3))


def test_a_browser_that_is_signed_out_gets_nothing_more(ann, browser, phone, ring, service):
    browser.delete("/session")
    ring()
    assert (service.requests, log(ann), ann.do("destination_list")) == (0, [("failed", "signed_out")], [])


def test_a_long_reminder_is_cut_to_fit_and_no_key_is_exported_or_logged(ann, phone, ring):
    ann.do("update_user_profile", assistant_name="管家" * 10)
    ann.do("schedule_insert", text="🎻" * 500, when="in 5 minutes")
    ring(None)
    assert "🎻" * 400 in phone.messages[0]["body"]
    kept = json.dumps([ann.export(), [each.arguments for each in ann.keeper.audit(ann.id)]])
    assert phone.subscription["keys"]["auth"] not in kept and phone.endpoint[-16:] not in kept


def test_a_private_address_is_refused_even_to_an_administrator(serve, new_keeper, new_database_url, service):
    server = serve(new_keeper(database_url=new_database_url()))
    admin = server.promote(Person.new(server.keeper, timezone=SHANGHAI))
    browser = server.browser(admin)
    subscription = service.subscribe(browser.get("/push").json()["public_key"]).subscription

    def refusal(**changes):
        return browser.put("/push", json=subscription | changes).json().get("error", {}).get("code")

    assert refusal() == "push.private"
    by_name = subscription["endpoint"].replace("http://127.0.0.1", "https://localhost")
    assert refusal(endpoint=by_name.replace("https", "http")) == "push.bad_url"
    assert refusal(endpoint=by_name, keys={"p256dh": "AAAA", "auth": "AAAA"}) == "push.bad_url"
    assert refusal(endpoint=by_name) is None
    browser.post("/push/test")
    server.keeper.deliver_due()
    assert (log(admin), service.requests) == ([("failed", "private")], 0)


def test_a_disabled_users_browser_gets_nothing_and_keeps_its_subscription(ann, phone, ring):
    with ann.disabled():
        ring()
    ring("remind me in 5 minutes to drink")
    assert (len(phone.messages), log(ann)) == (1, [("sent", None), ("failed", "disabled")])


@pytest.mark.parametrize(
    ("site", "is_contact"),
    [("https://day.example.com", True), ("https://localhost:8443", False), ("https://nas.local", False)],
)
def test_only_a_public_site_is_given_as_the_contact_and_a_refusal_has_its_reason(service, site, is_contact):
    key, claims = ServerKey.new(), {}
    phone = service.subscribe(key.public)

    def refuse(request):
        claims.update(json.loads(decoded(request.headers["Authorization"].split(".")[1])))
        return 403, {"reason": "BadJwtToken"}

    service.answer = refuse
    browser = Browser(phone.endpoint, **phone.subscription["keys"], private_networks=[ip_network("127.0.0.1/32")])
    assert browser.push(b"{}", key, site) == "HTTP 403 BadJwtToken"
    assert claims["sub"] == site if is_contact else claims["sub"].startswith("mailto:")
