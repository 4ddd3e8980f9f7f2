"""A tap does what it was meant to, and nothing is hidden under a notice or broken by large text."""

import pytest
from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look, press
from daykeeper.tests.app.web.test_chat_page import button, say
from daykeeper.tests.app.web.test_live_pages import ring
from daykeeper.tests.app.web.test_shell import with_kit

COVERED = """(selector) => [...document.querySelectorAll(selector)].filter((each) => {
    const { x, y, width, height } = each.getBoundingClientRect();
    const isUnder = (down) => {
        const notice = document.elementFromPoint(x + width / 2, y + down * height)?.closest(".toast, .alert");
        return notice && !notice.contains(each);
    };
    return width > 1 && [0.1, 0.9].some(isUnder);
}).map((each) => each.outerHTML)"""

BROKEN_NUMBERS = r"""() => {
    const [texts, broken] = [document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT), []];
    while (texts.nextNode()) {
        const node = texts.currentNode;
        if (node.parentElement.closest(".unseen, .table")) continue;
        for (const { 0: number, index } of node.data.matchAll(/\d[\d,]*\.\d\d/g)) {
            const range = new Range();
            range.setStart(node, index);
            range.setEnd(node, index + number.length);
            const [first, second] = range.getClientRects();
            const edge = node.parentElement.closest(".stat, .card, .list, .panel, main").getBoundingClientRect();
            if (second || first?.right > edge.right + 1) broken.push(`${node.parentElement.className}: ${node.data}`);
        }
    }
    return broken;
}"""


@pytest.fixture
def database_url(new_database_url):
    """Every user's reminders are delivered together."""
    return new_database_url()


def middle(control):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(page, screen, control, *, then):
    """Both halves are stamped 200 ms apart, and the second comes once `then` has appeared, on top of it."""
    device, start = page.context.new_cdp_session(page), page.evaluate("Date.now()") / 1000

    def tap(count, x, y):
        when = {"timestamp": start + 0.2 * count}
        if screen == "phone":
            device.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}], **when})
            device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], **when})
        else:
            for kind in ("mousePressed", "mouseReleased"):
                event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": count}
                device.send("Input.dispatchMouseEvent", event | when)

    x, y = middle(control)
    tap(1, x, y)
    expect(then).to_be_visible()
    place = {"position": "fixed", "left": f"{x - 20}px", "top": f"{y - 15}px"}
    then.evaluate("(element, place) => Object.assign(element.style, place)", place)
    tap(2, x, y)
    then.evaluate("(element) => element.removeAttribute('style')")


def test_the_second_half_of_a_double_tap_presses_nothing_new(visit, screen, bob):
    for text in ("taxi 20", "taxi 30"):
        bob.say(text, thread="earlier")
    page, undos = visit(bob, f"/chat/{bob.id}-new"), []
    page.on("request", lambda request: request.url.endswith("/undo") and undos.append(request))
    confirm = button(say(page, "delete all taxi entries"), "Confirm")
    double_tap(page, screen, confirm, then=button(page, "Undo"))
    assert (undos, bob.amounts()) == ([], [])
    press(page, "Undo")
    expect(page.get_by_text("Undone").first).to_be_visible()
    assert (len(undos), bob.amounts()) == (1, ["20.00", "30.00"])

    page.goto("/ledger")
    double_tap(page, screen, button(page, "Add entry").first, then=button(page, "Close"))
    page.get_by_label("Amount").fill("5")


@pytest.mark.parametrize(("language", "done"), [("en", "Done"), ("zh", "完成")])
def test_due_reminders_and_toasts_cover_no_control(visit, ann, clock, language, done):
    for what in ("take the bread out of the oven", "call the dentist", "water the plants"):
        ann.say(f"remind me in 5 minutes to {what}")
    ann.say("remind me tomorrow at 3pm to pay the rent")
    ring(ann, clock, minutes=5)
    page = visit(ann, "/chat", language=language)
    expect(page.locator(".receipt").last).to_contain_text("15:00")
    press(page.locator(".alert"), done)
    expect(page.locator(".toast")).to_be_visible()
    expect(page.locator(".alert")).to_contain_text("call the dentist")
    assert page.evaluate(COVERED, ".alert p, .alert button, .chat-bar button, .composer textarea") == []
    look(page, f"notices-chat-{language}")

    with_kit(page, 'kit.toast("Saved", { seconds: Infinity });')
    for name in ("calendar", "today", "ledger"):
        page.locator(f'nav a[href="/{name}"]').click()
        expect(page.locator(".page-head")).to_be_visible()
        expect(page.locator(".loading")).to_have_count(0)
        assert page.evaluate(COVERED, ".alert p, .page-head :is(a, button), nav a") == []
        look(page, f"notices-{name}-{language}")
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        last, toast = (page.locator(each).first.bounding_box() for each in (".page > :last-child", ".toast"))
        assert last["y"] + last["height"] <= toast["y"]
    page.locator(".page-head .button.primary").click()
    expect(page.locator(".sheet .toast").last).to_be_visible()
    assert page.evaluate(COVERED, ".sheet :is(button, input, h2)") == []
    look(page, f"notices-sheet-{language}")


@pytest.mark.parametrize("screen", ["phone"])
def test_large_text_breaks_no_number(visit, ann):
    for text in ("rent 12345.67", "salary 234567.89", "set my budget to 20000 a month", "how much did I spend?"):
        ann.say(text)
    ann.do("ledger_insert", amount="1234.56", currency="EUR", note="hotel")
    page, broken = visit(ann, "/settings"), {}
    for path in ("today", "ledger", "ledger/budgets", "chat"):
        page.goto(f"/{path}")
        expect(page.locator("main")).to_contain_text("12,345.67")
        expect(page.locator(".loading")).to_have_count(0)
        for size in ("130%", "200%"):
            page.evaluate("(size) => document.documentElement.style.fontSize = size", size)
            broken[path, size] = page.evaluate(BROKEN_NUMBERS)
        look(page, f"large-{path.replace('/', '-')}")
    assert {where: found for where, found in broken.items() if found} == {}
