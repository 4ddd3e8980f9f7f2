"""Importing over HTTP. It is Wednesday 9 June 2027."""

import json

STATEMENT = b"Date,Description,Memo,Amount\n2027-06-01,COFFEE,flat white,-4.50\n2027-06-02,PAYROLL,June,900.00\n"
TWO_AMOUNTS = b"Date,Description,First,Second\n2027-06-01,COFFEE,-4.50,-31.20\n2027-06-02,TAXI,-8.25,-57.10\n"


def send(api, path, content, key=None, **options):
    headers = {"Idempotency-Key": key} if key else {}
    return api.post(path, content=content, params={"name": "june.csv", **options}, headers=headers)


def test_a_preview_shows_the_rows_and_columns_and_stores_nothing(api, ann):
    preview = send(api, "/imports/preview", STATEMENT).json()
    assert (preview["counts"]["imported"], len(preview["sample"]["rows"])) == (2, 2)
    assert [preview["outline"][role] for role in ("date", "amount", "note")] == [[1], [4], [2, 3]]
    assert ann.amounts() == []


def test_a_chosen_column_is_used_and_remembered(api, ann):
    send(api, "/imports", STATEMENT, note_column="Memo").raise_for_status()
    assert [each["note"] for each in ann.export()["ledger"]] == ["flat white", "June"]
    again = send(api, "/imports/preview", STATEMENT).json()
    assert (again["outline"]["note"], again["counts"]["duplicates"]) == ([3], 2)


def test_an_unclear_file_asks_and_names_the_option_that_answers(api, ann):
    preview = send(api, "/imports/preview", TWO_AMOUNTS).json()
    assert (preview["ready"], preview["option"], len(preview["outline"]["columns"])) == (False, "amount_column", 4)
    assert send(api, "/imports", TWO_AMOUNTS).json()["error"]["details"]["option"] == "amount_column"
    send(api, "/imports", TWO_AMOUNTS, amount_column=preview["choices"][1]["value"]).raise_for_status()
    assert ann.amounts() == ["31.20", "57.10"]


def test_an_import_is_replayed_by_its_key_and_undone_whole(api, ann):
    first, again = (send(api, "/imports", STATEMENT, key="k").json() for _ in range(2))
    assert first == again
    assert send(api, "/imports", TWO_AMOUNTS, key="k", amount_column="3").json()["error"]["code"] == "call.key_reused"
    ann.do("ledger_insert", amount="7")
    api.post("/undo", json={"change_id": first["change_id"]}).raise_for_status()
    assert ann.amounts() == ["7.00"]


def test_a_deletion_is_not_undone_once_its_row_is_imported_again(api, ann):
    send(api, "/imports", STATEMENT)
    deleted = api.delete("/ledger/entries/1").json()["change_id"]
    send(api, "/imports", STATEMENT)
    assert api.post("/undo", json={"change_id": deleted}).json()["error"]["code"] == "undo.made_again"
    assert sorted(ann.amounts()) == ["4.50", "900.00"]


def test_a_row_that_resembles_an_entry_waits_to_be_settled(api, ann):
    ann.do("ledger_insert", amount="4.50", note="coffee", when="2027-06-01")
    send(api, "/imports", STATEMENT)
    [waiting] = api.get("/ledger/duplicates").json()["items"]
    assert waiting["entry"]["note"] == "coffee"
    api.post("/ledger/duplicates/settle", json={"ids": [waiting["id"]], "keep_both": True}).raise_for_status()
    assert sorted(ann.amounts()) == ["4.50", "4.50", "900.00"]


def test_an_export_moves_to_another_user(server, ann, bob):
    ann.do("ledger_insert", amount="28", note="午饭")
    send(server.client(bob), "/imports", json.dumps(ann.export()).encode(), key="k").raise_for_status()
    assert bob.amounts() == ["28.00"]


def test_a_name_is_only_a_label_and_never_a_file_to_read(api, ann, tmp_path):
    (path := tmp_path / "real.csv").write_bytes(STATEMENT)
    error = send(api, "/imports", b"", name=str(path)).json()["error"]
    assert (error["code"], str(tmp_path) in error["message"], ann.amounts()) == ("import.empty", False, [])
