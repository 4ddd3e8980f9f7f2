"""The door that every write over HTTP goes through."""

from concurrent.futures import ThreadPoolExecutor

from daykeeper.tools.runtime.call import Context
from daykeeper.tools.runtime.declaration import Toolset

LUNCH = {"amount": "28", "note": "午饭"}


def code(response):
    return response.status_code, response.json()["error"]["code"]


def test_requests_with_one_key_book_once_even_side_by_side(server, ann):
    def post(client):
        return client.post("/ledger/entries", json=LUNCH, headers={"Idempotency-Key": "k"})

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(post, [server.client(ann) for _ in range(4)]))
    assert {(each.status_code, each.text) for each in answers} == {(201, answers[0].text)}
    assert ann.amounts() == ["28.00"]


def test_a_key_is_refused_with_another_request_but_not_for_another_user(server, api, ann, bob):
    key = {"Idempotency-Key": "k"}
    api.post("/ledger/entries", json=LUNCH, headers=key)
    assert code(api.post("/ledger/entries", json={"amount": "29"}, headers=key)) == (422, "call.key_reused")
    assert code(api.delete("/ledger/entries/1", headers=key)) == (422, "call.key_reused")
    assert server.client(bob).post("/ledger/entries", json={"amount": "5"}, headers=key).status_code == 201
    assert (ann.amounts(), bob.amounts()) == (["28.00"], ["5.00"])


def test_a_repeated_deletion_gets_its_first_answer(api):
    api.post("/ledger/entries", json=LUNCH)
    first, again = (api.delete("/ledger/entries/1", headers={"Idempotency-Key": "k"}) for _ in range(2))
    assert (again.status_code, again.json()) == (200, first.json())
    assert code(api.delete("/ledger/entries/1")) == (404, "entry.no_such_id")


def test_of_two_edits_of_one_revision_one_is_refused(server, api, ann):
    seen = {"If-Match": f'"{api.post("/ledger/entries", json=LUNCH).json()["item"]["revision"]}"'}

    def edit(amount):
        return server.client(ann).patch("/ledger/entries/1", json={"amount": amount}, headers=seen).status_code

    with ThreadPoolExecutor(2) as pool:
        statuses = dict(zip(("30.00", "31.00"), pool.map(edit, ("30", "31")), strict=True))
    assert sorted(statuses.values()) == [200, 412]
    assert statuses[ann.amounts()[0]] == 200
    assert code(api.delete("/ledger/entries/1", headers=seen)) == (412, "call.stale")


def test_undo_takes_the_change_that_it_names(server, api, ann, bob):
    first = api.post("/ledger/entries", json=LUNCH).json()["change_id"]
    second = api.post("/ledger/entries", json={"amount": "5"}).json()["change_id"]
    api.patch("/ledger/entries/2", json={"amount": "6"})
    assert code(server.client(bob).post("/undo", json={"change_id": first})) == (409, "undo.gone")
    assert "午饭" in api.post("/undo", json={"change_id": first}).json()["receipt"]
    assert code(api.post("/undo", json={"change_id": second})) == (409, "undo.changed_since")
    assert ann.amounts() == ["6.00"]


def test_a_change_to_several_rows_waits_for_its_owner_to_confirm(server, api, ann, bob):
    def propose():
        error = api.post("/tools/ledger_delete", json={"match": "午饭", "scope": "all"}).json()["error"]
        assert (error["code"], error["message"].count("午饭")) == ("proposal.needed", 2)
        return f"/proposals/{error['details']['proposal_id']}"

    for _ in range(2):
        api.post("/ledger/entries", json=LUNCH)
    rejected, stale = propose(), propose()
    assert api.post(f"{rejected}/reject").status_code == 200
    assert code(api.post(f"{rejected}/confirm")) == (409, "proposal.gone")
    api.patch("/ledger/entries/1", json={"amount": "30"})
    assert code(api.post(f"{stale}/confirm")) == (409, "proposal.stale")

    proposal = propose()
    assert code(server.client(bob).post(f"{proposal}/confirm")) == (409, "proposal.gone")
    applied = api.post(f"{proposal}/confirm").json()
    assert ann.amounts() == []
    api.post("/undo", json={"change_id": applied["change_id"]})
    assert ann.amounts() == ["30.00", "28.00"]


def test_a_tool_that_is_unsure_asks_with_its_choices(api):
    for _ in range(2):
        api.post("/tools/ledger_insert", json=LUNCH)
    details = api.post("/tools/ledger_delete", json={"match": "午饭"}).json()["error"]["details"]
    assert (details["option"], [each["value"] for each in details["choices"]]) == ("ids", [[1], [2]])


def test_no_tool_that_could_reach_the_hosts_files_is_offered_even_to_an_administrator(server, keeper, ann, tmp_path):
    api = server.client(server.promote(ann))
    ann.do("ledger_insert", amount="5")
    direct = {name for name, each in keeper.registry.assemble(Context()).items() if each.toolset == Toolset.DIRECT}
    closed = direct | {"ledger_export", "destination_insert", "mcp_call_tool", "sql_query"}
    listed = {each["name"] for each in api.get("/tools").json()["items"]}
    assert "knowledge_add" in closed and "ledger_insert" in listed and not listed & closed
    for name in closed:
        assert code(api.post(f"/tools/{name}", json={"name": "x", "paths": [str(tmp_path)]})) == (404, "call.unknown")


def test_a_route_stops_working_when_its_tool_is_switched_off(serve, new_keeper, new_database_url):
    keeper = new_keeper(database_url=new_database_url())
    keeper.switch("ledger_insert", percent=0)
    assert code(serve(keeper).client("ann").post("/ledger/entries", json=LUNCH)) == (403, "call.off")
