from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from daykeeper.domain.people.access.invitations import Invitations
from daykeeper.domain.people.access.logins import set_disabled, set_role

PASSWORD = "tea lantern 茶 river"


@pytest.fixture
def database_url(new_database_url):
    """Wrong passwords are counted by address, and every test comes from the same one."""
    return new_database_url()


def code(response):
    return response.status_code, response.json()["error"]["code"]


def with_password(server, person):
    browser = server.browser(person)
    browser.put("/account/password", json={"new": PASSWORD}).raise_for_status()
    return browser


def sign_in(server, name, password=PASSWORD, address="192.0.2.1"):
    """As if through a proxy on this machine, which says whom it is for."""
    browser = server.stranger(**{"X-Forwarded-For": address})
    return browser.post("/sign-in/password", json={"username": name, "password": password})


def invite(keeper, role="member", by="owner"):
    with keeper.unit(by) as unit:
        return Invitations(unit.connection, unit.moment).make(by, role)[1]


def join(browser, secret, name, password=PASSWORD, **more):
    return browser.post("/invitation/accept", json={"secret": secret, "username": name, "password": password} | more)


def test_a_link_signs_in_once_and_within_an_hour(server, ann, clock):
    first, second = ({"secret": server.link(ann).partition("#")[2]} for _ in range(2))
    browser, other = server.stranger(), server.stranger()
    assert browser.get("/session").status_code == 401
    assert browser.post("/sign-in/link", json=first).json()["id"] == ann.id
    assert browser.get("/session").json()["currency"] == "CNY"
    assert code(other.post("/sign-in/link", json=first)) == (401, "link.gone")
    clock.advance(minutes=61)
    assert code(other.post("/sign-in/link", json=second)) == (401, "link.gone")
    assert other.get("/session").status_code == 401


def test_a_password_signs_in_however_a_phone_types_the_name(server, ann):
    with_password(server, ann)
    signed_in = sign_in(server, f"{ann.id.upper()} ")
    assert signed_in.json()["id"] == ann.id
    assert {"HttpOnly", "SameSite=lax"} <= set(signed_in.headers["set-cookie"].split("; "))
    assert "Secure" not in signed_in.headers["set-cookie"]


def test_a_wrong_password_a_missing_one_and_an_unknown_name_look_alike(server, ann, bob):
    with_password(server, ann)
    answers = [sign_in(server, name, password) for name, password in ((ann.id, "no"), (bob.id, ""), ("nobody", "no"))]
    assert {(each.status_code, each.text, each.headers.get("set-cookie")) for each in answers} == {
        (401, answers[0].text, None)
    }


def test_guesses_are_limited_across_servers_without_shutting_the_user_out(server, serve, new_keeper, ann, clock):
    with_password(server, ann)
    servers = [server, serve(new_keeper())]
    with ThreadPoolExecutor(8) as pool:
        guesses = list(pool.map(lambda n: sign_in(servers[n % 2], ann.id, f"guess {n}").status_code, range(60)))
    assert (guesses.count(401), guesses.count(429)) == (5, 55)

    refused = sign_in(server, ann.id)
    assert (*code(refused), refused.headers["retry-after"]) == (429, "password.too_many", "900")
    assert sign_in(server, ann.id, address="192.0.2.2").is_success
    clock.advance(minutes=15)
    assert sign_in(server, ann.id).is_success


def test_only_a_trusted_proxy_may_say_whom_a_request_is_from(serve, new_keeper):
    server = serve(new_keeper(trusted_proxies=[]))
    assert [sign_in(server, "ann", address=f"192.0.2.{n}").status_code for n in range(6)] == [401] * 5 + [429]


def test_a_session_ends_on_signing_out_or_after_ninety_idle_days(server, ann, clock):
    left, idle, busy = (server.browser(ann) for _ in range(3))
    assert left.delete("/session").status_code == 204
    assert left.get("/session").status_code == 401
    for _ in range(2):
        clock.advance(days=50)
        assert busy.get("/session").is_success
    assert idle.get("/session").status_code == 401


def test_a_disabled_user_gets_in_by_no_way_until_enabled(server, keeper, ann):
    browser, program, link = with_password(server, ann), server.client(ann), server.link(ann)
    with keeper.database.transaction() as connection:
        set_disabled(connection, ann.id, True)
    by_link = server.stranger().post("/sign-in/link", json={"secret": link.partition("#")[2]})
    tries = [browser.get("/session"), program.get("/session"), sign_in(server, ann.id), by_link]
    assert set(map(code, tries)) == {(401, "user.disabled")}
    with keeper.database.transaction() as connection:
        set_disabled(connection, ann.id, False)
    assert browser.get("/session").is_success


def test_an_invitation_makes_one_account_in_the_browsers_language_and_zone(server, keeper):
    secret, browser = invite(keeper), server.stranger(**{"Accept-Language": "zh-CN,zh;q=0.9"})
    assert browser.post("/invitation/check", json={"secret": secret}).json()["invited_by"] == "owner"
    assert code(join(browser, secret, "小 李")) == (422, "username.unfit")
    assert code(join(browser, secret, "小李", "short")) == (422, "password.length")
    assert code(join(browser, secret, "小李", "1111111111")) == (422, "password.plain")

    joined = join(browser, secret, "小李", timezone="Asia/Shanghai").json()
    assert [joined[each] for each in ("id", "role", "language", "currency")] == ["小李", "member", "zh", "CNY"]
    assert browser.get("/session").is_success
    assert sign_in(server, "小李").is_success
    assert code(join(server.stranger(), secret, "other")) == (422, "invitation.gone")


def test_an_invitation_gives_nobody_an_account_that_is_anothers(serve, new_keeper):
    server = serve(keeper := new_keeper(tokens={"Script": uuid4().hex}))
    keeper.call("Ann", "memory_save", content="My locker is 12")
    secret = invite(keeper)
    for name in ("ann", "ＯＷＮＥＲ", "script"):
        assert code(join(server.stranger(), secret, name)) == (422, "username.taken")

    with ThreadPoolExecutor() as pool:
        at_once = pool.map(lambda each: join(server.stranger(), each, "kim"), [secret, invite(keeper, "admin")])
        assert sorted(each.status_code for each in at_once) == [200, 422]


def test_an_invitation_lapses_after_a_week_or_with_its_makers_role(server, keeper, ann, clock):
    hers, owners = invite(keeper, by=server.promote(ann).id), invite(keeper)
    with keeper.database.transaction() as connection:
        set_role(connection, ann.id, "member")
    assert code(join(server.stranger(), hers, "kim")) == (422, "invitation.gone")
    clock.advance(days=7)
    assert code(join(server.stranger(), owners, "kim")) == (422, "invitation.gone")
