import threading

import pytest
from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look
from daykeeper.tests.app.web.test_chat_page import say as ask
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_router import to

LETTER = (
    "# Letter to Sam\n\nDear Sam,\n\nThe boiler are broken since **Monday**.\n\n- No hot water\n- <b>No heating</b>"
)
FINDING = {"severity": "high", "quote": "boiler are", "problem": "The verb is wrong.", "suggestion": "Say “has been”."}


@pytest.fixture
def database_url(new_database_url):
    """A worker takes every user's tasks."""
    return new_database_url()


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def test_a_note_is_written_edited_compared_finalised_and_downloaded(visit, browsers, ann):
    browsers.allow("status of 409", "status of 412")
    page = visit(ann, "/notes")
    expect(page.get_by_text("No notes yet")).to_be_visible()
    press(page, "New", "link")
    page.get_by_label("Text").fill(LETTER)
    press(page, "Save")
    expect(page.get_by_role("article")).to_contain_text("<b>No heating</b>")
    look(page, "note")

    press(page, "Edit", "link")
    page.get_by_label("Text").fill(LETTER.replace("are", "has been"))
    ann.do("note_append", text="Written elsewhere")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    look(page, "note-editor")
    press(page, "Save")
    press(page, "Changes", "radio")
    expect(page.locator("ins mark")).to_have_text("has been")

    press(page, "Finalise")
    press(page, "Confirm")
    expect(page.locator(".note-versions .badge")).to_have_text("Final")
    with page.expect_download() as download:
        press(page, "Download", "link")
    assert download.value.suggested_filename == "Letter to Sam.md"
    assert "has been broken" in download.value.path().read_text()
    assert ann.do("note_read")["final_version"] == 3


def test_notes_are_searched_and_an_old_version_is_restored_in_chinese(visit, ann):
    ann.do("update_user_profile", language="zh")
    ann.do("note_save", title="行李清单", text="护照、充电器")
    ann.do("note_save", title="给房东的信", text="王先生您好：\n\n热水器从周一起就坏了，麻烦尽快安排维修。")
    ann.do("note_update", note=2, text="王先生您好：\n\n热水器从上周起就坏了，麻烦尽快安排维修。\n\n小安")
    page = visit(ann, "/notes", language="zh", theme="dark")
    expect(page.get_by_text("护照、充电器")).to_be_visible()
    look(page, "notes-zh")
    page.get_by_label("搜索笔记").fill("热水器")
    expect(page.get_by_text("行李清单")).to_be_hidden()
    page.get_by_text("给房东的信").click()
    press(page, "改动", "radio")
    expect(page.locator("ins").last).to_have_text("小安")
    look(page, "note-changes-zh")
    page.get_by_role("link", name="第 1 版").click()
    press(page, "恢复")
    expect(page.get_by_role("link", name="第 3 版")).to_be_visible()
    assert "周一" in ann.do("note_read", note=2)["text"]


def test_a_draft_is_reviewed_and_fixed(visit, eve, model):
    model.script(says(LETTER), calls("report", findings=[FINDING]), says(LETTER.replace("are", "has been")))
    page = visit(eve, "/notes")
    press(page, "Draft")
    page.get_by_label("What should it say?").fill("Tell Sam about the boiler")
    press(page, "Write it")
    press(page, "Review")
    expect(page.get_by_text("The verb is wrong.")).to_be_visible()
    look(page, "note-review")
    press(page, "Fix these")
    press(page, "Show the changes")
    expect(page.locator("del mark")).to_have_text("are")
    assert eve.do("note_read")["version"] == 1
    press(page, "Apply")
    expect(page.get_by_role("article")).to_contain_text("has been broken")


def test_a_running_task_shows_its_steps_and_is_cancelled(visit, eve, model):
    let_go = threading.Event()
    eve.do("note_save", text=LETTER)
    model.script(says("It broke on **Monday**."))
    eve.do("delegate", brief="When did the boiler break?")
    eve.keeper.run_jobs()
    model.script(calls("note_search", query="boiler"), lambda exchange: let_go.wait(120) and says("Late")(exchange))
    eve.do("delegate", brief="Find everything about the boiler")
    page = visit(eve, "/notes/tasks", theme="dark")
    expect(page.get_by_text("No worker is running")).to_be_visible()
    eve.keeper.start_workers()
    try:
        expect(page.get_by_text("Search notes · boiler")).to_be_visible()
        press(page, "Details of task 1")
        expect(page.get_by_text("It broke on Monday.")).to_be_visible()
        look(page, "tasks")
        press(page, "Cancel")
        expect(page.get_by_text("Cancelled", exact=True)).to_be_visible()
    finally:
        let_go.set()


@pytest.mark.parametrize(("screen", "language", "theme"), [("desktop", "en", "light"), ("phone", "zh", "dark")])
def test_the_chat_has_cards_for_a_draft_a_review_a_fix_and_a_task(visit, eve, model, language, theme):
    eve.do("update_user_profile", language=language)
    page = visit(eve, "/chat", language=language, theme=theme)

    def say(text, *script):
        model.script(*script)
        page.locator(".composer textarea").fill(text)
        page.locator(".composer button[type=submit]").click()

    say("draft a letter", to("conversation"), calls("note_draft", brief="a letter"), says(LETTER))
    expect(page.locator(".note-card-text strong")).to_have_text("Monday")
    say("review it", to("conversation", "show"), calls("note_review"), calls("report", findings=[FINDING]))
    expect(page.locator(".note-findings blockquote")).to_have_text("boiler are")
    look(page, f"chat-draft-{language}")
    say("fix it", to("conversation"), calls("note_fix", instructions="the verb"), says(LETTER.replace("are", "is")))
    expect(page.locator(".proposal ins mark")).to_have_text("is")
    look(page, f"chat-fix-{language}")
    page.locator(".proposal .primary").click()
    expect(page.locator(".note-card ins mark")).to_have_text("is")

    say("look into it", to("conversation", "talk"), calls("delegate", brief="When did it break?"), says("On *Monday*."))
    expect(page.locator(".task .notice")).to_be_visible()
    eve.keeper.run_jobs()
    expect(page.locator(".task em")).to_have_text("Monday")
    say("what have I got?", to("conversation", "show"), calls("note_list"))
    expect(page.locator(".card").last.get_by_role("link")).to_have_attribute("href", "/notes/1")
    look(page, f"chat-task-{language}")


@pytest.mark.parametrize("screen", ["phone"])
def test_the_cards_for_versions_and_changes_say_what_they_leave_out(visit, ann):
    ann.do("note_save", title="Packing", text="socks")
    page = visit(ann, "/chat")
    expect(ask(page, "what changed in note 1")).to_contain_text("It has only one version.")
    for count in (*range(2, 32), 305):
        ann.do("note_update", note=1, text="\n".join(f"item {number}" for number in range(count)))
    expect(ask(page, "versions of note 1").get_by_role("link").last).to_have_text("And 2 earlier versions")
    compared = ask(page, "compare versions 1 and 32 of note 1")
    expect(compared.locator("p.muted")).to_have_text(["From version 1 to 32", "And 6 more lines"])
    expect(ask(page, "show version 1 of note 1").get_by_role("link")).to_have_attribute("href", "/notes/1?version=1")
    with page.expect_download() as download:
        ask(page, "download note 1").get_by_role("link", name="Download").click()
    assert (download.value.suggested_filename, download.value.path().read_text()[:6]) == ("Packing.md", "item 0")
    look(page, "chat-versions")
