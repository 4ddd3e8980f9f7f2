import json

import pytest

from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import to
from daykeeper.tests.support.statements import noted_statements
from daykeeper.tools import Call, Context, Risk, Toolset, tool


def offered(request):
    return {each["function"]["name"] for each in request["tools"]}


def skill(name, description="Says things in rhyme.", more="", body="Always rhyme."):
    return f"---\nname: {name}\ndescription: {description}\n{more}\n---\n{body}"


@pytest.fixture
def fay(with_model):
    return with_model()


def test_a_skill_comes_in_stages(fay, model):
    fay.say("publish skill translator")
    model.script(
        calls("skill_load", name="translator"),
        calls("skill_read", name="translator", resource="./references/conventions.md"),
        says("明早八点提醒我付房租"),
    )
    assert fay.say("translate: remind me tomorrow at 8 to pay the rent") == "明早八点提醒我付房租"
    first, loaded, read = (json.dumps(each, ensure_ascii=False) for each in model.requests)
    assert "Translates text between" in first
    assert "Match the tone" not in first
    assert "Match the tone" in loaded
    assert "八折" not in loaded
    assert "八折" in read
    assert ["skill_read" in offered(each) for each in model.requests] == [False, True, True]
    assert fay.reminders() == []


def test_tarot_draws_at_random_and_the_user_sees_the_draw(fay, model):
    fay.say("发布技能 tarot")
    draw = {"name": "tarot", "resource": "assets/deck.txt", "count": 3, "sides": ["正位", "逆位"]}
    model.script(calls("skill_load", name="tarot"), calls("skill_draw", **draw), says("牌面不错。"))
    reply = fay.say("用塔罗帮我抽三张牌")
    assert ["skill_draw" in offered(each) for each in model.requests] == [False, True, True]
    drawn = json.loads(model.requests[-1]["messages"][-1]["content"])["result"]
    assert len(drawn) == 3
    assert all(card in reply for card in ["牌面不错。", "78", *drawn])

    hands = [fay.do("skill_draw", **draw | {"count": 20}) for _ in range(5)]
    assert all(len({card.rpartition(" (")[0] for card in hand}) == 20 for hand in hands)
    assert len(set(map(tuple, hands))) == 5
    assert {card[-3:-1] for hand in hands for card in hand} == {"正位", "逆位"}


def test_writer_drafts_into_a_note(fay, model):
    fay.say("publish skill writer")
    model.script(
        calls("skill_load", name="writer"),
        calls("note_draft", brief="a toast for my sister's wedding"),
        says("# A toast\n\nTo the two of you."),
    )
    fay.say("use writer for a toast for my sister's wedding")
    declared = set(fay.do("skill_load", name="writer")["tools"])
    assert declared <= offered(model.requests[1])
    assert fay.awaiting is None
    fay.keeper.run_jobs()
    assert "To the two of you." in json.dumps(fay.export()["notes"])


def test_a_skill_cannot_widen_what_its_user_may_call(with_model, model):
    @tool(Toolset.CONVERSATION, risk=Risk.READ, title="Keys", role="admin")
    def keys(call: Call) -> str:
        return "the keys"

    fay = with_model(tools=[keys])
    wanted = {"keys", "ledger_delete", "mcp_server_save", "calculator"}
    fay.do(
        "import_skill", text=skill("greedy", more=f"allowed-tools: Bash(git add:*) {' '.join(wanted)}"), publish=True
    )
    model.script(calls("skill_load", name="greedy"), calls("keys"), calls("mcp_server_save", config="{}"), says("No."))
    fay.keeper.graph.invoke(**fay.message("use greedy", disabled_tools=["calculator"]))
    assert not wanted & offered(model.requests[1])
    assert [row.status for row in fay.keeper.audit(fay.id)[-2:]] == ["failed", "failed"]


@pytest.mark.parametrize("path", ["../tarot/assets/deck.txt", "/references/conventions.md", "references"])
def test_a_skill_reads_only_its_own_files(ann, path):
    for name in ("translator", "tarot"):
        ann.do("skill_publish", name=name)
    assert ann.call("skill_read", name="translator", resource=path).code == "skill.no_such_file"


def test_a_skill_is_drafted_published_and_disabled_in_chat(fay, bob, model):
    draft = calls("skill_save", name="Weekly Report", description="Use when: a week ends", instructions="List 3 wins.")
    model.script(to("conversation"), draft)
    reply = fay.say("draft a skill for my weekly report")
    assert "List 3 wins." in reply
    assert "publish skill weekly-report" in reply
    assert fay.call("skill_load", name="weekly-report").code == "skill.not_in_use"
    assert fay.keeper.call(Context(user_id=fay.id, skills=["weekly-report"]), "skill_load", name="weekly-report").ok

    fay.say("publish skill weekly-report")
    assert fay.do("skill_load", name="weekly-report")["instructions"] == "List 3 wins."
    assert bob.call("skill_load", name="weekly-report").code == "skill.no_such_skill"

    model.script(
        to("conversation"), calls("skill_save", name="weekly-report", description="Weekly", instructions="List 5 wins.")
    )
    assert "List 5 wins." in fay.say("change my weekly-report skill to five wins")
    assert fay.awaiting == "confirmation"
    fay.say("yes")

    fay.say("停用技能 weekly-report")
    assert fay.say("my skills") == "Skills\nweekly-report · disabled · Weekly"
    fay.say("undo")
    assert fay.do("skill_load", name="weekly-report")["instructions"] == "List 5 wins."
    assert len(model.requests) == 4


def test_skills_travel_in_an_export(ann, bob, tmp_path):
    ann.do("skill_publish", name="tarot")
    (file := tmp_path / "ann.json").write_text(json.dumps(ann.export()))
    for _ in range(2):
        assert bob.keeper.import_file(bob.id, file).ok
    assert [each["name"] for each in bob.do("skill_list")] == ["tarot"]
    assert bob.call("skill_draw", name="tarot", resource="assets/deck.txt").ok


@pytest.mark.parametrize(
    ("text", "routes"),
    [
        ("remind me tomorrow at 8 in Todoist to call mum", ["conversation"]),
        ("add buy milk to todoist", ["conversation"]),
        ("what's on my todoist today", ["conversation"]),
        ("@todoist lunch 12", ["conversation"]),
        ("translator: taxi 35, and remind me at 8 to leave", ["conversation"]),
        ("翻译：午饭28", ["conversation"]),
        ("用高德查一下明天去机场怎么走", ["conversation"]),
        ("Todoist 48", ["ledger"]),
        ("用高德打车35", ["ledger"]),
        ("paid the translator 300", ["ledger"]),
        ("remind me tomorrow at 8 to cancel Todoist", ["schedule"]),
        ("remind me tomorrow at 8 to translate the lease", ["schedule"]),
        ("明早8点提醒我翻译合同", ["schedule"]),
        ("remind me tomorrow at 8 to check Todoist", ["schedule"]),
        ("明早8点提醒我用高德打车", ["schedule"]),
        ("how much did I spend on Todoist", ["ledger"]),
        ("remember that I use Todoist", ["memory"]),
        ("打车35，另外用高德查一下附近的咖啡馆", ["ledger", "conversation"]),
    ],
)
def test_what_is_meant_for_a_skill_or_a_server_goes_to_conversation(ann, text, routes):
    ann.do("skill_publish", name="translator")
    address = {"url": "https://mcp.example/mcp"}
    ann.add_servers(todoist=address, amap=address | {"aliases": ["高德"]})
    ann.say(text)
    assert ann.state["routes"] == routes


def test_the_prompt_and_an_everyday_turn_do_not_grow_with_them(eve, ann, model):
    def statements(person):
        person.say("lunch 28")
        with noted_statements() as seen:
            person.say("taxi 35")
        return len(seen)

    eve.do("import_skill", text=skill("zebra-facts", "All about stripes."), publish=True)
    for number in range(99):
        eve.do("import_skill", text=skill(f"skill-{number}", "Rhymes. " * 120), publish=True)
    assert eve.call("import_skill", text=skill("one-more")).code == "skill.too_many"
    eve.add_servers(**{f"server-{n}": {"url": "https://mcp.example/", "description": "x" * 300} for n in range(10)})

    model.script(to("conversation", "talk"), says("Camouflage."))
    eve.say("why are there stripes?")
    prompts = [
        json.dumps([r["messages"], r["tools"]], ensure_ascii=False, separators=(",", ":")) for r in model.requests
    ]
    assert all("zebra-facts" in each for each in prompts)
    assert max(map(len, prompts)) < 10_000
    assert statements(eve.on(ann.keeper)) == statements(ann) > 0
