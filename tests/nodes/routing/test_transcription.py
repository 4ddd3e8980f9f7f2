import base64
import io
import random
import wave
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

from daykeeper.adapters.audio import BadRecording, for_endpoint
from daykeeper.domain.people.models.quotas import set_quota
from daykeeper.tests.support.person import SHANGHAI, Person
from daykeeper.tests.support.scripted_model import says
from daykeeper.tests.support.scripted_transcriber import ScriptedTranscriber, recording


def spoken(content):
    return [{"type": "audio", "base64": base64.b64encode(content).decode(), "mime_type": "audio/ogg"}]


@pytest.fixture
def ears():
    with ScriptedTranscriber() as transcriber:
        yield transcriber


@pytest.fixture
def mei(new_keeper, ears):
    return Person.new(new_keeper(**ears.settings, model_retries=0), timezone=SHANGHAI, currency="CNY")


@pytest.mark.parametrize("format", ["ogg", "webm", "mp4", "mp3", "wav", "adts", "amr", "silk"])
def test_a_voice_message_is_booked_and_the_receipt_shows_what_was_heard(mei, ears, format):
    ears.script(" 午饭28元。")
    heard, receipt = mei.say(spoken(recording(format))).split("\n")
    assert heard == "🎤 “午饭28元。”"
    assert "已记账" in receipt
    assert mei.state["cards"][0]["code"] == "voice.heard"
    assert mei.amounts() == ["28.00"]


def test_retries_even_at_once_transcribe_and_book_once(mei, ears):
    ears.script("lunch 28")
    message = spoken(recording())
    with ThreadPoolExecutor() as pool:
        replies = set(pool.map(lambda _: mei.say(message, id="m1"), range(3)))
    assert len(replies) == len(ears.files) == 1
    assert mei.amounts() == ["28.00"]


def test_what_the_reader_cannot_read_goes_to_the_model_and_its_key_stays_with_it(with_model, model, ears):
    eve = with_model(**ears.settings, api_key="chat-key")
    ears.script("tell me a joke")
    model.script(says("Knock knock."))
    model.respond = lambda _: says("Knock knock.")
    assert set(eve.say(spoken(recording())).split("\n")) == {"Knock knock.", "🎤 “tell me a joke”"}
    assert "tell me a joke" in str(model.requests[-1]["messages"])
    assert ears.keys == ["Bearer none"]


def test_a_recording_that_cannot_be_heard_is_explained_and_can_be_sent_again(mei, ears, ann):
    ears.script(503, "lunch 28", "...")
    assert "HTTP 503" in mei.say(spoken(recording()))
    assert mei.state["cards"][0]["status"] == "failed"
    assert "Recorded" in mei.say(spoken(recording()))
    assert "no words" in mei.say(spoken(recording(pitch=0)))
    assert "can't play" in mei.say(spoken(b"not a recording"))
    assert "damaged" in mei.say(spoken(b"#!AMR\n"))
    assert "10 minutes" in mei.say(spoken(recording("amr", seconds=620)))
    assert "DAYKEEPER_TRANSCRIPTION_MODEL" in ann.say(spoken(recording()))
    assert mei.amounts() == ["28.00"]


def test_without_the_extra_only_the_formats_that_need_it_are_refused(mei, monkeypatch, tmp_path):
    silk, ogg = recording("silk"), recording()
    (tmp_path / "pysilk.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert 'pip install ".[voice]"' in mei.say(spoken(silk))
    assert for_endpoint(ogg) == ("ogg", ogg)


@pytest.mark.parametrize("format", ["amr", "silk", "adts"])
def test_a_mangled_recording_is_decoded_or_refused(format):
    whole, chance = recording(format), random.Random(1)
    for _ in range(6):
        mangled = bytearray(whole[: chance.randrange(12, len(whole))])
        for _ in range(5):
            mangled[chance.randrange(10, len(mangled))] = chance.randrange(256)
        try:
            assert for_endpoint(bytes(mangled))[0] == "wav"
        except BadRecording as error:
            assert str(error) == "damaged"


@pytest.mark.parametrize("format", ["silk", "adts"])
def test_decoding_keeps_the_pitch(format):
    with wave.open(io.BytesIO(for_endpoint(recording(format, pitch=440))[1])) as sound:
        samples = numpy.frombuffer(sound.readframes(sound.getnframes()), "<i2")
        loudest = abs(numpy.fft.rfft(samples)).argmax() * sound.getframerate() / len(samples)
    assert loudest == pytest.approx(440, abs=3)


def test_a_user_with_no_quota_costs_no_transcription(mei, ears):
    with mei.keeper.database.transaction() as connection:
        set_quota(connection, mei.id, 0)
    mei.say(spoken(recording()))
    assert mei.state["cards"][0]["code"] == "model.no_quota"
    assert ears.files == []
