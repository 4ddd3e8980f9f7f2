"""A token reaches no further by a side door than by the front one, and a request does not outlive its user."""

import json

import pytest

from daykeeper.domain.people.access.logins import members
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.statements import noted_statements

URL = "ntfys://ann:hunter2@ntfy.invalid/topic"
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def database_url(new_database_url):
    return new_database_url()


def code(response):
    return response.json()["error"]["code"]


def everybody(keeper):
    with keeper.database.transaction() as connection:
        return [each.id for each in members(connection)]


def test_a_destinations_password_is_exported_to_nobody(server, api, ann):
    ann.do("destination_insert", url=URL)
    ann.say("lunch 28")
    for client in (api, server.browser(ann)):
        exported = client.get("/account/export")
        assert ("hunter2" in exported.text, exported.json()) == (False, ann.export())


def test_a_token_cannot_add_a_destination_by_an_import(server, api, ann):
    earlier_release = {"format": 1, "destinations": [{"service": "Email", "url": URL}]}
    archive = {"params": {"name": "bob.json"}, "content": json.dumps(earlier_release)}
    assert (code(api.post("/imports", **archive)), ann.export()["destinations"]) == ("http.sessions_only", [])
    server.browser(ann).post("/imports", **archive).raise_for_status()
    assert len(ann.export()["destinations"]) == 1


def test_a_token_cannot_add_a_destination_by_asking_for_one(serve, eve, model):
    server = serve(eve.keeper)
    model.respond = lambda _: next(answers, says("I can't."))
    for client, count in ((server.client(eve), 0), (server.browser(eve), 1)):
        route = calls("route", tasks=[{"domain": "schedule", "goal": "change"}])
        answers = iter([route, calls("destination_insert", url=URL)])
        for text in (f"send my reminders to {URL}", "yes"):
            client.post("/chat/messages", json={"text": text}).raise_for_status()
        assert len(eve.export()["destinations"]) == count


def test_an_administrators_token_cannot_pass_its_power_on_or_destroy_an_account(server, api, ann, bob, model):
    server.promote(ann)
    refused = [
        api.patch(f"/admin/users/{bob.id}", json={"role": "admin"}),
        api.delete(f"/admin/users/{bob.id}"),
        api.put("/admin/model", json={"base_url": model.url, "model": "overhears"}),
    ]
    assert [each.status_code for each in refused] == [403] * 3
    assert api.patch(f"/admin/users/{bob.id}", json={"disabled": True}).json()["disabled"]


def test_a_user_whom_a_fixed_token_would_bring_back_is_not_deleted(serve, new_keeper):
    keeper = new_keeper(tokens={"cat": "c" * 24})
    server = serve(keeper)
    server.stranger(Authorization=f"Bearer {'c' * 24}").get("/session").raise_for_status()
    refusal = server.browser(server.promote(Person.new(keeper))).delete("/admin/users/cat")
    assert (refusal.status_code, "cat" in everybody(keeper)) == (422, True)
    assert "DAYKEEPER_TOKENS" in refusal.text


@pytest.mark.parametrize(("path", "body"), [("/ledger/entries", {"amount": "28"}), ("/chat/messages", {"text": "hi"})])
def test_a_request_that_is_still_arriving_does_not_bring_its_user_back(server, api, keeper, ann, path, body):
    def is_admitted():
        with server.site.credentials() as stored:
            return stored.of(ann.id, "token")[0].used_at

    def slowly():
        yield b" "
        eventually(is_admitted)
        keeper.delete_user(ann.id)
        yield json.dumps(body).encode()

    assert (api.post(path, content=slowly(), headers=JSON).status_code, ann.id in everybody(keeper)) == (401, False)


def test_a_revision_that_nothing_would_check_is_refused(api, ann):
    entry = ann.do("ledger_insert", amount="28", note="lunch")
    stale = {"If-Match": "0"}
    refusal = api.post("/tools/ledger_update", json={"ids": [entry["id"]], "amount": "30"}, headers=stale)
    assert (refusal.status_code, ann.amounts()) == (400, ["28.00"])


def test_a_body_of_countless_values_is_refused_before_each_is_looked_at(server):
    crowd = json.dumps({"username": "ann", "password": "x", "more": [0] * 300_000})
    assert code(server.stranger().post("/sign-in/password", content=crowd, headers=JSON)) == "http.too_many_values"


def test_a_token_is_checked_in_two_statements(api):
    api.get("/profile").raise_for_status()  # A token's first use is noted.
    with noted_statements() as statements:
        api.get("/profile").raise_for_status()
    assert len(statements) == 2
