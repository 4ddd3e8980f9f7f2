import pytest
from sqlalchemy import text

from daykeeper.tests.app.web.lives import every_row, full_life, rows_about

OLD, NEW = "tea lantern river", "pear window cloud"


def test_changing_the_password_needs_the_old_one_and_signs_other_browsers_out(server, ann):
    here = server.browser(ann)
    here.put("/account/password", json={"new": OLD}).raise_for_status()
    there, program, link = server.browser(ann), server.client(ann), server.link(ann)
    assert here.put("/account/password", json={"new": NEW}).json()["error"]["code"] == "password.wrong"
    assert there.get("/session").is_success

    here.put("/account/password", json={"current": OLD, "new": NEW}).raise_for_status()
    assert [each.get("/session").status_code for each in (here, there, program)] == [200, 401, 200]
    assert server.stranger().post("/sign-in/link", json={"secret": link.partition("#")[2]}).status_code == 401
    assert server.stranger().post("/sign-in/password", json={"username": ann.id, "password": NEW}).is_success


def test_a_phone_signs_in_by_a_code_and_is_signed_out_from_the_list(server, ann):
    desktop = server.browser(ann)
    link = desktop.post("/account/phone-link").json()
    assert link["is_local"]
    phone = server.stranger(**{"User-Agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0) Version/18.0 Safari/604.1"})
    phone.post("/sign-in/link", json={"secret": link["url"].partition("#")[2]}).raise_for_status()

    mine, other = desktop.get("/account/sessions").json()["items"]
    assert (mine["is_current"], other["is_current"], other["name"]) == (True, False, "Safari · iPhone")
    desktop.delete(f"/account/sessions/{other['id']}").raise_for_status()
    assert phone.get("/session").status_code == 401


def test_a_token_works_until_it_expires_or_is_revoked(server, ann, clock):
    browser = server.browser(ann)
    made = [browser.post("/account/tokens", json={"name": "a script", "days": days}).json() for days in (1, None)]
    brief, lasting = (server.stranger(Authorization=f"Bearer {each['token']}") for each in made)
    assert brief.get("/session").json()["id"] == ann.id
    clock.advance(days=1)
    assert [each.get("/session").status_code for each in (brief, lasting)] == [401, 200]

    [listed] = browser.get("/account/tokens").json()["items"]
    assert listed["used_at"]
    assert "token" not in listed
    browser.delete(f"/account/tokens/{listed['id']}").raise_for_status()
    assert lasting.get("/session").status_code == 401


def test_a_token_cannot_make_another_way_in_or_destroy_the_account(api, ann):
    refused = [
        api.post("/account/tokens", json={"name": "spare"}),
        api.post("/account/phone-link"),
        api.put("/account/password", json={"new": NEW}),
        api.post("/account/delete", json={"username": ann.id}),
    ]
    assert {each.json()["error"]["code"] for each in refused} == {"http.sessions_only"}


def test_one_kind_of_secret_does_not_pass_for_another(server, ann):
    link, session = server.link(ann).partition("#")[2], server.cookie(ann)["value"]
    assert server.stranger(Authorization=f"Bearer {session}").get("/session").status_code == 401
    assert server.stranger(Cookie=f"daykeeper_session={link}").get("/session").status_code == 401
    assert server.stranger().post("/sign-in/link", json={"secret": session}).status_code == 401


def test_no_secret_is_stored_or_exported(server, keeper, ann):
    browser = server.browser(ann)
    browser.put("/account/password", json={"new": OLD})
    token = browser.post("/account/tokens", json={"name": "a script"}).json()["token"]
    secrets = [OLD, token, server.cookie(ann)["value"], server.link(ann).partition("#")[2]]
    stored, exported = str(every_row(keeper)), browser.get("/account/export")
    assert [each for each in secrets if each in stored or each.encode().hex() in stored] == []
    assert "$argon2id$" in stored
    assert "$argon2id$" not in exported.text
    assert exported.json() == ann.export()
    assert exported.headers["content-disposition"] == 'attachment; filename="daykeeper-2027-06-09.json"'


def test_a_long_list_comes_in_pages(server, ann):
    browser, seen, cursor = server.browser(ann), [], ""
    for number in range(5):
        browser.post("/account/tokens", json={"name": str(number)})
    while cursor is not None:
        page = browser.get("/account/tokens", params={"limit": 2, "cursor": cursor}).json()
        seen, cursor = [*seen, [each["name"] for each in page["items"]]], page["next_cursor"]
    assert list(map(len, seen)) == [2, 2, 1]
    assert sorted(name for page in seen for name in page) == list("01234")
    for wrong in ("LTE", "页", "e30"):
        assert browser.get("/account/tokens", params={"cursor": wrong}).json()["error"]["code"] == "http.bad_cursor"


class TestDeleting:
    @pytest.fixture
    def database_url(self, new_database_url):
        return new_database_url()

    def test_nothing_of_a_deleted_user_is_left_in_any_table(self, server, keeper, bob):
        ann, password = full_life(server), "my quokka password"
        bob.say("lunch 12")
        browser, his = server.browser(ann), bob.export()
        tables = {"checkpoints", "checkpoint_blobs", "jobs", "entries", "turns", "pending_messages", "wordings"}
        assert tables <= rows_about(keeper, ann).keys()
        for scanned in ({"username": bob.id, "password": password}, {"username": ann.id, "password": "no"}):
            assert browser.post("/account/delete", json=scanned).is_client_error

        browser.post("/account/delete", json={"username": ann.id, "password": password}).raise_for_status()
        assert browser.get("/session").status_code == 401
        keeper.deliver_due()
        keeper.run_jobs()
        assert rows_about(keeper, ann) == {}
        assert bob.export() == his

    def test_every_table_that_names_a_user_loses_their_rows_with_them(self, keeper):
        """This covers the tables that the user above has nothing in."""
        naming = """
            SELECT table_name FROM information_schema.columns
            WHERE table_schema = 'daykeeper' AND column_name = 'user_id'
        """
        cascading = """
            WITH RECURSIVE reached(id) AS (
                SELECT 'daykeeper.users'::regclass::oid
                UNION SELECT conrelid FROM pg_constraint JOIN reached ON confrelid = id WHERE confdeltype = 'c'
            ) SELECT relname FROM pg_class JOIN reached ON oid = id
        """
        with keeper.database.transaction() as connection:
            assert set(connection.scalars(text(naming))) - set(connection.scalars(text(cascading))) == {"jobs"}
