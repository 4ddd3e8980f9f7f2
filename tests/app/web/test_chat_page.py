"""The Chat page, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from daykeeper.domain.conversation import turns
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.app.web.browsing import look
from daykeeper.tests.app.web.chatting import TALK, Slowly
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import calls, says
from daykeeper.tests.support.scripted_transcriber import ScriptedTranscriber

one_size = pytest.mark.parametrize("screen", ["desktop"])


def box(page):
    return page.locator(".composer textarea")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def write(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def say(page, text):
    """The reply, once it is whole."""
    expect(box(page)).to_be_visible()
    expect(page.locator(".thread .loading")).to_have_count(0)
    earlier = page.locator(".reply").count()
    write(page, text)
    return reply(page, earlier)


def reply(page, number):
    found = page.locator(".reply").nth(number)
    expect(found.locator("> :not(.working)").first).to_be_attached()
    expect(found.locator(".working")).to_have_count(0)
    return found


@pytest.mark.parametrize(("language", "theme"), [("en", "light"), ("zh", "dark")])
def test_a_first_visit_teaches_with_examples_that_need_no_model(browsers, server, ann, language, theme):
    page = browsers.open(server.link(ann), language=language, theme=theme)
    page.locator('nav a[href="/chat"]').click()
    expect(page.locator(".welcome-example")).to_have_count(4)
    look(page, f"chat-welcome-{language}")
    examples = page.locator(".welcome-example .item-title").all_inner_texts()
    page.locator(".welcome-example").first.click()
    expect(box(page)).to_have_value(examples[0])
    assert ann.amounts() == []

    for text in examples:
        expect(say(page, text).locator(".card")).to_have_count(1)
    assert [len(each) for each in (ann.amounts(), ann.reminders(), ann.memories())] == [1, 1, 1]
    look(page, f"chat-examples-{language}")


def test_a_days_use(visit, bob):
    page = visit(bob, "/chat")
    lunch, taxi = say(page, "lunch 12.50"), say(page, "taxi 30")
    button(lunch, "Edit").click()
    page.get_by_label("Amount").fill("14")
    button(page, "Save").click()
    expect(lunch).to_contain_text(re.compile(r"\$14\.00.*Changed since.*\$12\.50"))
    expect(button(lunch, "Undo")).to_have_count(0)
    button(page, "Dismiss").click()
    button(taxi, "Undo").click()
    expect(taxi).to_contain_text("Undone")
    assert bob.amounts() == ["14.00"]
    say(page, "coffee 4, movie 15")
    look(page, "chat-receipts")

    expect(say(page, "how much did I spend this month?").get_by_role("listitem")).to_have_count(2)
    expect(say(page, "list my expenses this month").get_by_role("row")).to_have_count(4)
    look(page, "chat-figures")
    with page.expect_download() as download:
        say(page, "export my ledger").get_by_role("link", name="Download").click()
    assert "movie" in download.value.path().read_text(encoding="utf-8-sig")

    box(page).fill("half a thou")
    page.reload()
    expect(box(page)).to_have_value("half a thou")
    expect(taxi).to_contain_text("Undone")


def test_a_confirmation(visit, bob):
    for text in ("coffee 4", "coffee 5", "taxi 20", "taxi 30"):
        bob.say(text, thread="earlier")
    page = visit(bob, f"/chat/{bob.id}-new")
    coffees = say(page, "delete all coffee entries")
    expect(coffees).to_contain_text(re.compile(r"\$4\.00.*\$5\.00"))
    look(page, "chat-proposal")
    button(coffees, "Reject").click()
    page.get_by_label("What should be different?").fill("keep them")
    look(page, "chat-reason")
    page.keyboard.press("Enter")
    expect(coffees).to_contain_text("Rejected")
    reply(page, 1)

    taxis = say(page, "delete all taxi entries")
    button(taxis, "Confirm").dblclick()
    expect(taxis).to_contain_text("Confirmed")
    assert bob.amounts() == ["4.00", "5.00"]
    say(page, "bus 2")
    which = say(page, "delete the coffee")
    look(page, "chat-choices")
    which.get_by_role("button", name="$5.00").click()
    expect(reply(page, 6)).to_contain_text("Deleted")
    expect(which.get_by_role("button", name="$4.00")).to_be_disabled()
    assert bob.amounts() == ["4.00", "2.00"]


@one_size
@pytest.mark.parametrize(
    ("language", "message", "drop"), [("en", "remind me to call mum", "Never mind"), ("zh", "提醒我交物业费", "算了")]
)
def test_a_question_without_choices_can_be_dropped(visit, bob, language, message, drop):
    page = visit(bob, "/chat", language=language)
    question = say(page, message)
    expect(question.locator(".question.open")).to_be_visible()
    look(page, f"chat-question-{language}")
    button(question, drop).click()
    expect(reply(page, 1)).to_contain_text(drop, ignore_case=True)
    expect(question.get_by_role("button")).to_have_count(0)
    assert bob.reminders() == []


def test_a_reconnect_books_once(visit, browsers, bob):
    def lose_the_answer(route):
        route.fetch().body()
        route.abort()

    browsers.allow("net::ERR_")
    page = visit(bob, "/chat")
    page.route("**/chat/stream", lose_the_answer, times=1)
    expect(say(page, "lunch 12")).to_contain_text("$12.00")

    page.context.set_offline(True)
    write(page, "taxi 30")
    write(page, "coffee 4")
    expect(page.get_by_text("This will count only once")).to_be_visible()
    expect(page.get_by_text("Offline")).to_be_visible()
    look(page, "chat-offline")
    page.context.set_offline(False)
    expect(reply(page, 2)).to_contain_text("$4.00")
    expect(page.get_by_text("Offline")).to_be_hidden()
    assert bob.amounts() == ["12.00", "30.00", "4.00"]


def test_a_reply_streams_and_is_there_after_a_reload_and_on_another_server(visit, serve, new_keeper, eve, model):
    page = visit(eve, "/chat")
    with Slowly("Six sevens make **42**. And", " that is all.") as answer:
        model.script(TALK, calls("calculator", expression="6*7"), answer)
        write(page, "six sevens?")
        expect(page.locator(".prose strong")).to_have_text("42")
        look(page, "chat-streaming")
        page.reload()
        expect(page.locator(".prose strong")).to_have_text("42")
        elsewhere = visit(eve, "/chat", server=serve(new_keeper()))
        expect(button(elsewhere, "Stop")).to_be_visible()
    for each in (page, elsewhere):
        expect(reply(each, 0)).to_contain_text(re.compile("Calculate.*And that is all"))
    assert len(model.requests) == 3


@one_size
def test_stop(visit, eve, model):
    page = visit(eve, "/chat")
    with Slowly("Once upon a time. There", " was more.") as story:
        model.script(TALK, story, TALK, says("Hello."))
        write(page, "tell me a story")
        expect(page.locator(".prose")).to_have_text("Once upon a time.")
        button(page, "Stop").click()
        expect(reply(page, 0)).to_contain_text("Stopped")
        expect(say(page, "hi")).to_have_text("Hello.")


def test_markdown_is_drawn_but_runs_nothing_and_loads_nothing(visit, eve, model):
    markup = (
        '<img src="/x" onerror="window.ran = 1"> [tap](javascript:window.ran=1) ![a cat](http://pictures.invalid/c)'
    )
    plan = (
        "## Plan\n\n1. Pack `light`\n2. See [the map](https://maps.example/)\n\n| Day | Cost |\n|--|--:|\n| Mon | 12 |"
    )
    model.script(TALK, says(f"{plan}\n\n> Mind the gap\n\n```\n{'long ' * 40}\n```\n\n{markup}"))
    page = visit(eve, "/chat")
    said = say(page, markup)
    expect(said.get_by_role("cell")).to_have_text(["Mon", "12"])
    expect(said.get_by_role("link")).to_have_text(["the map"])
    expect(page.locator(".thread img")).to_have_count(0)
    assert page.evaluate("window.ran") is None
    look(page, "chat-markdown")


@one_size
def test_enter_does_not_send_while_an_input_method_is_composing(visit, ann):
    page = visit(ann, "/chat", language="zh")
    box(page).click()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "wufan", "selectionStart": 5, "selectionEnd": 5})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "午饭28"})
    box(page).dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(box(page)).to_have_value("午饭28")
    expect(page.locator(".said")).to_have_count(0)
    box(page).press("Enter")
    expect(reply(page, 0)).to_contain_text("¥28.00")


def test_files_are_dropped_or_pasted(visit, bob):
    give = """([kind, name, text]) => {
        const data = new DataTransfer();
        data.items.add(new File([text], name));
        const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
        const event = new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options);
        document.querySelector(".composer textarea").dispatchEvent(event);
    }"""
    page = visit(bob, "/chat")
    expect(page.locator(".welcome")).to_be_visible()
    page.evaluate(give, ["drop", "may.csv", "date,description,amount\n2027-05-20,Bakery,-6.20\n2027-05-21,Pay,900"])
    page.evaluate(give, ["paste", "wrong.bin", "x"])
    expect(page.locator(".attached li")).to_have_count(2)
    look(page, "chat-files")
    button(page, "Remove wrong.bin").click()
    button(page, "Send").dblclick()
    expect(button(reply(page, 0), "Undo")).to_be_visible()
    expect(page.locator(".said")).to_contain_text("may.csv")
    assert sorted(bob.amounts()) == ["6.20", "900.00"]
    look(page, "chat-import")


@pytest.mark.parametrize("screen", ["phone"])
def test_a_voice_message_shows_what_was_heard(visit, new_keeper):
    with ScriptedTranscriber() as transcriber:
        transcriber.script("lunch 28")
        person = Person.new(new_keeper(**transcriber.settings))
        page = visit(person, "/chat")
        button(page, "Record a voice message").click()
        expect(page.locator(".recording")).to_contain_text(re.compile(r"0:(?!00)"))
        look(page, "chat-recording")
        button(page, "Send the recording").click()
        expect(reply(page, 0).locator(".heard")).to_contain_text("lunch 28")
    assert person.amounts() == ["28.00"]
    look(page, "chat-heard")


def test_conversations_are_found_renamed_and_deleted(visit, bob, screen):
    for thread, text in [("trip", "hotel 120"), ("trip", "museum tickets 24"), ("home", "groceries 60")]:
        bob.say(text, thread=thread)
    page = visit(bob, "/chat")
    expect(page.get_by_role("heading", level=1)).to_have_text("groceries 60")
    if screen == "phone":
        button(page, "Conversations").click()
    expect(page.locator(".conversation")).to_have_count(2)
    look(page, "chat-conversations")
    page.get_by_role("searchbox").fill("muse")
    expect(page.locator(".conversation")).to_have_count(1)
    page.locator(".conversation a").click()
    expect(page.locator(".said")).to_have_count(2)

    button(page, "Rename or delete").click()
    page.get_by_label("Title").fill("Lisbon")
    look(page, "chat-rename")
    button(page, "Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Lisbon")
    button(page, "Rename or delete").click()
    button(page, "Delete").click()
    expect(page.locator(".welcome")).to_be_visible()
    button(page, "Undo").click()
    eventually(lambda: "Lisbon" in bob.call("conversation_list").text)
    assert len(bob.amounts()) == 3


@pytest.mark.parametrize("screen", ["phone"])
def test_without_a_model_it_offers_examples_and_charts_every_day(visit, bob):
    for text in ("rent 900 on June 1", "taxi 30 on June 4", "lunch 12"):
        bob.say(text, thread="earlier")
    page = visit(bob, f"/chat/{bob.id}-new")
    expect(say(page, "write me a poem")).to_contain_text("I can keep your spending")
    say(page, "help").get_by_role("link", name="lent Sam 40").click()
    expect(box(page)).to_have_value("lent Sam 40")
    look(page, "chat-help")
    chart = say(page, "spending by day this month").get_by_role("slider")
    chart.press("ArrowRight")
    expect(chart).to_have_attribute("aria-valuetext", "Jun 2: $0.00")
    say(page, "uber 18")
    look(page, "chat-trend")


@one_size
def test_a_turn_that_was_cut_off_long_ago_waits_to_be_finished(visit, bob, clock):
    bob.say("lunch 12")
    with bob.keeper.unit(bob.id) as unit:
        turns.begin(unit.connection, bob.id, bob.thread(), "m2", "dinner 31", unit.moment)
    clock.advance(hours=1)
    page = visit(bob, "/chat")
    expect(page.get_by_text("interrupted")).to_be_visible()
    assert bob.amounts() == ["12.00"]
    button(page, "Finish it").click()
    expect(reply(page, 1)).to_contain_text("$31.00")


@one_size
def test_a_long_conversation_opens_at_its_end_and_goes_back_without_a_jump(visit, bob):
    for amount in range(1, 36):
        bob.say(f"coffee {amount}")
    page = visit(bob, "/chat")
    expect(page.get_by_text("coffee 35", exact=True)).to_be_in_viewport()
    button(page, "Earlier messages").click()
    expect(page.locator(".said")).to_have_count(35)
    expect(page.get_by_text("coffee 6", exact=True)).to_be_in_viewport()
    button(page, "Go to the latest message").click()
    expect(page.get_by_text("coffee 35", exact=True)).to_be_in_viewport()

    write(page, "start a new conversation")
    expect(page.locator(".welcome")).to_be_visible()


@pytest.mark.parametrize("screen", ["phone"])
def test_questions_are_looked_up_in_the_knowledge_bases_that_are_on(visit, bob, tmp_path):
    (tmp_path / "boiler.md").write_text("# Boiler\n\nThe boiler pressure should be 1.5 bar.", encoding="utf-8")
    assert bob.keeper.add_documents(bob.id, "House", tmp_path).ok
    page = visit(bob, "/chat", theme="dark")
    expect(button(page, "Knowledge bases")).to_be_visible()
    expect(say(page, "what should the boiler pressure be?")).to_contain_text("1.5 bar")
    button(page, "Knowledge bases").click()
    page.get_by_role("switch", name="House").uncheck()
    look(page, "chat-knowledge")
    page.keyboard.press("Escape")
    expect(button(page, "Knowledge bases")).to_be_focused()
    expect(say(page, "what should the boiler pressure be?")).not_to_contain_text("1.5 bar")


@one_size
def test_the_file_that_failed_stays_in_view_among_those_that_did_not(visit, bob):
    page = visit(bob, "/chat")
    files = {"broken.xlsx": b"PK\x03\x04 cut short"}
    files |= {f"{n}.csv": f"Date,Text,Amount\n2027-05-2{n},Shop {n},-{n}.00\n".encode() for n in range(1, 9)}
    page.locator(".composer input").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    )
    expect(page.locator(".attached li")).to_have_count(9)
    button(page, "Send").click()
    expect(reply(page, 0).locator(".notice", has_text="broken.xlsx")).to_be_in_viewport()
    assert len(bob.amounts()) == 8


def test_a_member_shares_a_turn_and_forgets_what_another_told(visit, server, bob):
    page = visit(bob, "/chat")
    say(page, "remember that my locker is zq77")
    say(page, "lunch 28")
    button(page, "Share with administrators").last.click()
    button(page, "Share").click()
    expect(button(page, "Stop sharing with administrators")).to_be_visible()
    look(page, "chat-shared")
    write(page, "forget the locker")
    expect(page.locator(".said-bubble p")).to_have_text(["lunch 28", "forget the locker"])
    button(page.locator(".reply").last, "Undo").click()
    expect(page.locator(".said-bubble p").first).to_have_text("remember that my locker is zq77")
