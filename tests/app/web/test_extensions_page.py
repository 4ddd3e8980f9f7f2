import json

from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look
from daykeeper.tests.support.pantry import KEY, Pantry
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import to

LOOPBACK = {"mcp_private_networks": ["127.0.0.1/32"]}
HAIKU = "---\nname: haiku\ndescription: Writes a <b>haiku</b>.\n---\nFive, seven, five."


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_skills_are_written_uploaded_published_and_disabled(visit, browsers, ann):
    page = visit(ann, "/settings/skills")
    press(page, "Add tarot")
    press(page, "New")
    browsers.allow("status of 422")
    page.get_by_label("SKILL.md").fill(HAIKU.replace("name: haiku", "name: Haiku!"))
    press(page, "Save")
    expect(page.get_by_text("cannot name a skill").first).to_be_visible()
    look(page, "skill-form")
    page.get_by_label("SKILL.md").fill(HAIKU)
    press(page, "Save")
    expect(page.get_by_text("Writes a <b>haiku</b>.").first).to_be_visible()
    press(page, "Publish haiku")
    press(page, "Disable tarot")
    upload = {"name": "SKILL.md", "mimeType": "text/markdown", "buffer": HAIKU.replace("haiku", "tanka").encode()}
    page.locator("input[type=file]").set_input_files(upload)
    for name in ("Publish tanka", "Publish tarot", "Disable haiku"):
        expect(page.get_by_role("button", name=name)).to_be_visible()
    look(page, "skills")
    assert [each["status"] for each in ann.do("skill_list")] == ["published", "draft", "disabled"]


def test_a_server_is_added_and_its_tools_are_chosen(visit, new_keeper, ann):
    ann = ann.on(new_keeper(**LOOPBACK))
    with Pantry() as pantry:
        page = visit(ann, "/settings/mcp", language="zh", theme="dark")
        press(page, "添加")
        entry = {"url": pantry.url, "description": "厨房的架子"}
        page.get_by_label("配置").fill(json.dumps({"mcpServers": {"pantry": entry}}, ensure_ascii=False))
        look(page, "mcp-form")
        press(page, "添加")
        page.get_by_text("厨房的架子").click()
        page.get_by_role("switch", name="put_silently").uncheck()
        look(page, "mcp-tools")
        press(page, "保存")
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert list(ann.do("mcp_list_tools")["pantry"]["tools"]) == ["stock", "put", "echo", "complain", "process"]
    look(page, "mcp")
    assert KEY not in page.content()


def test_calls_and_draws_have_their_cards(visit, with_model, model):
    fay = with_model(**LOOPBACK)
    fay.do("skill_publish", name="tarot")
    with Pantry() as pantry:
        fay.add_servers(pantry={"url": pantry.url})
        model.script(
            calls("mcp_call_tool", server="pantry", tool="put", arguments='{"item": "<i>milk</i>"}'),
            calls("mcp_call_tool", server="pantry", tool="stock"),
            says("There is milk."),
            calls("skill_load", name="tarot"),
            calls("skill_draw", name="tarot", resource="assets/deck.txt", count=3, sides=["upright", "reversed"]),
            says("A week for patience."),
            to("conversation"),
            calls("skill_save", name="haiku", description="Writes a haiku.", instructions="Five, seven, five."),
        )
        page = visit(fay, "/chat")

        def say(text):
            page.get_by_role("textbox").fill(text)
            press(page, "Send")

        say("add milk to pantry")
        expect(page.get_by_text('{"item": "<i>milk</i>"}').first).to_be_visible()
        look(page, "mcp-proposal")
        say("yes")
        expect(page.get_by_text("<i>milk</i> is on the shelf").first).to_be_visible()
        say("ask pantry what there is")
        expect(page.get_by_text("Asked pantry").first).to_be_visible()
        look(page, "mcp-cards")
    say("use tarot for my week")
    expect(page.locator(".draw li")).to_have_count(3)
    look(page, "draw-card")
    say("draft a skill for my weekly report")
    press(page, "Confirm")  # It has read the pantry's words by now.
    expect(page.get_by_role("link", name="Edit or publish it in Settings")).to_be_visible()
    look(page, "skill-card")
