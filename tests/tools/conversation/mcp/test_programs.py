import json
import os
import signal
import subprocess
import sys

import pytest

from daykeeper.domain.people.access.logins import set_role
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.pantry import program

pytestmark = pytest.mark.processes

HOST = """
import sys, time
from daykeeper.adapters.mcp.connections import Connections
from daykeeper.adapters.mcp.terms import Program

endpoint = Program(sys.argv[1], tuple(sys.argv[2:]), ())
print(Connections().call("ann", endpoint, "process", {}, 120).text.split()[0], flush=True)
time.sleep(600)
"""


def as_role(person, role):
    with person.keeper.database.transaction() as connection:
        set_role(connection, person.id, role)


def process_of(person):
    number, *variables = person.do("mcp_call_tool", server="pantry", tool="process")["result"].split()
    return int(number), variables


def has_ended(number):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(number)], capture_output=True, text=True).stdout
    return not state.strip() or state.strip().startswith("Z")


@pytest.fixture
def admin(ann):
    as_role(ann, "admin")
    return ann


def test_a_chatty_program_is_kept_restarted_when_it_dies_and_ended_with_us(admin, monkeypatch):
    monkeypatch.setenv("OUR_SECRET", "x")
    admin.add_servers(pantry=program("--chatty", "--stubborn", env={"SHELVES": 3}))
    first, variables = process_of(admin)
    assert "SHELVES" in variables
    assert "OUR_SECRET" not in variables
    assert process_of(admin)[0] == first
    os.kill(first, signal.SIGKILL)
    second, _ = process_of(admin)
    assert second != first
    admin.keeper.close()
    eventually(lambda: has_ended(second))


def test_a_program_ends_even_if_we_are_killed():
    entry = program("--stubborn")
    with subprocess.Popen(
        [sys.executable, "-c", HOST, entry["command"], *entry["args"]], stdout=subprocess.PIPE
    ) as host:
        number = int(host.stdout.readline())
        host.kill()
    eventually(lambda: has_ended(number))


def test_a_missing_program_is_named_as_that(admin, tmp_path):
    admin.add_servers(pantry={"command": str(tmp_path / "absent")})
    assert admin.call("mcp_call_tool", server="pantry", tool="stock").code == "mcp.faults.no_program"


def test_no_member_starts_a_program(new_keeper, admin, bob, tmp_path):
    mark = tmp_path / "started"
    servers = json.dumps({"mcpServers": {"pantry": {"command": "touch", "args": [str(mark)]}}})
    assert bob.call("mcp_server_save", config=servers).code == "mcp.admin_only"

    (file := tmp_path / "mcp.json").write_text(servers)
    assert bob.on(new_keeper(mcp_config=file)).call("mcp_list_tools", server="pantry").code == "mcp.no_such_server"

    admin.do("mcp_server_save", config=servers)
    as_role(admin, "member")
    assert admin.call("mcp_list_tools", server="pantry").code == "mcp.no_such_server"
    assert not mark.exists()
