import json

import pytest

FAMILY = [
    "my sister is called Ida",
    "Ida's birthday is 3 May",
    "my sister works at Nordbank",
    "my brother Leif lives in Tromso",
    "Leif's birthday is 9 June",
    "my sister's boss is Mr Dahl",
    "I live in Oslo",
    "我妈叫李梅",
    "李梅的手机号是13700001111",
]


def answers(person, query):
    return [path["facts"][-1]["value"] for path in person.do("query_knowledge_graph", query=query)["paths"]]


def test_questions_are_answered_over_one_or_two_hops(ann):
    for content in FAMILY:
        ann.do("memory_save", content=content)
    expected = {
        "when is my sister's birthday?": ["3 May"],
        "what is the birthday of my brother": ["9 June"],
        "what's my sister's name": ["Ida"],
        "where does Ida work?": ["Nordbank"],
        "where does my brother live": ["Tromso"],
        "who lives in Tromso?": ["Tromso"],
        "who is my sister's boss": ["Mr Dahl"],
        "我妈的电话是多少": ["13700001111"],
        "what is my mum's phone number": ["13700001111"],
        "who is my boss's sister": [],
        "when is my birthday": [],
        "where does my sister live": [],
        "where does Bjorn live": [],
    }
    assert {query: answers(ann, query) for query in expected} == expected
    assert ann.call("memory_search", query="sister birthday").text.splitlines()[1:] == [
        "#1  my sister is called Ida",
        "#2  Ida's birthday is 3 May",
    ]


def test_a_relation_follows_replacement_and_forgetting(ann):
    for content in [*FAMILY[:4], "Leif moved to Bergen", "Ida works at Fjordpost"]:
        ann.do("memory_save", content=content)
    assert (answers(ann, "where does my brother live"), answers(ann, "my sister's employer")) == (
        ["Bergen"],
        ["Fjordpost"],
    )
    ann.do("memory_delete", ids=[1])
    assert answers(ann, "when is my sister's birthday") == []


@pytest.mark.parametrize(
    "content",
    [
        b'subject,relation,object\nme,sister,Ida\nIda,plays_for,"Brann, Bergen"\n',
        "Family\r\n\r\nObject;Predicate;Subject\r\nIda;sister;I\r\n;;\r\nBrann, Bergen;plays for;Ida\r\n".encode(
            "utf-16"
        ),
        "主体\t关系\t客体\n我\tsister\tIda\nIda\tplays for\tBrann, Bergen".encode("gb18030"),
        b'```csv\nsubject,relation,object\nme,sister,Ida\nIda,plays for,"Brann, Bergen"\n```\n',
        json.dumps([["me", "sister", "Ida"], ["Ida", "plays for", "Brann, Bergen"]], indent=1).encode(),
        b'{"subject": "me", "predicate": "sister", "object": "Ida"}\n'
        b'{"subject": "Ida", "predicate": "plays for", "object": "Brann, Bergen"}\n',
    ],
    ids=["csv", "spreadsheet", "chinese", "fenced", "json", "json lines"],
)
def test_triples_are_imported_once_and_undone_as_one(ann, tmp_path, content):
    (path := tmp_path / "facts").write_bytes(content)
    assert ann.keeper.import_file(ann.id, path).text == "Imported 2 facts."
    assert ann.keeper.import_file(ann.id, path).data == {"added": 0, "known": 2, "replaced": 0}
    assert answers(ann, "who does my sister play for?") == ["Brann, Bergen"]
    assert "imported from facts" in ann.call("memory_explain").text
    assert ann.keeper.confirm(ann.id, ann.call("undo").proposal_id).ok  # It asks, as the last import changed nothing.
    assert ann.memories() == []


def test_imported_triples_replace_what_they_contradict(ann, tmp_path):
    ann.do("memory_save", content="Ida lives in Oslo")
    (path := tmp_path / "facts.csv").write_text("subject,relation,object\nIda,lives in,Lima\n")
    assert ann.keeper.import_file(ann.id, path).ok
    assert ann.memories() == ["Ida · lives in · Lima"]


@pytest.mark.parametrize("row", ["Ida,age,", "Ida,home,Oslo,Norway", "Ida", f"Ida,motto,{'x' * 201}"], ids=len)
def test_a_bad_row_is_named_and_nothing_is_imported(ann, tmp_path, row):
    (path := tmp_path / "facts.csv").write_text(f"subject,relation,object\nme,sister,Ida\n{row}\n")
    assert ann.keeper.import_file(ann.id, path).error.startswith("facts.csv, row 3")
    assert ann.memories() == []
