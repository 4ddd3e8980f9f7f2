"""Memories and knowledge bases over HTTP."""

LEASE = b"# Lease\n\nThe deposit is 2400 dollars.\n"


def contents(api, **query):
    return [each["content"] for each in api.get("/memories", params=query).json()["items"]]


def upload(api, content, name="lease.md"):
    return api.post("/knowledge/sources", content=content, params={"base": "家/Home", "name": name})


def passages(api):
    return [
        each["text"]
        for each in api.get("/knowledge/passages", params={"base": "家/Home", "q": "deposit"}).json()["items"]
    ]


def test_a_memory_shows_its_source_and_what_it_replaced(api, ann):
    ann.say("remember that I live in Paris")
    ann.say("remember that I moved to Leeds")
    story = api.get("/memories/2").json()
    assert story["source"] == "remember that I moved to Leeds"
    assert [each["content"] for each in story["earlier"]] == contents(api, status="past") == ["I live in Paris"]
    assert api.get("/memories/1").json()["successor"]["id"] == 2


def test_search_takes_a_question_or_half_a_word(api):
    for content in ("I live in Leeds", "I'm allergic to peanuts"):
        api.post("/memories", json={"content": content})
    assert contents(api, q="where do I live?") == ["I live in Leeds"]
    assert contents(api, q="pean") == contents(api, type="constraint") == ["I'm allergic to peanuts"]


def test_an_edit_leaves_no_history_and_forgetting_can_be_undone(api, ann):
    api.post("/memories", json={"content": "my bike lock is blue"})
    api.patch("/memories/1", json={"content": "my bike lock is green"})
    forgotten = api.delete("/memories/1").json()
    assert contents(api) == contents(api, status="past") == []
    api.post("/undo", json={"change_id": forgotten["change_id"]})
    assert ann.memories() == ["my bike lock is green"]


def test_a_document_replaces_one_of_its_name_and_undo_brings_that_back(api):
    assert upload(api, LEASE).json()["item"]["passages"] == 1
    replaced = upload(api, LEASE.replace(b"2400", b"3000")).json()
    assert ["3000" in each for each in passages(api)] == [True]
    api.post("/undo", json={"change_id": replaced["change_id"]}).raise_for_status()
    assert ["2400" in each for each in passages(api)] == [True]
    api.delete("/knowledge/sources/1")
    assert api.get("/knowledge/bases").json() == {"items": []}


def test_a_document_that_cannot_be_read_is_named(api):
    error = upload(api, b"not a PDF", "scan.pdf").json()["error"]
    assert (error["code"], "scan.pdf" in error["message"]) == ("knowledge.unreadable", True)


def test_a_document_named_like_a_file_of_the_host_never_reads_it(api, ann, keeper, tmp_path):
    (path := tmp_path / "private.md").write_text("The deposit is in the safe.")
    item = upload(api, LEASE, str(path)).json()["item"]
    assert (item["name"], item["watched"], keeper.refresh_documents(ann.id)) == ("private.md", False, 0)
    assert ["2400" in each for each in passages(api)] == [True]


def test_searches_go_on_page_after_page(api, ann):
    for number in range(7):
        ann.do("memory_save", content=f"teapot {'abcdefg'[number] * 3}")
    upload(api, "".join(f"# Part {n}\n\nA deposit of {n} dollars.\n\n" for n in range(60)).encode())
    for path, query, total in (
        ("/memories", {"q": "teapot", "limit": 3}, 7),
        ("/knowledge/passages", {"base": "家/Home", "q": "deposit", "limit": 25}, 60),
    ):
        pages = [api.get(path, params=query).json()]
        while cursor := pages[-1]["next_cursor"]:
            pages.append(api.get(path, params=query | {"cursor": cursor}).json())
        found = [str(each) for page in pages for each in page["items"]]
        assert (len(pages), len(found), len(set(found))) == (3, total, total)
