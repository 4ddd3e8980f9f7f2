"""A model's four ways of working on notes. Each asks it once, holding no connection; a `then` writes what it said."""

from functools import partial
from hashlib import sha256
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from ....domain.conversation.notes import Note, Notes, Snapshot, Version
from ....domain.conversation.notes.diffs import as_text, compare
from ....domain.conversation.notes.notes import checked_text
from ....domain.conversation.notes.snapshots import MAX_MATERIAL, check_size, take_snapshot
from ....domain.core.refusals import Refusal
from ....domain.core.text import Storable
from ....domain.memory.learning.lessons import Lesson
from ....language.wording import Localizer
from ...errand import Errand
from ...memory.keeping import written
from ...runtime.call import Call
from ...runtime.declaration import Risk
from ...runtime.parameters import ONE_OR_MORE, Phrase
from ...runtime.views import View, rows_of
from .asking import report_from, text_from
from .parameters import Title, Which, card_of, note_tool, shown

MOST_FINDINGS = 20
MOST_FACTS = 10

model_tool = partial(note_tool, waits=True, timeout=600)

Brief = Annotated[str, Field(min_length=1, max_length=4000)]


class Finding(BaseModel, str_strip_whitespace=True):
    severity: Literal["high", "medium", "low"] = "medium"
    quote: Annotated[Storable, Field(max_length=2000)] | None = None
    problem: Annotated[Storable, Field(min_length=1, max_length=1000)]
    suggestion: Annotated[Storable, Field(max_length=1000)] | None = None


class _Review(BaseModel):
    findings: list[Finding]


class _Fact(BaseModel):
    quote: str
    content: str


class _Facts(BaseModel):
    facts: list[_Fact]


def _save_draft(call: Call, draft: dict[str, Any]) -> View:
    snapshot, voice = Snapshot(**draft["snapshot"]), call.voice
    note = Notes(call.unit).add(draft["title"], draft["text"], author="assistant", snapshot=snapshot)
    text, card = shown(note, draft["text"], voice), card_of(note, read=True)
    words = f"{voice.say('draft.written', line=note.line(voice))}\n{text}"
    return View(note.model_dump() | {"text": draft["text"]}, words, shown=rows_of([note]), card=card, preview=text)


@model_tool(risk=Risk.WRITE, title="Write a draft", then=_save_draft)
def note_draft(
    errand: Errand,
    brief: Brief,
    title: Title = "",
    sources: Annotated[tuple[Phrase, ...], ONE_OR_MORE, Field(max_length=10)] = (),
) -> dict[str, Any]:
    """Have a longer text written and saved as a new note. `sources` are notes to draw on, by number or title."""
    with errand.reading() as unit:
        Notes(unit).make_room(1)
        snapshot = take_snapshot(unit, errand.outside.meaning, brief, sources, errand.caller.thread_id)
    text = text_from(errand, "draft", snapshot.model_dump(exclude_defaults=True))
    return {"title": title, "text": checked_text(text), "snapshot": snapshot}


@model_tool(risk=Risk.READ, title="Review a note")
def note_review(errand: Errand, note: Which = "", focus: Annotated[str, Field(max_length=1000)] = "") -> View:
    """Find faults in a note. It changes nothing."""
    with errand.reading() as unit:
        found = Notes(unit).named(note)
        text, drafted_from = Notes(unit).version(found).text, Notes(unit).version(found, 1).snapshot
    check_size(text)
    material = {"language": errand.user.language, "brief": drafted_from and drafted_from.brief, "focus": focus}
    review = report_from(errand, "review", {k: v for k, v in material.items() if v} | {"text": text}, _Review)
    findings = [_placed(each, text) for each in review.findings[:MOST_FINDINGS]]
    words = _worded(found, findings, errand.voice)
    return View(
        found.model_dump() | {"findings": findings},
        words,
        shown=rows_of([found]),
        card=card_of(found, findings=findings),
    )


def _apply_fix(call: Call, fix: dict[str, Any]) -> View:
    notes = Notes(call.unit)
    note, before = _as_it_was(notes, fix, final=False)
    lines = compare(before.text, fix["text"])
    call.ask_first(call.voice.say("draft.fix"))
    fixed = notes.revise(note, fix["text"], author="assistant")
    return View(fixed, card=card_of(fixed, lines=lines), preview=as_text(lines))


@model_tool(risk=Risk.WRITE, title="Fix a note", then=_apply_fix)
def note_fix(errand: Errand, instructions: Brief, note: Which = "") -> dict[str, Any]:
    """Have a note changed. The user is shown the diff and asked."""
    with errand.reading() as unit:
        found = Notes(unit).named(note)
        before = Notes(unit).version(found)
    check_size(before.text)
    text = checked_text(text_from(errand, "fix", {"instructions": instructions, "text": before.text}))
    if text.strip() == before.text.strip():
        raise Refusal("draft.no_fix")
    if len(text) > 2 * MAX_MATERIAL:
        raise Refusal("model.garbled")
    return _origin(found, before) | {"text": text}


def _remember(call: Call, taken: dict[str, Any]) -> Any:
    note, final = _as_it_was(Notes(call.unit), taken, final=True)
    saved = [call.memories.save(each["content"], source=each["quote"]) for each in taken["facts"]]
    if not (new := [each.memory for each in saved if each.is_new]):
        raise Refusal("draft.no_facts", title=note.title, number=final.number)
    call.ask_first(call.voice.say("draft.facts", title=note.title, number=final.number))
    return written(call, new)


@model_tool(risk=Risk.WRITE, title="Take facts from a note", then=_remember)
def note_facts(errand: Errand, note: Which = "") -> dict[str, Any]:
    """Offer to remember what a finalised note says of the user."""
    with errand.reading() as unit:
        found = Notes(unit).named(note)
        if not found.final_version:
            raise Refusal("draft.not_final", id=found.id)
        final = Notes(unit).version(found, found.final_version)
    check_size(final.text)
    facts = report_from(errand, "facts", {"text": final.text}, _Facts).facts
    return _origin(found, final) | {"facts": [each for each in facts if _rests_on(each, final.text)][:MOST_FACTS]}


def _origin(note: Note, version: Version) -> dict[str, Any]:
    """An undo frees a version's number, so only the text tells that it is the one that the model read."""
    return {"id": note.id, "digest": sha256(version.text.encode()).hexdigest()}


def _as_it_was(notes: Notes, origin: dict[str, Any], *, final: bool) -> tuple[Note, Version]:
    if note := notes.numbered(origin["id"]):
        number = note.final_version if final else note.version
        if number and _origin(note, version := notes.version(note, number))["digest"] == origin["digest"]:
            return note, version
    raise Refusal("proposal.stale")


def _rests_on(fact: _Fact, text: str) -> bool:
    try:
        return Lesson(message=1, quote=fact.quote, content=fact.content).rests_on(text)
    except ValidationError:
        return False


def _placed(finding: Finding, text: str) -> dict[str, Any]:
    """With the line that its quote is on. A quote that the note does not hold is dropped."""
    at = text.find(finding.quote) if finding.quote else -1
    place = {"line": text.count("\n", 0, at) + 1} if at >= 0 else {"quote": None, "line": None}
    return finding.model_dump() | place


def _worded(note: Note, findings: list[dict[str, Any]], voice: Localizer) -> str:
    lines = [voice.say("draft.findings" if findings else "draft.sound", line=note.line(voice))]
    for number, each in enumerate(findings, 1):
        severity = voice.say(f"draft.severity.{each['severity']}")
        lines.append(voice.say("draft.finding", number=number, severity=severity, problem=each["problem"]))
        lines += [voice.say(f"draft.{part}", **each) for part in ("quote", "suggestion") if each[part]]
    return "\n".join(lines)
