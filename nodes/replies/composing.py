"""Putting a turn's results together as one reply, and noting what the next turn may refer to."""

from collections.abc import Callable, Iterator

from ...domain.core.calls.proposals import find_proposal
from ...domain.core.unit_of_work import UnitOfWork
from ...language.keywords import keywords
from ...language.reader.reading import Focus, Pending, Question, Rows
from ...tool_call import ToolCall
from ...tools.runtime.outcome import Outcome
from ..checks.untrusted import left_for_next_turn
from ..routing.conditions import caveats
from ..routing.handing import left_deferred
from ..state import MAX_MESSAGE, Answer, DialogueState, Notice, OpenProposal, Result, Turn
from .cards import MAX_LOOKUPS, Card, Lookup
from .pending import is_unread, left_pending, offer_card, unread_card

MAX_LATER_QUESTIONS = 5
MAX_WRITTEN = 20
RECENT_TURNS = 6


def answer_to(unit: Callable[[], UnitOfWork], turn: Turn, by_task: dict[int, Result]) -> Answer:
    """`unit` is called only for what is still to be worded or looked up. A reply of receipts needs neither."""
    results = [result for _, result in sorted(by_task.items())]
    outcomes = [outcome for result in results for outcome in result.outcomes]
    routes = _routes(turn)
    if _model_took_answer(turn, by_task):
        turn = turn.model_copy(update={"routing": turn.routing.model_copy(update={"answers": True})})
    asking, dialogue = _questions(turn, results)
    pending = left_pending(turn, by_task)
    proposal = _proposal(turn, outcomes)

    # Streamed text comes first, because the user has seen it already.
    streamed = "".join(result.streamed for result in results)
    cards = [Card(text=streamed)] if streamed else []
    if turn.heard:
        cards.append(Card(text=unit().voice.say("voice.heard", text=turn.heard[:MAX_MESSAGE]), code="voice.heard"))
    cards += _notices(unit, turn.routing.notices)
    cards += _notices(unit, _what_became_of_proposal(unit, turn, replaced=bool(proposal)))
    for number, result in sorted(by_task.items()):
        cards += _cards(unit, turn, number, result, pending)
    cards += _notices(unit, caveats(turn.routing.tasks, results))
    if asking and not any(asking.text in card.text for card in cards):
        cards.append(Card.asking(asking))
    for card in (Card.of(each) for each in outcomes if each.status == "proposed"):
        is_offer = pending and card.proposal_id and card.proposal_id == pending.proposal_id
        cards.append(offer_card(unit().voice, card, pending) if pending and is_offer else card)
    needs_model = any(result.needs_model for result in results)
    tells = needs_model and not (turn.dialogue.told_of_settings or turn.routing.model_failed)
    if tells and unit().user.role == "admin":
        cards.insert(len(cards) - bool(proposal), Card(text=unit().voice.say("model.set_one"), code="model.set_one"))

    focus = _focus(dialogue.focus, outcomes, routes[-1], pending)
    written = dialogue.written
    if asking or proposal:
        earlier = turn.dialogue.written if turn.routing.answers or turn.routing.verdict else []
        written = [*earlier, *(_call_of(each) for each in outcomes if each.wrote)][-MAX_WRITTEN:]
    untrusted = left_for_next_turn(turn.dialogue, [*outcomes, *(each for result in results for each in result.lookups)])
    earlier_offer = turn.dialogue.focus.pending
    is_passed_over = earlier_offer and earlier_offer.proposal_id and not (turn.routing.settles or pending)
    left = {
        "focus": focus,
        "proposal": proposal,
        "written": written,
        "tools": sorted({each.tool_call.tool for result in results for each in (*result.outcomes, *result.lookups)}),
        "deferred": left_deferred(turn, by_task, dialogue),
        "passed_over": earlier_offer if is_passed_over else None,
    }
    left["told_of_settings"] = tells or turn.dialogue.told_of_settings
    unseen = [x for each in results for x in each.lookups if x not in each.outcomes]
    return Answer(
        routes=routes,
        awaiting="confirmation" if proposal else "answer" if asking or any(card.choices for card in cards) else None,
        needs_model=needs_model,
        cards=[card for card in cards if card.text],
        lookups=[Lookup.of(each) for each in unseen[:MAX_LOOKUPS]],
        next_thread=next((each.next_thread for each in reversed(outcomes) if each.next_thread), None),
        dialogue=dialogue.model_copy(update=left | untrusted),
    )


def _model_took_answer(turn: Turn, results: dict[int, Result]) -> bool:
    """Whether a model's call, which the router could not foresee, was about the open question."""
    if not (question := turn.dialogue.focus.question):
        return False
    tasks = (task for task in turn.routing.tasks if task.needs_model and task.domain == question.domain)
    made = [x for task in tasks for x in results.get(task.number, Result()).outcomes if x.status != "failed"]
    if not (asked := question.call):
        return any(each.wrote or not each.ok for each in made)
    subject = set(keywords(" ".join(value for value in asked.arguments.values() if isinstance(value, str))))
    again = (each.tool_call.arguments for each in made if each.tool_call.tool == asked.tool)
    return any(not subject or subject & set(keywords(" ".join(map(str, each.values())))) for each in again)


def _what_became_of_proposal(unit: Callable[[], UnitOfWork], turn: Turn, *, replaced: bool) -> list[Notice]:
    """From its row, because a yes that was cut off before its reply may have applied it."""
    offered, verdict, pending = turn.dialogue.proposal, turn.routing.verdict, turn.dialogue.focus.pending
    if turn.routing.settles and verdict != "yes":
        return [] if turn.routing.tasks else [Notice(key="pending.dismissed")]
    if pending and offered and pending.proposal_id == offered.id:
        return [] if verdict or turn.routing.edits else [Notice(key="pending.still")]
    proposal = offered and verdict != "yes" and find_proposal(unit().connection, unit().user.id, offered.id)
    if not proposal:
        return []
    if proposal.status == "applied":
        return [Notice(key="proposal.applied")]
    return [Notice(key="proposal.rejected")] if verdict else [] if replaced else [Notice(key="proposal.lapsed")]


def _call_of(outcome: Outcome) -> ToolCall:
    return ToolCall(tool=outcome.tool_call.tool, arguments=outcome.tool_call.arguments)


def _cards(
    unit: Callable[[], UnitOfWork], turn: Turn, number: int, result: Result, pending: Pending | None
) -> Iterator[Card]:
    yield from (Card.of(each) for each in result.outcomes if each.status in ("done", "failed"))
    if result.text:
        yield Card(text=result.text)
    if result.text or result.streamed:
        notes = dict.fromkeys(each.footnote for each in result.lookups if each not in result.outcomes)
        yield from (Card(text=note, code="footnote") for note in notes)
    yield from _notices(unit, result.notices)
    task = next((each for each in turn.routing.tasks if each.number == number), None)
    if task and (is_unread(task, result) or (result.needs_model and not turn.routing.model_failed)):
        yield unread_card(unit().voice, task, pending)


def _notices(unit: Callable[[], UnitOfWork], notices: list[Notice]) -> list[Card]:
    if not notices:
        return []
    profile, voice = unit().user.profile, unit().voice
    names = {
        "name": voice.say("set.name", name=profile.name) if profile.name else "",
        "assistant": f"{profile.assistant_name} {profile.assistant_emoji}".strip(),
    }
    sentences = [voice.say(notice.key, **names | notice.values) for notice in notices]
    text = voice.say("format.space").join(sentences)
    return [Card(text=text, status="failed" if notices[0].is_failure else None, code=notices[0].key)]


def _routes(turn: Turn) -> list[str]:
    dialogue, routing = turn.dialogue, turn.routing
    routes: list[str] = [task.domain for task in routing.tasks]
    if routing.verdict and dialogue.proposal:
        routes = [*dialogue.proposal.domains, *routes]
    elif routing.answers and dialogue.focus.question and not routes:
        routes = [dialogue.focus.question.domain]
    return list(dict.fromkeys(routes)) or ["conversation"]


def _questions(turn: Turn, results: list[Result]) -> tuple[Question | None, DialogueState]:
    """The question to ask now, if any. They are asked one at a time, and each outlives one unrelated message."""
    dialogue, answered = turn.dialogue, turn.routing.answers
    request = f"{dialogue.request}\n{turn.text}"[-2000:] if answered else turn.text
    asked = [each.question for result in results for each in (*result.outcomes, result) if each.question]
    queue = [question.model_copy(update={"request": request}) for question in asked]
    if answered:
        queue += dialogue.later_questions
    elif dialogue.focus.question and not dialogue.question_passed_over:
        if not queue:
            return None, dialogue.model_copy(update={"question_passed_over": True})
        again = {each.text for each in queue if each.slot == "place"}  # One answer will do for both.
        queue += [each for each in (dialogue.focus.question, *dialogue.later_questions) if each.text not in again]
    asking = queue[0] if queue else None
    focus = dialogue.focus.model_copy(update={"question": asking})
    return asking, DialogueState(focus=focus, later_questions=queue[1 : 1 + MAX_LATER_QUESTIONS])


def _proposal(turn: Turn, outcomes: list[Outcome]) -> OpenProposal | None:
    proposal_id = next((each.proposal_id for each in outcomes if each.proposal_id), None)
    domains = dict.fromkeys(each.tool_call.toolset for each in outcomes if each.status == "proposed")
    return (
        OpenProposal.model_validate({"id": proposal_id, "domains": list(domains), "request": turn.text})
        if proposal_id
        else None
    )


def _focus(focus: Focus, outcomes: list[Outcome], domain: str, pending: Pending | None) -> Focus:
    update: dict[str, object] = {"last_domain": domain}
    done = [each for each in outcomes if each.ok]
    if done:
        update["last_call"] = _call_of(done[-1])
    if shown := [each.shown for each in done if each.shown]:
        update["shown"] = shown[-1]
    if any(each.wrote for each in done):
        touched = [each.touched for each in done if each.touched]
        same = [rows for rows in touched if rows.domain == touched[-1].domain]
        ids, labels = [n for rows in same for n in rows.ids], [label for rows in same for label in rows.labels]
        update["touched"] = touched[-1].model_copy(update={"ids": ids, "labels": labels}) if touched else None
    named = [each for each in (update.get("touched"), update.get("shown")) if isinstance(each, Rows)]
    # A reply that names no row takes a place too, so that rows drop out after a few turns.
    update["recent"] = [*(named or [Rows(domain="", ids=[], labels=[])]), *focus.recent][:RECENT_TURNS]
    if pending:  # "That" is now the pending message, and none of the rows before it.
        update |= {"touched": None, "shown": None}
    return focus.model_copy(update=update | {"pending": pending})
