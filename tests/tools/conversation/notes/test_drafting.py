import json

import pytest

from daykeeper.tests.support.scripted_model import answers, calls, fails, says
from daykeeper.tests.support.scripted_router import to
from daykeeper.tools.runtime.executor import Executor

LETTER = "Dear Sam,\n\nThe boiler are broken.\nI have a cat called Miso.\n\nEve"
MENDED = LETTER.replace("are", "is")
CHANGE = to("conversation")


@pytest.fixture
def writer(eve):
    eve.do("note_save", title="Letter", text=LETTER)
    return eve


def texts(person, at=0):
    return [each["text"] for each in person.export()["notes"][at]["versions"]]


def sent(model, at=-1):
    return json.loads(model.requests[at]["messages"][1]["content"])


def finalise(person):
    assert person.keeper.confirm(person.id, person.call("note_finalise").proposal_id).ok


def test_a_draft_is_written_from_a_snapshot_that_later_changes_leave_alone(writer, model):
    writer.do("memory_save", content="My landlord is Sam")

    def slowly(exchange):
        writer.do("note_update", note="Letter", text="changed meanwhile")
        says("```markdown\n# Second letter\n\nStill broken.\n```")(exchange)

    model.script(CHANGE, calls("note_draft", brief="chase my landlord", sources="Letter"), slowly)
    assert (
        writer.say("draft a follow-up") == "Draft saved #2  Second letter · version 1\n# Second letter\n\nStill broken."
    )
    [version] = writer.export()["notes"][1]["versions"]
    assert (version["author"], version["snapshot"]["memories"]) == ("assistant", ["My landlord is Sam"])
    assert version["snapshot"]["notes"] == sent(model)["notes"] == [{"title": "Letter", "version": 1, "text": LETTER}]


@pytest.mark.parametrize("dies_in", ["_kept_result", "attempt"])
def test_a_retry_neither_pays_for_a_second_draft_nor_stores_one(eve, model, monkeypatch, dies_in):
    real = getattr(Executor, dies_in)

    def then_die(*arguments, **options):
        real(*arguments, **options)
        raise SystemExit

    model.script(CHANGE, calls("note_draft", brief="a toast"), says("To us!"))
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Executor, dies_in, then_die)
        eve.say("draft a toast", id="m1")
    assert "To us!" in eve.say("draft a toast", id="m1")
    assert (len(model.requests), len(eve.export()["notes"])) == (3, 1)


@pytest.mark.parametrize("answer", [fails(500), says(" "), answers({"content": "Dear"}, finish="length")])
def test_a_model_that_fails_or_breaks_off_leaves_no_draft(eve, model, answer):
    model.script(answer)
    assert eve.call("note_draft", brief="a toast").code.startswith("model.")
    assert eve.export()["notes"] == []


def test_without_a_model_a_draft_says_that_it_needs_one(ann):
    assert "model" in ann.call("note_draft", brief="a toast").error


def test_a_review_gives_placed_findings_and_changes_nothing(writer, model):
    findings = [
        {"severity": "high", "quote": "boiler are", "problem": "Agreement.", "suggestion": "boiler is"},
        {"quote": "words that it never had", "problem": "No date."},
    ]
    before = writer.export()["notes"]
    model.script(to("conversation", "show"), calls("note_review", note="Letter"))
    model.script(calls("report", findings=[{"severity": "dire"}]), calls("report", findings=findings))
    assert writer.say("check my letter").splitlines()[1:] == [
        "1. Important: Agreement.",
        "   “boiler are”",
        "   → boiler is",
        "2. Worth mending: No date.",
    ]
    model.script(says(json.dumps({"findings": findings})))
    assert [each["line"] for each in writer.do("note_review")["findings"]] == [3, None]
    assert writer.export()["notes"] == before


def test_a_fix_is_proposed_in_its_own_words_even_if_it_was_routed_as_talk(writer, model):
    model.script(to("conversation", "talk"), calls("note_fix", instructions="mend the grammar"), says(MENDED))
    reply = writer.say("fix my letter")
    assert ("not sure" in reply, "+ The boiler is broken." in reply, writer.awaiting) == (False, True, "confirmation")


def test_a_yes_applies_exactly_the_fix_that_was_shown_with_no_further_model_call(writer, model):
    model.script(CHANGE, calls("note_fix", instructions="mend the grammar"), says(MENDED))
    assert "- The boiler are broken.\n+ The boiler is broken." in writer.say("fix my letter")
    assert (writer.awaiting, texts(writer)) == ("confirmation", [LETTER])
    assert "version 2" in writer.say("yes")
    assert (texts(writer), len(model.requests)) == ([LETTER, MENDED], 3)
    writer.do("undo")
    assert texts(writer) == [LETTER]


@pytest.mark.parametrize(
    ("tool", "arguments"), [("note_append", {"text": "PS"}), ("note_rename", {"title": "Old"}), ("note_delete", {})]
)
def test_a_fix_is_stale_once_its_note_has_moved_on(writer, model, tool, arguments):
    model.script(CHANGE, calls("note_fix", instructions="mend the grammar"), says(MENDED))
    writer.say("fix my letter")
    writer.do(tool, note=1, **arguments)
    assert "has changed since" in writer.say("yes")
    assert "boiler is" not in json.dumps(writer.export()["notes"])


def test_an_edit_made_while_the_model_works_is_not_overwritten(writer, model):
    def slowly(exchange):
        writer.do("note_append", text="PS")
        says(MENDED)(exchange)

    model.script(slowly)
    assert writer.call("note_fix", instructions="mend the grammar").code == "proposal.stale"


def test_a_model_can_neither_finalise_nor_replace_a_text_by_itself(writer, model):
    model.script(CHANGE, calls("note_update", note="1", text="mine now"), calls("note_finalise"))
    assert "Only you can finalise" in writer.say("finalise my letter")
    assert (writer.do("note_read")["final_version"], texts(writer)) == (None, [LETTER])
    writer.say("yes")
    assert writer.do("note_read")["final_version"] == 1


def test_facts_come_only_from_the_finalised_version_and_only_in_its_words(writer, model):
    assert (writer.call("note_facts").code, model.requests) == ("draft.not_final", [])
    finalise(writer)
    writer.do("note_append", text="I live on Mars.")
    facts = [{"quote": each, "content": each} for each in ("I have a cat called Miso", "I live on Mars")]
    model.script(CHANGE, calls("note_facts"), calls("report", facts=facts))
    assert "cat called Miso" in writer.say("remember what my letter says about me")
    assert (sent(model), writer.memories()) == ({"text": LETTER}, [])
    writer.say("yes")
    assert (writer.memories(), len(model.requests)) == (["I have a cat called Miso"], 3)


def test_facts_are_stale_if_the_finalising_is_undone(writer, model):
    finalise(writer)
    model.script(calls("report", facts=[{"quote": "I have a cat called Miso", "content": "I have a cat called Miso"}]))
    proposal = writer.call("note_facts").proposal_id
    undoing = writer.call("undo")
    assert undoing.ok or writer.keeper.confirm(writer.id, undoing.proposal_id).ok
    assert (writer.keeper.confirm(writer.id, proposal).code, writer.memories()) == ("proposal.stale", [])


def test_a_note_too_long_for_a_prompt_is_refused_before_the_model_is_asked(eve, model):
    eve.do("note_save", title="Novel", text="word " * 5000)
    assert (eve.call("note_fix", instructions="shorten it").code, model.requests) == ("draft.too_long", [])
