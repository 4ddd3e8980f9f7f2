"""In a real browser: pages follow changes made elsewhere, reminders pop up, and pushes become notifications."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from daykeeper.tests.app.web.browsing import look
from daykeeper.tests.support.person import SHANGHAI, Person
from daykeeper.tests.support.push_service import PushService

# Chromium can subscribe only with Google's service, so this one call is answered with the local service's subscription.
SUBSCRIBING = """
const made = %s;
const kept = () => (localStorage.subscribed ? { ...made, toJSON: () => made, unsubscribe: async () => delete localStorage.subscribed } : null);
PushManager.prototype.getSubscription = async () => kept();
PushManager.prototype.subscribe = async ({ applicationServerKey }) => ((localStorage.subscribed = applicationServerKey), kept());
"""  # noqa: E501
SHOWN = "registration.getNotifications().then((all) => all.map((each) => [each.body, each.actions.length]))"
TAPPING = """async (action) => {
  const [notification] = await registration.getNotifications();
  const event = new NotificationEvent("notificationclick", { notification, action });
  await new Promise((done) => dispatchEvent(Object.assign(event, { waitUntil: (work) => work.then(done) })));
}"""


def until(page, condition):
    """Playwright handles the browser's events only while it is itself waiting."""
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(100)
    raise AssertionError("It never came true.")


def streams(person):
    return person.keeper.database.listener.followers_of(person.id)


def another_tab(page, path):
    tab = page.context.new_page()
    tab.goto(path)
    return tab


def ring(person, clock, **after):
    clock.advance(**after)
    person.keeper.deliver_due()


def test_two_tabs_and_the_terminal_stay_in_step(visit, ann, database_url):
    ledger = visit(ann, "/ledger")
    chat = another_tab(ledger, "/chat")
    until(ledger, lambda: streams(ann))
    chat.get_by_role("textbox").fill("lunch at Lanzhou Noodles 28")
    chat.get_by_role("button", name="Send", exact=True).click()
    expect(ledger.get_by_text("Lanzhou Noodles")).to_be_visible()

    program = (
        "import sys; from daykeeper import Daykeeper;"
        "Daykeeper(database_url=sys.argv[1]).call(sys.argv[2], 'ledger_update', ids=[1], note='Dumpling House')"
    )
    subprocess.run([sys.executable, "-c", program, database_url, ann.id], check=True)
    expect(ledger.get_by_text("Dumpling House")).to_be_visible()


@pytest.mark.parametrize("screen", ["desktop"])
def test_eight_tabs_share_one_stream_which_passes_on_when_its_tab_closes(visit, ann, clock):
    ann.say("remind me in 5 minutes to stretch")
    first = visit(ann, "/settings/notifications")
    until(first, lambda: streams(ann))
    *others, last = [another_tab(first, "/settings/notifications") for _ in range(7)]
    expect(last.get_by_role("switch")).to_be_visible()
    assert streams(ann) == 1
    first.close()
    ring(ann, clock, minutes=5)
    expect(last.get_by_role("region", name="Reminder")).to_contain_text("stretch")
    for tab in others:
        tab.close()


def test_a_reminder_pops_up_everywhere_and_is_snoozed_then_done(visit, ann, clock):
    ann.say("remind me in 5 minutes to take the bread out of the oven")
    here, there = visit(ann, "/settings"), visit(ann, "/settings", theme="dark")
    pop_up, other = (page.get_by_role("region", name="Reminder") for page in (here, there))
    ring(ann, clock, minutes=5)
    expect(other).to_contain_text("take the bread out of the oven")
    look(there, "pop-up")
    pop_up.get_by_role("button", name="Snooze 10 min").click()
    expect(other).to_be_hidden()

    ring(ann, clock, minutes=10)
    pop_up.get_by_role("button", name="Later").click()
    here.get_by_role("button", name="In 1 hour").click()
    expect(other).to_be_hidden()
    assert ann.reminders() == [("take the bread out of the oven", "2027-06-09T11:15")]

    ring(ann, clock, hours=1)
    other.get_by_role("button", name="Done").click()
    expect(pop_up).to_be_hidden()
    assert ann.do("schedule_overdue") == []
    there.get_by_role("button", name="Undo").click()
    pop_up.get_by_role("button", name="Dismiss").click()
    expect(other).to_be_hidden()
    assert len(ann.do("schedule_overdue")) == 1


@pytest.mark.parametrize("screen", ["phone"])
def test_a_push_is_shown_with_no_page_open_and_answered_from_the_notification(
    visit, serve, browsers, new_keeper, new_database_url, clock
):
    keeper = new_keeper(private_destinations=["127.0.0.1/32"], database_url=new_database_url())
    ann, server = Person.new(keeper, timezone=SHANGHAI), serve(keeper)
    with PushService() as service:
        phone = service.subscribe(server.browser(ann).get("/push").json()["public_key"])
        page = visit(ann, "/settings", server=server, service_workers="allow", permissions=["notifications"])
        page.context.add_init_script(SUBSCRIBING % json.dumps(phone.subscription))
        page.goto("/settings/notifications")
        page.evaluate("navigator.serviceWorker.ready.then(() => null)")
        page.get_by_role("switch").check()
        expect(page.get_by_role("button", name="Send a test")).to_be_visible()
        assert page.evaluate("localStorage.subscribed") == phone.server_key
        look(page, "notifications")

        # Signing in again ends the session that the subscription was tied to, and it moves to the new one.
        page.goto(server.link(ann))
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.get_by_role("button", name="Use the link instead").click()
        page.goto("about:blank")
        ann.say("remind me in 5 minutes to stretch")
        ring(ann, clock, minutes=5)

    [message], [worker], registrations = phone.messages, page.context.service_workers, []
    devtools = page.context.new_cdp_session(page)
    devtools.on("ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"]))
    devtools.send("ServiceWorker.enable")
    until(page, lambda: registrations)
    to = {"origin": server.url, "registrationId": registrations[0]["registrationId"]}
    devtools.send("ServiceWorker.deliverPushMessage", to | {"data": json.dumps(message)})
    until(page, lambda: worker.evaluate(SHOWN) == [[message["body"], 2]])

    cookies = page.context.cookies()
    page.context.clear_cookies()
    browsers.allow("status of 401")
    worker.evaluate(TAPPING, "done")
    until(page, lambda: "nothing has changed" in str(worker.evaluate(SHOWN)))
    page.context.add_cookies(cookies)
    worker.evaluate(TAPPING, "snooze")
    assert ann.reminders() == [("stretch", "2027-06-09T10:15")]
    page.goto("/settings/notifications")
    page.get_by_role("switch").uncheck()
    until(page, lambda: ann.do("destination_list") == [])
