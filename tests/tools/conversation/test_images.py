import base64
import io
import json

import pytest
from PIL import Image

from daykeeper.tests.support.scripted_model import calls, fails, says

NO_PAYMENT = says(json.dumps({"kind": "none"}))
PAYMENT = says(json.dumps({"kind": "expense", "total": 28, "merchant": "Noodles", "dates": ["2027-06-09"]}))


@pytest.fixture
def ann(with_model):
    return with_model(vision_model="eyes")


def show(person, text):
    png = io.BytesIO()
    Image.new("RGB", (40, 40), "red").save(png, "PNG")
    picture = {"type": "image", "base64": base64.b64encode(png.getvalue()).decode(), "mime_type": "image/png"}
    return person.say([{"type": "text", "text": text}, picture | {"name": "red.png"}])


@pytest.mark.parametrize("question", ["what is this?", "翻译一下"])
def test_words_with_a_picture_go_to_the_vision_model_and_are_counted(ann, model, question):
    model.script(NO_PAYMENT, says("A red square."))
    assert show(ann, question) == "A red square."
    words, picture = model.requests[-1]["messages"][0]["content"]
    assert (model.requests[-1]["model"], words["text"].endswith(question)) == ("eyes", True)
    assert picture["image_url"]["url"].startswith("data:image/jpeg")
    assert ann.state["usage"]["model_calls"] == 1


def test_a_receipt_is_still_booked_unless_it_is_asked_about(ann, model):
    model.script(PAYMENT, says("Thai."), PAYMENT)
    assert (show(ann, "what language is this written in?"), ann.amounts()) == ("Thai.", [])
    assert "28.00" in show(ann, "from the trip")
    assert ann.amounts() == ["28.00"]


def test_a_model_can_look_again_in_a_later_turn(with_model, model):
    eve = with_model(vision_model="eyes", local_reader=False)
    model.script(NO_PAYMENT, says("A square."), calls("route", tasks=[{"domain": "conversation", "goal": "talk"}]))
    model.script(calls("analyze_image", question="Its colour?"), says("Red."), says("It is red."))
    show(eve, "what is this?")
    assert eve.say("and its colour?") == "It is red.\nFrom the picture red.png."


def test_no_picture_and_no_answer_are_both_said(ann, model):
    assert ann.call("analyze_image", question="what?").code == "image.none"
    model.script(NO_PAYMENT, fails(401))
    assert "refused the key" in show(ann, "what is this?")
