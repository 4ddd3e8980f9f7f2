import json
from pathlib import Path

import pytest

import daykeeper
from daykeeper.domain.conversation.mcp.shared import shared_servers
from daykeeper.tests.support.pantry import KEY

URL = "https://pantry.example/mcp"


def test_a_server_is_added_turned_off_removed_and_brought_back(ann):
    ann.add_servers(pantry={"type": "streamable-http", "url": f"{URL}?key={KEY}", "icon": "shelf"})
    assert ann.say("list my MCP servers") == "MCP servers\npantry · pantry.example · on"
    ann.do("mcp_server_update", name="Pantry", enabled=False)
    assert ann.call("mcp_list_tools").code == "mcp.none"
    ann.do("mcp_server_delete", name="pantry")
    assert ann.do("mcp_server_list") == []
    ann.say("undo")
    assert ann.say("我的MCP服务") == "MCP 服务\npantry · pantry.example · 已停用"


@pytest.mark.parametrize(
    ("config", "code"),
    [
        ('{"mcpServers": {"a": {},}}', "config.not_json"),
        ("[" * 9000, "config.shape"),
        ({"url": URL}, "config.shape"),
        ({"mcpServers": {}}, "config.shape"),
        ({"a": {}}, "config.url_or_command"),
        ({"a": {"url": "file:///pantry"}}, "config.bad_url"),
        ({"a": {"url": "https://pantry.example:port/"}}, "config.bad_url"),
        ({"a": {"url": URL, "type": "sse"}}, "config.transport"),
        ({"a": {"url": URL, "headers": {"Key": f"{KEY}\r\nHost: b"}}}, "config.bad_field"),
        ({"a": {"url": URL, "timeout": float("inf")}}, "config.bad_field"),
        ({"a": {"url": URL}, "<b>\0": {"url": URL}}, "config.bad_name"),
        ({f"s{number}": {"url": URL} for number in range(11)}, "too_many"),
    ],
)
def test_a_bad_configuration_is_refused_whole(ann, config, code):
    outcome = ann.call("mcp_server_save", config=config if isinstance(config, str) else json.dumps(config))
    assert outcome.code == f"mcp.{code}"
    assert KEY not in outcome.text
    assert ann.do("mcp_server_list") == []


def test_the_admins_file_serves_everyone_and_only_it_reads_variables(new_keeper, ann, pantry, tmp_path, monkeypatch):
    monkeypatch.setenv("PANTRY_KEY", KEY)
    entry = {"url": pantry.url.replace(KEY, "${PANTRY_KEY}")}
    (file := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"broken": {}, "pantry": entry}}), "utf-16")
    ann = ann.on(new_keeper(mcp_config=file, mcp_private_networks=["127.0.0.1/32"]))
    assert ann.call("mcp_call_tool", server="pantry", tool="stock").ok
    assert ann.call("mcp_server_delete", name="pantry").code == "mcp.is_shared"
    ann.add_servers(mine=entry)
    assert ann.call("mcp_call_tool", server="mine", tool="stock").code == "mcp.faults.refused"


def test_the_example_configuration_is_valid(monkeypatch):
    monkeypatch.setenv("AMAP_MAPS_API_KEY", "placeholder")
    monkeypatch.setenv("TODOIST_API_KEY", "placeholder")
    shared = shared_servers(Path(daykeeper.__file__).parent / "examples" / "mcp.json")
    assert (list(shared.servers), shared.faults) == (["amap", "todoist"], [])


def test_removing_a_server_that_was_never_added_says_so(ann):
    assert ann.call("mcp_server_delete", name="pantry").error == "You have no MCP server named “pantry”."
