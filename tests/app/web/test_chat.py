"""Chat over HTTP."""

import json
import shutil
import threading
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

from daykeeper.app.web.runs import MAX_RUNS
from daykeeper.storage.errors import DatabaseUnavailable
from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.app.web.chatting import TALK, Slowly
from daykeeper.tests.support.person import Person
from daykeeper.tests.support.scripted_model import calls, says, stalls
from daykeeper.tests.support.scripted_transcriber import ScriptedTranscriber, recording


class Chat:
    def __init__(self, client, person):
        self.client, self.thread = client, person.thread()

    def post(self, text, path="messages", **more):
        return self.client.post(f"/chat/{path}", json={"text": text, "thread": self.thread} | more)

    def say(self, text, **more):
        return self.post(text, **more).raise_for_status().json()

    def events(self, text, **more):
        with self.client.stream("POST", "/chat/stream", json={"text": text, "thread": self.thread} | more) as response:
            lines = filter(None, response.raise_for_status().iter_lines())
            for name, data in zip(lines, lines, strict=True):
                yield name.removeprefix("event: "), json.loads(data.removeprefix("data: "))

    def turns(self):
        return self.client.get("/chat/turns", params={"thread": self.thread}).raise_for_status().json()["items"][::-1]

    def card(self, turn=-1, card=-1):
        return self.turns()[turn]["cards"][card]

    def undo(self, card):
        rows = [row["name"] for row in card["rows"]]
        return self.client.post("/undo", json={"change_id": card["change_id"], "rows": rows})


@pytest.fixture
def chat(api, ann):
    return Chat(api, ann)


@pytest.fixture
def eves(serve, eve):
    return Chat(serve(eve.keeper).client(eve), eve)


def test_a_message_sent_many_times_at_once_to_two_servers_is_booked_once(chat, ann, serve, new_keeper):
    other = Chat(serve(new_keeper()).client(ann), ann)
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda each: each.say("午饭 28", id="m1"), [chat, other] * 3))
    assert ann.amounts() == ["28.00"]
    assert all(each == replies[0] for each in replies)
    assert (replies[0]["routes"], replies[0]["usage"]["model_calls"]) == (["ledger"], 0)


def test_with_no_thread_or_id_the_current_conversation_and_the_key_stand_in(api, ann):
    first, again = (
        api.post("/chat/messages", json={"text": "taxi 35"}, headers={"Idempotency-Key": "k"}) for _ in "12"
    )
    assert first.json() == again.json()
    assert api.post("/chat/messages", json={"text": "make it 38"}).json()["thread"] == first.json()["thread"]
    assert ann.amounts() == ["38.00"]


def test_a_retry_with_no_thread_finds_its_turn_after_the_conversation_has_changed(api, ann):
    first = api.post("/chat/messages", json={"text": "taxi 35", "id": "m1"}).json()
    ann.do("conversation_new")
    assert api.post("/chat/messages", json={"text": "taxi 35", "id": "m1"}).json() == first
    assert ann.amounts() == ["35.00"]


def test_an_id_that_is_reused_for_other_text_or_another_file_is_refused(chat, ann):
    def statement(amount):
        content = f"Date,Description,Debit\n2027-06-01,tea,{amount}".encode()
        return [{"name": "a.csv", "base64": b64encode(content).decode()}]

    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda text: chat.post(text, id="m1"), ["lunch 28", "taxi 28"]))
    assert sorted(each.status_code for each in answers) == [200, 422]
    name, data = list(chat.events("bus 3", id="m1"))[-1]
    assert (name, data["status"], data["error"]["code"]) == ("error", 422, "call.key_reused")
    assert [chat.post("", id="m2", files=statement(each)).status_code for each in "445"] == [200, 200, 422]
    assert ann.amounts() == ["28.00", "4.00"]


def test_another_user_can_neither_read_nor_use_nor_stop_a_thread(chat, server, ann, bob):
    chat.say("lunch 28", id="m1")
    bobs = Chat(server.client(bob), ann)
    answers = [bobs.post("undo", path, id="m1") for path in ("messages", "stream", "stop")]
    answers.append(bobs.client.get("/chat/turns", params={"thread": chat.thread}))
    assert [each.status_code for each in answers] == [404] * 4
    assert bobs.client.get("/conversations", params={"thread": chat.thread}).json()["items"] == []
    assert ann.amounts() == ["28.00"]


def test_a_receipt_tells_what_has_become_of_its_row(chat, ann):
    def seen():
        card = chat.card(0)
        return card["rows"][0]["fate"], card["undo"], (card["rows"][0]["cells"] or {}).get("amount")

    chat.say("lunch 28")
    assert seen() == ("standing", "possible", "CN¥28.00")
    chat.say("make it 30")
    assert (seen(), chat.card()["rows"][0]["was"]) == (("changed", None, "CN¥30.00"), "lunch CN¥28.00")
    chat.say("delete it")
    assert seen() == ("deleted", None, None)
    ann.say("undo")
    ann.say("undo")
    assert seen() == ("standing", "possible", "CN¥28.00")
    assert [chat.card(n)["undo"] for n in (1, 2)] == ["done", "done"]
    chat.undo(chat.card(0)).raise_for_status()
    assert seen() == ("undone", "done", None)
    assert "¥28.00" in chat.card(0)["rows"][0]["line"]


def test_a_change_too_old_to_undo_is_not_called_undone(chat, ann, clock):
    chat.say("lunch 28")
    chat.say("taxi 35")
    clock.advance(days=8)
    ann.do("ledger_update", ids=[2], amount="36")
    cards = [turn["cards"][0] for turn in chat.turns()]
    assert [(each["rows"][0]["fate"], each["undo"]) for each in cards] == [("standing", None), ("changed", None)]


def test_each_card_of_a_turn_is_undone_alone(chat, ann):
    chat.say("打车35，另外明早8点提醒我交房租")
    chat.undo(chat.card(card=0)).raise_for_status()
    assert [each["undo"] for each in chat.turns()[0]["cards"]] == ["done", "possible"]
    assert (ann.amounts(), len(ann.reminders())) == ([], 1)


def test_an_old_button_neither_answers_nor_ends_a_newer_proposal(chat, ann):
    for text in ("coffee 4", "coffee 5", "taxi 20", "taxi 30"):
        chat.say(text)
    coffees, taxis = chat.say("delete all coffee entries"), chat.say("delete all taxi entries")
    late = chat.post("Yes", answers=coffees["turn_id"])
    assert (late.status_code, late.json()["error"]["code"]) == (409, "chat.outdated_button")
    assert [chat.card(n)["proposal"]["state"] for n in (-2, -1)] == ["lapsed", "open"]
    for _ in "12":
        chat.say(chat.card(5)["proposal"]["yes"], answers=taxis["turn_id"], id="yes")
    assert (ann.amounts(), chat.card(5)["proposal"]["state"]) == (["4.00", "5.00"], "applied")


def test_the_graph_refuses_a_button_that_was_overtaken_on_its_way(ann):
    for text in ("coffee 4", "coffee 5", "delete all coffee entries"):
        ann.say(text)
    late = ann.message("yes")
    late["input"]["messages"][0]["answers"] = int(ann.state["messages"][-1].id.removeprefix("reply-")) - 1
    assert "earlier message" in ann.keeper.graph.invoke(**late)["messages"][-1].content
    assert ann.amounts() == ["4.00", "5.00"]


@pytest.mark.parametrize(
    "texts", [("coffee 4", "coffee 5", "delete all coffee entries"), ("咖啡4", "咖啡5", "删掉所有咖啡")]
)
@pytest.mark.parametrize(
    ("words", "reason", "state"),
    [
        ("yes", "", "applied"),
        ("no", "", "rejected"),
        ("no_because", "yes", "rejected"),
        ("no_because", "留着吧", "rejected"),
    ],
)
def test_a_proposals_own_words_are_read_as_its_verdict(chat, texts, words, reason, state):
    asked = [chat.say(text) for text in texts][-1]
    chat.say(chat.card()["proposal"][words].replace("{reason}", reason), answers=asked["turn_id"])
    assert chat.card(2)["proposal"]["state"] == state


def test_a_choice_is_made_by_its_message(chat, ann):
    asked = [chat.say(text) for text in ("coffee 4", "coffee 5", "taxi 9", "delete the coffee")][-1]
    card = chat.card()
    assert ("\n" not in card["rest"], chat.turns()[-1]["is_awaited"]) == (True, True)
    chat.say(card["choices"][1]["say"], answers=asked["turn_id"])
    assert (ann.amounts(), chat.turns()[3]["is_awaited"]) == (["4.00", "9.00"], False)


def test_an_export_is_a_download_and_no_file_on_the_server(chat, server, keeper):
    chat.say("lunch 28")
    shutil.rmtree(keeper.settings.home / "exports", ignore_errors=True)  # Other tests share the home.
    [card] = chat.say("export my ledger")["cards"]
    assert "28.00" in chat.client.get(server.url + card["data"]["href"]).text
    assert not (keeper.settings.home / "exports").exists()


def test_a_large_import_is_undone_from_its_card(chat, ann):
    lines = ["date,description,amount", *(f"2027-05-{1 + n % 28:02},shop {n},-{n + 1}.00" for n in range(150))]
    chat.say("", files=[{"name": "may.csv", "base64": b64encode("\n".join(lines).encode()).decode()}])
    assert (len(ann.amounts()), chat.card()["undo"]) == (150, "possible")
    chat.undo(chat.card()).raise_for_status()
    assert (ann.amounts(), chat.card()["undo"]) == ([], "done")


def test_a_turn_outlives_its_client_and_another_server_has_the_reply(eves, eve, model, serve, new_keeper):
    with Slowly("Once upon a time. There", " was an **end**.") as story:
        model.script(TALK, story)
        events = eves.events("tell me a story", id="m1")
        assert next(data["text"] for _, data in events if data["text"]) == "Once upon a time."
        events.close()
        assert [turn["reply"] for turn in eves.turns()] == [None]
    name, turn = list(Chat(serve(new_keeper()).client(eve), eve).events("tell me a story", id="m1"))[-1]
    assert (name, turn["reply"], len(model.requests)) == ("turn", "Once upon a time. There was an **end**.", 2)
    assert {"tag": "strong", "children": ["end"]} in turn["cards"][0]["markdown"][0]["children"]


def test_progress_names_the_tool_and_the_reply_lists_what_only_the_model_saw(eves, model):
    with Slowly("", "It is 42.") as wording:
        model.script(TALK, calls("calculator", expression="6*7"), wording)
        events = eves.events("six sevens?")
        assert next(data["tool"] for _, data in events if data["tool"]) == "Calculate"
    [lookup] = list(events)[-1][1]["lookups"]
    assert (lookup["title"], lookup["about"]) == ("Calculate", "6*7")


@pytest.mark.parametrize("elsewhere", [False, True])
def test_a_stop_ends_the_turn_and_frees_its_thread(eves, eve, model, serve, new_keeper, elsewhere):
    stopper = Chat(serve(new_keeper()).client(eve), eve) if elsewhere else eves
    model.script(TALK, stalls(), TALK, says("Hello."))
    events = eves.events("tell me a story", id="m1")
    next(events)
    eventually(lambda: len(model.requests) == 2)
    stopped = stopper.say("", path="stop", id="m1")
    assert stopped["cards"][0]["code"] == "turn.stopped"
    assert list(events)[-1] == ("turn", stopped)
    assert eves.say("hi")["reply"] == "Hello."


def test_a_failure_after_the_stream_began_is_its_last_event_and_the_message_can_be_sent_again(
    chat, ann, keeper, monkeypatch
):
    def unavailable(*_):
        raise DatabaseUnavailable("It is restarting.")

    with monkeypatch.context() as patch:
        patch.setattr(keeper.database.locks, "ahold", unavailable)
        name, data = list(chat.events("lunch 28", id="m1"))[-1]
    assert (name, data["status"], data["error"]["code"]) == ("error", 503, "http.unavailable")
    assert list(chat.events("lunch 28", id="m1"))[-1][0] == "turn"
    assert ann.amounts() == ["28.00"]


def test_a_search_of_documents_is_titled_by_its_knowledge_base(chat, ann, tmp_path):
    (tmp_path / "boiler.md").write_text("The boiler pressure should be 1.5 bar.", encoding="utf-8")
    assert ann.keeper.add_documents(ann.id, "House", tmp_path).ok
    bases = chat.client.get("/chat/options").json()["knowledge_bases"]
    chat.say("what should the boiler pressure be?", knowledge_bases=bases)
    assert chat.card()["title"] == "House"


def test_a_message_that_is_stopped_before_it_arrives_does_nothing(chat, ann):
    chat.say("lunch 28", path="stop", id="m1")
    assert chat.say("lunch 28", id="m1")["cards"][0]["code"] == "turn.stopped"
    assert ann.amounts() == []


def test_many_turns_waiting_on_a_model_leave_the_server_free(with_model, model, serve):
    waiting = [with_model()]
    server = serve(waiting[0].keeper)
    waiting += [Person.new(server.keeper) for _ in range(3)]
    model.respond = lambda _: stalls()
    chats = [Chat(server.client(each), each) for each in waiting]
    messages = [(chat, {"thread": f"{chat.thread}/{n}", "id": "m"}) for chat in chats for n in range(MAX_RUNS)]
    for chat, message in messages:
        next(chat.events("tell me a long story about a fox", **message))
    eventually(lambda: len(model.requests) == len(messages))

    assert chats[0].post("lunch 28").json()["error"]["code"] == "chat.too_many"
    other = Person.new(server.keeper)
    assert Chat(server.client(other), other).say("lunch 28")["routes"] == ["ledger"]
    for chat, message in messages:
        chat.say("", path="stop", **message)


def test_recordings_that_wait_for_their_transcripts_leave_the_server_free(new_keeper, serve):
    arrived, may_answer = [], threading.Event()

    class Slow(ScriptedTranscriber):
        def answer(self, request):
            arrived.append(request)
            may_answer.wait(120)
            return 200, {"text": "thanks"}

    with Slow() as transcriber:
        server = serve(new_keeper(**transcriber.settings))
        *speakers, typist = (Chat(server.client(each), each) for each in [Person.new(server.keeper) for _ in "1234"])
        try:
            for n, chat in enumerate(speakers * 11):  # One more than the most threads that a loop ever has.
                sound = {"media_type": "audio/wav", "base64": b64encode(recording("wav", pitch=200 + n)).decode()}
                next(chat.events("", files=[sound]))
            eventually(lambda: len(arrived) == 33)
            assert typist.say("lunch 28")["routes"] == ["ledger"]
        finally:
            may_answer.set()


def test_conversations_are_searched_renamed_deleted_and_brought_back(api, ann):
    def listed(**query):
        return api.get("/conversations", params=query).raise_for_status().json()

    for thread, text in [("a", "lunch 28"), ("b", "打车35"), ("a", "taxi to the airport 100% 90")]:
        ann.say(text, thread=thread)
    first = listed(limit=1)
    [a], [b] = first["items"], listed(limit=1, cursor=first["next_cursor"])["items"]
    assert (a["title"], b["title"]) == ("lunch 28", "打车35")
    assert [[each["id"] for each in listed(q=q)["items"]] for q in ("airp", "打车", "%", "_")] == [
        [a["id"]],
        [b["id"]],
        [a["id"]],
        [],
    ]
    api.patch(f"/conversations/{b['id']}", json={"title": "Rides"}).raise_for_status()
    assert listed(q="ride")["items"][0]["thread"] == ann.thread("b")

    deleted = api.delete(f"/conversations/{b['id']}").json()
    assert (listed(q="打车")["items"], api.get("/chat/turns", params={"thread": b["thread"]}).json()["items"]) == (
        [],
        [],
    )
    api.post("/undo", json={"change_id": deleted["change_id"]}).raise_for_status()
    assert [each["title"] for each in listed()["items"]] == ["lunch 28", "Rides"]
