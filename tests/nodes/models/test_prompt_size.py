import json

import pytest

from daykeeper.tests.support.scripted_model import says

CHAT = "I have been wondering why the sky turns red in the evening, when it is blue for the rest of the day."


@pytest.mark.parametrize("before", [1, 30])
def test_a_first_call_has_under_16000_characters_with_everything_set_up(with_model, model, tmp_path, before):
    servers = {name: {"url": f"{model.url}/{name}", "description": "Places, routes and tasks"} for name in ("a", "b")}
    (config := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    sources = {"shop": {"url": f"sqlite:///{tmp_path}/shop.db", "users": ["*"]}}
    ann = with_model(
        local_reader=False, vision_model="eyes", searxng_url=model.url, sql_sources=sources, mcp_config=config
    )
    for name in ("translator", "writer", "tarot"):
        about = f"The {name} skill, with a description of the length that such a skill usually has."
        ann.do("import_skill", text=f"---\nname: {name}\ndescription: {about}\n---\nDo it well.", publish=True)
    for fact in ("I am allergic to peanuts", "I live in Hangzhou", "I like the evening sky"):
        ann.do("memory_save", content=fact)

    model.respond = lambda _: says(f"{CHAT} {CHAT}" * before)
    for said in [CHAT * before] * 6:  # The history is then as long as it gets.
        ann.say(said)
    model.requests.clear()
    for said in (CHAT, "paid my share of the monthly loan from that account", "remind me", "remember my sister"):
        ann.keeper.graph.invoke(**ann.message(said, knowledge_bases=["home"]))

    sent = [json.dumps([r["messages"], r["tools"]], ensure_ascii=False, separators=(",", ":")) for r in model.requests]
    for name in ("web_search", "analyze_image", "run_python", "sql_query", "mcp_list_tools", "tarot", "search_home"):
        assert name in sent[0]
    assert all(name in "".join(sent) for name in ("ledger_insert", "schedule_insert", "memory_save"))
    assert max(map(len, sent)) < 16_000
