import threading

import pytest

from daykeeper.domain.conversation.background_tasks import MAX_UNFINISHED
from daykeeper.tests.support.loopback import Loopback
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import calls
from daykeeper.tests.support.scripted_router import to
from daykeeper.tools import Risk, Toolset, View, tool
from daykeeper.tools.errand import Errand

PATIENCE = 60


class Survey:
    """Tools whose second step waits until it is let go."""

    def __init__(self):
        self.done, self.arrived, self.go = [], threading.Semaphore(0), threading.Event()

        def work(errand: Errand, street: str) -> str:
            first = errand.step("North side", lambda: self.count("north"))
            return f"{street}: {first + errand.step('South side', lambda: self.count('south'))} houses"

        def declared(name, **options):
            return tool(Toolset.CONVERSATION, title="Survey", background=True, name=name, **options)(work)

        self.tools = [
            declared("survey", risk=Risk.READ),
            declared("survey_save", risk=Risk.WRITE, then=lambda call, text: View(call.memories.save(text).memory)),
            declared("survey_test", risk=Risk.CONFIRM),
            declared("hasty", risk=Risk.READ, timeout=0.2),
        ]

    def count(self, side):
        if side == "south":
            self.arrived.release()
            self.go.wait(PATIENCE)
        self.done.append(side)
        return 2

    def halfway(self):
        assert self.arrived.acquire(timeout=PATIENCE)


@pytest.fixture
def survey():
    yield (made := Survey())
    made.go.set()


@pytest.fixture
def keeper(new_keeper, survey):
    return new_keeper(tools=survey.tools, private_destinations=["127.0.0.1/32"])


def notices(person):
    return [text for text, _, _ in person.notifications()]


def in_thread(work):
    (thread := threading.Thread(target=work)).start()
    return thread


def test_a_task_gives_a_token_at_once_shows_its_steps_and_notifies_once(ann, survey):
    ann.keeper.start_workers()
    assert ann.do("survey", street="Elm Street")["id"] == 1
    survey.halfway()
    assert ann.say("my background tasks") == "Background tasks\n#1  Survey · Elm Street · running · South side"
    assert ann.call("task_await", seconds=0).text.splitlines()[1:] == ["✓ North side", "… South side"]
    survey.go.set()
    assert ann.do("task_await", task=1, seconds=PATIENCE)["result"] == "Elm Street: 4 houses"
    assert ann.keeper.inbox(ann.id) == ["Background task #1 is done: Survey · Elm Street\nElm Street: 4 houses"]
    assert [each["text"] for each in ann.export()["background_tasks"]] == ["Elm Street: 4 houses"]
    assert "4 houses" in ann.say("后台任务1怎么样了")


def test_its_end_reaches_the_users_destinations_once(ann, survey):
    class Phone(Loopback):
        def answer(self, request):
            received.append(request.body.decode())
            return 200, {}

    received = []
    survey.go.set()
    with Phone() as phone:
        ann.do("destination_insert", url=phone.url.replace("http", "json"))
        ann.do("survey", street="Elm Street")
        for _ in range(2):
            ann.keeper.run_jobs()
            ann.keeper.deliver_due()
    assert sum("4 houses" in each for each in received) == 1


def test_a_retried_message_or_call_starts_one_task(with_model, model, survey):
    eve = with_model(tools=survey.tools, local_reader=False)
    model.script(to("conversation", "talk"), calls("survey", street="Elm Street"))
    assert eve.say("survey Elm Street", id="m1") == eve.say("survey Elm Street", id="m1")
    racing = [in_thread(lambda: eve.call("survey", street="Oak Road", idempotency_key="k")) for _ in range(4)]
    for each in racing:
        each.join()
    assert [each["title"] for each in eve.do("task_list")] == ["Survey · Oak Road", "Survey · Elm Street"]


def test_with_no_worker_the_user_is_told_and_nothing_waits_in_vain(ann, survey):
    for outcome in (ann.call("survey", street="Elm Street"), ann.call("task_list"), ann.call("task_await")):
        assert "No worker is running" in outcome.text
    assert survey.done == []


def test_a_user_has_three_tasks_at_most_and_sees_only_their_own(ann, bob):
    for _ in range(MAX_UNFINISHED):
        ann.do("survey", street="Elm Street")
    assert ann.call("survey", street="Oak Road").code == "task.too_many"
    assert (bob.do("task_list"), bob.call("task_cancel", task=1).code) == ([], "task.no_such_id")
    assert "Which one" in ann.say("cancel the background task")
    assert "Cancelled background task #3" in ann.say("1")
    assert ann.do("survey", street="Oak Road")["id"] == 4


def test_a_long_task_holds_up_no_other_task_and_no_other_write(ann, bob, survey):
    ann.keeper.start_workers()
    ann.do("survey_save", street="Elm Street")
    survey.halfway()
    bob.do("survey", street="Oak Road")
    survey.halfway()
    ann.say("lunch 28")
    assert (ann.amounts(), survey.done) == (["28.00"], ["north", "north"])


def test_a_cancelled_task_changes_nothing_and_says_no_more(ann, survey):
    ann.do("survey_save", street="Elm Street")
    running = in_thread(ann.keeper.run_jobs)
    survey.halfway()
    assert "已取消后台任务 #1" in ann.say("取消后台任务1")
    survey.go.set()
    running.join()
    assert (ann.memories(), notices(ann), ann.call("task_cancel", task=1).code) == ([], [], "task.over")


def test_a_tasks_write_has_a_receipt_and_can_be_undone(ann, survey):
    survey.go.set()
    ann.do("survey_save", street="Elm Street")
    ann.keeper.run_jobs()
    assert ann.memories() == ["Elm Street: 4 houses"]
    assert "#1  Elm Street: 4 houses" in notices(ann)[0]
    ann.do("undo")
    assert ann.memories() == []


def test_undo_after_starting_a_task_does_not_take_an_earlier_change_unasked(ann):
    ann.say("lunch 28")
    ann.do("survey", street="Elm Street")
    ann.say("undo")
    assert (ann.awaiting, ann.amounts()) == ("confirmation", ["28.00"])


def test_a_task_that_runs_out_of_time_is_reported_as_failed(ann):
    ann.do("hasty", street="Elm Street")
    ann.keeper.run_jobs()
    [notice] = notices(ann)
    assert notice.startswith("Background task #1 failed") and "took too long" in notice


@pytest.mark.parametrize(("name", "ending"), [("survey", "4 houses"), ("survey_test", "may or may not")])
def test_closing_hands_a_task_to_the_next_worker_unless_it_may_run_only_once(new_keeper, survey, name, ending):
    ann = Person.new(first := new_keeper(tools=survey.tools))
    if proposal := ann.call(name, street="Elm Street").proposal_id:
        assert ann.do("task_list") == []
        first.confirm(ann.id, proposal)
    first.start_workers()
    survey.halfway()
    first.close()
    survey.go.set()
    ann = ann.on(new_keeper(tools=survey.tools))
    ann.keeper.run_jobs()
    [notice] = notices(ann)
    assert ending in notice and survey.done.count("north") == 1


def test_a_disabled_users_tasks_are_cancelled_whether_running_or_waiting(ann, survey):
    ann.do("survey_save", street="Elm Street")
    running = in_thread(ann.keeper.run_jobs)
    survey.halfway()
    with ann.disabled():
        ann.do("survey_save", street="Oak Street")
        survey.go.set()
        running.join()
        ann.keeper.run_jobs()
    ann.keeper.run_jobs()
    assert [each["status"] for each in ann.do("task_list")] == ["cancelled"] * 2
    assert (survey.done, ann.memories(), notices(ann)) == (["north", "south"], [], [])
