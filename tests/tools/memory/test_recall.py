"""Search by meaning, with a real model from the hub and with a server on loopback, and by time and context."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import psycopg
import pytest
from huggingface_hub import hf_hub_download
from sqlalchemy import text

from daykeeper.adapters.embedders import LocalEmbedder
from daykeeper.storage.binaries import bundled_folders
from daykeeper.tests.support.person import Person

MODEL = "Xenova/all-MiniLM-L6-v2"
NOTES = ["My laptop is a ThinkPad", "We adopted a beagle in spring", "The violin needs new strings"]


def found(person, query, **more):
    return [each["content"] for each in person.do("memory_search", query=query, **more)]


def knowing(keeper):
    person = Person.new(keeper)
    for note in NOTES:
        person.do("memory_save", content=note)
    return person


def scalar(person, query):
    with person.keeper.database.transaction() as connection:
        return connection.scalar(text(query), {"user": person.id})


def models(person):
    return scalar(person, "SELECT array_agg(model) FROM embeddings WHERE user_id = :user")


def with_pgvector():
    if not (folder := os.environ.get("TEST_PGVECTOR_BIN")):
        pytest.fail("Name the bin folder of a Postgres with pgvector in TEST_PGVECTOR_BIN to run this test.")
    return Path(folder)


@pytest.fixture(
    params=[pytest.param(each, marks=pytest.mark.installs) for each in ("in process", "pgvector", "the fallback wheel")]
)
def either_ranker(request, new_keeper, new_database_url, tmp_path):
    if request.param != "in process":
        binaries = with_pgvector() if request.param == "pgvector" else bundled_folders()[0]
        place = {"database_url": None, "home": tmp_path / "home", "postgres_bin": binaries}
    else:
        place = {"database_url": new_database_url()}
        with psycopg.connect(place["database_url"]) as connection:
            connection.execute("DROP SCHEMA public")  # Where pgvector would go, should this server have it.
    person = knowing(new_keeper(embedding_model=MODEL, **place))
    yield person
    assert scalar(person, "SELECT count(*) FROM pg_extension WHERE extname = 'vector'") == (request.param == "pgvector")


def test_a_memory_and_a_passage_are_found_by_meaning_and_only_while_they_stand(either_ranker, tmp_path):
    ann = either_ranker
    assert found(ann, "what breed is our dog?") == [NOTES[1]]
    assert found(ann, "which computer do I own") == [NOTES[0]]
    assert ann.call("memory_search", query="capital of Peru").text.startswith("I don't know")
    assert found(Person.new(ann.keeper), "what breed is our dog?") == []
    ann.do("memory_delete", match="beagle")
    assert found(ann, "what breed is our dog?") == []
    ann.do("undo")
    ann.do("memory_update", match="violin", content="The tomatoes need water")
    assert (found(ann, "dog"), found(ann, "vegetable plants"), found(ann, "fiddle")) == (
        [NOTES[1]],
        ["The tomatoes need water"],
        [],
    )

    (tmp_path / "car.md").write_text("# Tyres\n\nInflate to 2.4 bar.\n\n# Radio\n\nHold the dial to store a station.")
    ann.keeper.add_documents(ann.id, "car", tmp_path / "car.md")
    state = ann.keeper.graph.invoke(**ann.message("what is the right wheel air pressure?", knowledge_bases=["car"]))
    assert "car.md · Tyres · line 1" in state["messages"][-1].content


@pytest.mark.installs
def test_a_change_of_model_embeds_everything_again(new_keeper, new_database_url, clock, tmp_path):
    url = new_database_url()
    ann = knowing(new_keeper(embedding_model=MODEL, database_url=url))
    clock.advance(minutes=2)
    ann.keeper.run_jobs()
    assert models(ann) == [MODEL] * 3
    for file in ("tokenizer.json", "onnx/model.onnx"):
        shutil.copy(hf_hub_download(MODEL, file), tmp_path)
    ann = ann.on(new_keeper(embedding_model=str(tmp_path), database_url=url))
    assert found(ann, "what breed is our dog?") == [NOTES[1]]
    assert models(ann) == [str(tmp_path)] * 3
    ann.do("memory_delete", match="beagle")
    clock.advance(days=1)
    ann.keeper.run_jobs()
    assert len(models(ann)) == 2


class _Embeddings(BaseHTTPRequestHandler):
    """Knows that a beagle is a dog, and nothing else."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], request["model"]))
        vectors = [[3, 1e-60] if "dog" in each or "beagle" in each else [0, 2] for each in request["input"]]
        data = [{"object": "embedding", "index": at, "embedding": each} for at, each in enumerate(vectors)]
        status, body = self.server.fault or (200, json.dumps({"object": "list", "data": data[::-1]}))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Embeddings) as server:
        server.seen, server.fault, server.url = [], None, f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def test_a_server_embeds_and_gets_only_its_own_key(new_keeper, server):
    ann = knowing(new_keeper(embedding_model="tiny", base_url=server.url, api_key="chat-key"))
    assert found(ann, "dog") == [NOTES[1]]
    ann = ann.on(new_keeper(embedding_model="org/tiny", embedding_base_url=server.url, api_key="chat-key"))
    assert found(ann, "dog") == [NOTES[1]]
    assert set(server.seen) == {
        ("/v1/embeddings", "Bearer chat-key", "tiny"),
        ("/v1/embeddings", "Bearer none", "org/tiny"),
    }


@pytest.mark.parametrize(
    "fault", [(500, "{}"), (200, "<html>"), (200, '{"data": []}'), (200, '{"data": [{"embedding": [0, 0]}]}')]
)
def test_keywords_go_on_when_the_server_fails(new_keeper, server, fault):
    server.fault = fault
    ann = knowing(new_keeper(embedding_model="tiny", embedding_base_url=server.url))
    assert found(ann, "violin") == found(ann, "strings") == [NOTES[2]]
    assert len(server.seen) == 1


def test_keywords_go_on_when_the_folder_holds_no_model(new_keeper, tmp_path, caplog):
    assert found(knowing(new_keeper(embedding_model=str(tmp_path))), "violin") == [NOTES[2]]
    assert "it needs tokenizer.json" in caplog.text


def test_a_period_in_the_question_favours_what_was_told_then(ann, clock):
    for month, place in ((1, "Nonna's"), (3, "Saffron"), (5, "Koi")):
        clock.set(f"2027-0{month}-15T20:00")
        ann.do("memory_save", content=f"dinner at {place} was good")
    assert found(ann, "where was dinner in March?")[0] == "dinner at Saffron was good"


def test_what_was_said_just_before_is_context(ann, clock):
    for sitting in (["Priya is starting a band", "she plays drums"], ["Tom's nephew is visiting", "he plays chess"]):
        clock.advance(days=1)
        for content in sitting:
            ann.do("memory_save", content=content)
    hits = found(ann, "what does Priya play?")
    assert hits.index("she plays drums") < hits.index("he plays chess")


def test_other_words_for_a_relation_and_irregular_verbs_are_found(ann):
    for content in ("我老婆喜欢兰花", "we bought the kayak in Maine", "my mum knits"):
        ann.do("memory_save", content=content)
    assert [found(ann, query) for query in ("媳妇", "where did we buy it", "mother")] == [
        ["我老婆喜欢兰花"],
        ["we bought the kayak in Maine"],
        ["my mum knits"],
    ]


def test_a_near_miss_is_not_passed_off_as_the_answer(ann):
    ann.do("memory_save", content="my sister collects teapots")
    assert ann.call("memory_search", query="sister's phone number").text.startswith("I don't know that for sure")


@pytest.mark.installs
def test_a_berts_own_weights_give_the_vectors_of_its_onnx_export():
    texts = [*NOTES, "word " * 400]
    ours, theirs = (LocalEmbedder(name).embed(texts, 600) for name in ("sentence-transformers/all-MiniLM-L6-v2", MODEL))
    assert np.abs(np.array(ours) - np.array(theirs)).max() < 0.002


@pytest.mark.installs
def test_one_command_turns_on_search_by_meaning_in_both_languages(new_keeper, tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "daykeeper", "--home", tmp_path, "embeddings", *words]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    assert "no such folder" in run("./nowhere").stderr
    assert run().returncode == 0
    ann = knowing(new_keeper(home=tmp_path))
    ann.say("记住我每周六去游泳")
    ann.say("remember I hum")
    assert "beagle" in ann.say("what breed is our dog?")
    assert "游泳" in ann.say("我平时做什么运动？")
    assert run("--off").returncode == 0
    assert found(ann.on(new_keeper(home=tmp_path)), "dog") == []
