import json
import random

import pytest
from sqlalchemy import text

from daykeeper.adapters.documents import read_document
from daykeeper.domain.memory.knowledge.passages import ROOM, cut
from daykeeper.tests.support.documents import docx, pdf
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import to
from daykeeper.tools import Context, Toolset

BOILER = "# Flat\n\nWelcome.\n\n## Boiler\n\nHold the reset button for five seconds.\n\n```\n# not a heading\n```\n"


@pytest.fixture
def folder(tmp_path):
    (root := tmp_path / "papers" / "old").mkdir(parents=True)
    (root.parent / "flat.md").write_text(BOILER)
    (root.parent / "lease.pdf").write_bytes(pdf("Rent is due monthly.", "Pets need written consent."))
    (root.parent / "报销.docx").write_bytes(docx("差旅", "高铁只报二等座。", table=["住宿标准", "每晚400元"]))
    (root / "wifi.txt").write_bytes("路由器在电视柜后面\r\n".encode("gb18030"))
    (root / "scan.pdf").write_bytes(pdf(""))
    (root / ".hidden.md").write_text("zebra")
    return root.parent


def search(person, query, base="home"):
    context = Context(user_id=person.id, knowledge_bases=[base])
    return [(each["file"], each["place"]) for each in person.keeper.call(context, f"search_{base}", query=query).data]


def ask(person, text, *bases):
    person.state = person.keeper.graph.invoke(**person.message(text, knowledge_bases=list(bases)))
    return person.state["messages"][-1].content


def test_a_folder_is_added_with_progress_and_each_format_is_cited_by_place(ann, folder):
    steps = []
    added = ann.keeper.add_documents(ann.id, "home", folder, progress=lambda *step: steps.append(step[:2]))
    assert steps == [(n, 5) for n in range(1, 6)]
    assert "4 files" in added.text
    assert "Skipped old/scan.pdf: it holds no text" in added.text
    assert search(ann, "how do I reset the boiler?") == [("flat.md", "Flat › Boiler · line 5")]
    assert search(ann, "is a pet allowed") == [("lease.pdf", "page 2")]
    assert search(ann, "住宿标准是多少") == [("报销.docx", "差旅 · paragraph 1")]
    assert search(ann, "路由器在哪") == [("old/wifi.txt", "line 1")]
    assert search(ann, "zebra") == []


def test_without_a_model_the_passages_are_shown_only_where_the_base_is_enabled(ann, folder):
    ann.keeper.add_documents(ann.id, "家里", folder)
    assert "[1] flat.md · Flat › Boiler · line 5\n## Boiler\nHold the" in ask(ann, "how do I reset the boiler?", "家里")
    assert "报销.docx · 差旅 · 第 1 段" in ask(ann, "住宿标准是什么？", "家里")
    for question, bases in (("how do I reset the boiler?", []), ("who painted the Mona Lisa?", ["家里"])):
        ask(ann, question, *bases)
        assert ann.state["needs_model"]


def test_a_model_gets_a_tool_for_each_base_and_its_answer_names_the_sources(eve, model, folder):
    eve.keeper.add_documents(eve.id, "home", folder)
    model.script(to("conversation", "talk"), calls("search_home", query="pets"), says("Only with consent."))
    assert ask(eve, "may I keep a dog?", "home", "work").endswith("consent.\nPassages consulted:\n· lease.pdf · page 2")
    assert {"search_home", "search_work"} <= {tool["function"]["name"] for tool in model.requests[1]["tools"]}


def test_changed_new_and_deleted_files_are_followed_in_the_background(ann, clock, folder):
    ann.keeper.add_documents(ann.id, "home", folder)
    for word in ("descaling", "bleeding"):
        (folder / "flat.md").write_text(f"The boiler needs {word}.")
        (folder / "bins.txt").write_text("Glass goes out on Mondays.")
        (folder / "lease.pdf").unlink(missing_ok=True)
        clock.advance(minutes=5)
        ann.keeper.run_jobs()
        assert search(ann, word) == [("flat.md", "line 1")]
    assert (search(ann, "glass"), search(ann, "pets"), search(ann, "descaling")) == ([("bins.txt", "line 1")], [], [])
    folder.rename(folder.with_name("unplugged"))
    assert ann.keeper.refresh_documents(ann.id) == 0
    assert search(ann, "glass")


def test_a_disabled_users_files_are_not_followed_until_they_are_enabled(ann, clock, folder):
    ann.keeper.add_documents(ann.id, "home", folder)
    (folder / "bins.txt").write_text("Glass goes out on Mondays.")
    with ann.disabled():
        clock.advance(minutes=5)
        ann.keeper.run_jobs()
    assert search(ann, "glass") == []
    clock.advance(hours=1)
    ann.keeper.run_jobs()
    assert search(ann, "glass") == [("bins.txt", "line 1")]


def test_removal_can_be_undone_until_it_is_for_good(ann, clock, folder):
    ann.keeper.add_documents(ann.id, "home", folder)
    ann.do("knowledge_remove", name="Home")
    clock.advance(days=1)
    ann.keeper.run_jobs()
    ann.do("undo")
    assert search(ann, "pets")
    ann.do("knowledge_remove", name="home")
    clock.advance(days=400)
    for _ in range(2):
        clock.advance(days=1)
        ann.keeper.run_jobs()
    with ann.keeper.database.transaction() as connection:
        assert not connection.scalar(text("SELECT count(*) FROM knowledge_passages WHERE user_id = :u"), {"u": ann.id})


def test_an_export_carries_the_passages_and_neither_it_nor_a_tool_opens_a_path(ann, bob, folder, tmp_path):
    ann.keeper.add_documents(ann.id, "home", folder)
    assert not bob.keeper.call(Context(user_id=bob.id, knowledge_bases=["home"]), "search_home", query="pets").ok
    (tmp_path / "ann.json").write_text(json.dumps(ann.export()))
    assert bob.keeper.import_file(bob.id, tmp_path / "ann.json").ok
    bob.do("knowledge_add", name="more", paths=[str(folder)])
    (folder / "later.md").write_text("zebra")
    assert bob.keeper.refresh_documents(bob.id) == 0
    assert (search(bob, "pets"), search(bob, "zebra"), search(bob, "pets", "more")) == (
        [("lease.pdf", "page 2")],
        [],
        [],
    )
    for tool in ann.keeper.registry.assemble(Context(knowledge_bases=["home"])).values():
        assert tool.toolset == Toolset.DIRECT or not {"path", "paths", "file"} & tool.parameters.model_fields.keys()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", pdf("secret", password="x"), "needs a password"),
        ("a.pdf", pdf("words")[:200], "damaged"),
        ("a.docx", b"PK\x03\x04 not a zip", "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0....", "old .doc"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0", "not Markdown"),
        ("a.md", b" \n", "no text"),
        ("a.md", None, "no such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_its_reason(ann, tmp_path, name, content, reason):
    if content:
        (tmp_path / name).write_bytes(content)
    assert reason in ann.keeper.add_documents(ann.id, "home", tmp_path / name).error
    assert ann.do("knowledge_list") == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_windows_saves_it(encoding):
    [paragraph] = read_document("a.txt", "Crème brûlée – Zoë’s\r\nserves 4".encode(encoding))
    assert paragraph.text == "Crème brûlée – Zoë’s\nserves 4"


def test_cutting_loses_no_word_and_cites_the_line_where_a_passage_starts():
    chance = random.Random(3)
    for _ in range(50):
        pieces = chance.choices(
            ["word ", "end. ", "字", "。", "\n", "\n\n", "x" * 300], [60, 8, 30, 3, 3, 0.5, 0.3], k=900
        )
        document = "".join(pieces)
        passages = cut(read_document("a.txt", document.encode()))
        assert "".join("".join(each.content.split()) for each in passages) == "".join(document.split())
        for each in passages:
            assert len(each.content.encode()) <= ROOM + 10
            assert each.content.split("\n")[0].strip()[:20] in document.split("\n")[each.number - 1]
