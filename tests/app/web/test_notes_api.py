from urllib.parse import unquote

from daykeeper.tests.support.scripted_model import calls, says


def test_a_note_is_written_edited_compared_restored_and_deleted(api):
    first = api.post("/notes", json={"text": "# Packing\n\nsocks"}).json()["item"]
    assert api.patch("/notes/1", json={"text": "# Packing\n\nboots"}).json()["item"]["version"] == 2
    late = api.patch("/notes/1", json={"text": "lost?"}, headers={"If-Match": str(first["revision"])})
    assert late.status_code == 412
    changes = [(each["kind"], each["text"]) for each in api.get("/notes/1/diff").json()["lines"]]
    assert changes == [("kept", "# Packing"), ("kept", ""), ("removed", "socks"), ("added", "boots")]
    api.post("/notes/1/restore", json={"version": 1})
    deletion = api.delete("/notes/1").json()
    assert api.get("/notes/1").status_code == 404
    api.post("/undo", json={"change_id": deletion["change_id"]})
    note = api.get("/notes/1").json()
    assert (note["title"], note["text"], len(note["versions"])) == ("Packing", "# Packing\n\nsocks", 3)


def test_notes_are_searched_a_page_at_a_time(api):
    for text in ("tea one", "coffee", "tea two", "tea three"):
        api.post("/notes", json={"text": text})
    first = api.get("/notes", params={"q": "tea", "limit": 2}).json()
    rest = api.get("/notes", params={"q": "tea", "cursor": first["next_cursor"]}).json()
    assert [each["id"] for each in first["items"] + rest["items"]] == [4, 3, 1]


def test_a_download_is_named_after_any_title(api):
    api.post("/notes", json={"title": '../给"房东"\r\n的信; x=1', "text": "你好"})
    download = api.get("/notes/1/download")
    assert download.content == "你好\n".encode()
    name = "attachment; filename=\"note-1.md\"; filename*=UTF-8''给 房东 的信; x=1.md"
    assert unquote(download.headers["content-disposition"]) == name


def test_another_users_notes_and_tasks_are_not_found(server, api, ann, bob):
    api.post("/notes", json={"text": "private"})
    ann.do("delegate", brief="private")
    other = server.client(bob)
    answers = [other.get(path) for path in ("/notes/1", "/notes/1/diff", "/notes/1/download", "/tasks/1")]
    answers += [other.post(path) for path in ("/notes/1/finalise", "/notes/1/review", "/tasks/1/cancel")]
    assert {each.status_code for each in answers} == {404}
    assert api.post("/tasks/1/cancel").is_success
    assert [each["status"] for each in api.get("/tasks").json()["items"]] == ["cancelled"]


def test_a_repeated_request_asks_the_model_once(serve, eve, model):
    api = serve(eve.keeper).client(eve)
    model.script(says("Helo"), says("Hello"), calls("report", findings=[]))
    for _ in range(2):
        drafted = api.post("/notes/drafts", json={"brief": "greet"}, headers={"Idempotency-Key": "a"}).json()
        fix = api.post("/notes/1/fix", json={"instructions": "spell it"}, headers={"Idempotency-Key": "b"}).json()
    assert (drafted["receipt"], len(model.requests)) == ("Draft saved #1  Helo · version 1", 2)
    assert [each["text"] for each in fix["lines"]] == ["Helo", "Hello"]
    api.post(f"/proposals/{fix['proposal_id']}/confirm")
    assert api.post("/notes/1/review").json() == {"version": 2, "findings": []}
