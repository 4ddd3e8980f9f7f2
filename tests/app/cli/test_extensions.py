import json
import socket
import sys

from daykeeper.tests.app.cli.test_commands import keeper, run, sam  # noqa: F401
from daykeeper.tests.support.pantry import KEY, Pantry

# ruff: noqa: F811


def test_a_skill_is_added_published_and_disabled(run, sam, tmp_path):
    (tmp_path / "SKILL.md").write_text("---\nname: haiku\ndescription: Writes a haiku.\n---\nFive, seven, five.\n")
    (tmp_path / "logo.png").write_bytes(bytes(range(256)))

    def skill(*arguments):
        return run("skill", *arguments, "--user", sam.id)

    assert skill("add", tmp_path).out == "Skill added #1  haiku · draft\nLeft out, as links or not text: logo.png\n"
    assert "published" in skill("publish", "haiku").out
    assert "Five, seven, five." in skill("show", "haiku").out
    skill("add", "tarot", "--publish")
    skill("disable", "haiku")
    assert {each["name"]: each["status"] for each in sam.do("skill_list")} == {
        "haiku": "disabled",
        "tarot": "published",
    }
    missing = skill("add", tmp_path / "absent")
    assert (missing.code, "could not be read" in missing.err) == (1, True)


def test_servers_are_kept_and_the_doctor_tries_them(run, sam, tmp_path):
    (shared := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"old": {}}}))
    with Pantry() as pantry:
        config = {"mcpServers": {"pantry": {"url": pantry.url}, "locked": {"url": pantry.url.partition("?")[0]}}}
        assert run("mcp", "add", "-", stdin=json.dumps(config).encode()).code == 0
        run("mcp", "allow", "pantry", "stock", "put")
        assert run("mcp", "tools", "pantry").out == "pantry: 2 tools\n· stock\n· put (asks first)\n"
        assert run("mcp", "tools", "locked").code == 1
        both = run("mcp", "tools")
        assert (both.code, "pantry: 2 tools" in both.out, "locked refused" in both.out) == (1, True, True)
        report = run("doctor", DAYKEEPER_MCP_CONFIG=str(shared))
    assert report.code == 1
    assert all(each in report.out for each in ("pantry: 2 tools", "locked refused the key", "old needs either a url"))
    assert KEY not in report.out + run("mcp", "list").out
    assert "no MCP servers" in run("mcp", "--user", sam.id, "list").out


def test_a_server_that_cannot_be_reached_gives_the_cause(run):
    with Pantry() as pantry, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        causes = {
            "nothing took the connection": {"url": f"http://127.0.0.1:{closed.getsockname()[1]}/mcp"},
            "does not speak HTTPS": {"url": pantry.url.replace("http:", "https:")},
            "no MCP server at that path": {"url": pantry.url.replace("?", "/elsewhere?")},
            "its program ended": {"command": sys.executable, "args": ["-c", "raise SystemExit(1)"]},
        }
        for cause, server in causes.items():
            run("mcp", "add", "-", stdin=json.dumps({"mcpServers": {"far": server}}).encode())
            assert cause in run("mcp", "tools", "far").err
        assert "its program ended" in run("doctor").out
    run("mcp", "remove", "far")
