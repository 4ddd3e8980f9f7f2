import json

from daykeeper.tests.support.pantry import KEY, Pantry, program
from daykeeper.tests.tools.conversation.skills.test_reading import zipped

HAIKU = "---\nname: haiku\ndescription: Writes a haiku.\n---\nFive, seven, five."


def config(**servers):
    return {"config": json.dumps({"mcpServers": servers})}


def test_a_skill_is_drafted_edited_published_and_deleted(server, api, bob):
    made = api.post("/skills", json={"text": HAIKU}).json()["item"]
    path, seen = f"/skills/{made['id']}", {"If-Match": str(made["revision"])}
    assert made["status"] == "draft"
    assert api.post("/skills", json={"text": HAIKU}).json()["error"]["code"] == "skill.taken"
    assert api.put(path, json={"text": HAIKU.replace("haiku", "tanka")}).json()["error"]["code"] == "skill.renamed"
    assert api.put(path, json={"text": f"{HAIKU} Name a season."}, headers=seen).is_success
    assert api.put(path, json={"text": HAIKU}, headers=seen).status_code == 412
    assert api.patch(path, json={"status": "published"}).json()["item"]["text"].endswith("Name a season.")
    assert server.client(bob).get(path).status_code == 404
    api.post("/undo", json={"change_id": api.delete(path).json()["change_id"]})
    assert [each["status"] for each in api.get("/skills").json()["items"]] == ["published"]


def test_an_upload_brings_its_files_and_a_lone_text_keeps_them(api):
    def upload(content):
        return api.post("/skills/uploads", params={"name": "haiku"}, content=content).json()

    first = upload(zipped({"haiku/SKILL.md": HAIKU, "haiku/seasons.md": "Spring", "haiku/a.png": bytes(range(256))}))
    assert (first["item"]["files"], first["left_out"]) == (["seasons.md"], ["a.png"])
    assert upload(HAIKU)["item"]["files"] == ["seasons.md"]
    assert upload(zipped({"SKILL.md": HAIKU}))["item"]["files"] == []
    assert upload(b"PK broken")["error"]["code"] == "skill.bad_zip"


def test_a_servers_secret_goes_in_and_never_comes_out(server, api, ann):
    browser = server.browser(server.promote(ann))
    with Pantry() as pantry:
        added = browser.post("/mcp/servers", json=config(pantry={"url": pantry.url}))
        api.patch("/mcp/servers/pantry", json={"allowed_tools": ["stock"]})
        tools = api.get("/mcp/servers/pantry/tools")
    assert [each["name"] for each in tools.json()["items"] if each["allowed"]] == ["stock"]
    assert len(tools.json()["items"]) > 1
    gone = api.get("/mcp/servers/pantry/tools")
    assert gone.json()["error"]["code"] == "mcp.faults.no_listener"
    assert KEY not in added.text + tools.text + gone.text + api.get("/mcp/servers").text


def test_only_an_admin_in_person_can_name_a_program(server, api, ann):
    wanted = config(pantry=program())
    assert server.browser(ann).post("/mcp/servers", json=wanted).json()["error"]["code"] == "mcp.admin_only"
    server.promote(ann)
    assert api.post("/mcp/servers", json=wanted).status_code == 403
    assert api.post("/tools/mcp_server_save", json=wanted).is_client_error
    assert api.get("/mcp/servers").json()["items"] == []
