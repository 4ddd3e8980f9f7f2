"""Playing dialogues on a Daykeeper of their own, which is thrown away afterwards."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from tempfile import TemporaryDirectory
from typing import Any, get_args
from uuid import uuid4
from zoneinfo import ZoneInfo

from ...adapters.model_error import Reason
from ...language.wording import Localizer
from ..keeper import Daykeeper
from .dialogues import BadDialogues, Dialogue, Line
from .judging import Fault, Grade, Holdings, faults_in, grade_of

USAGE = ("model_calls", "input_tokens", "output_tokens")
_MODEL_FAILURES = {f"model.{reason}" for reason in get_args(Reason)}


@dataclass(frozen=True)
class Score:
    name: str
    verdict: Grade
    faults: list[Fault]
    transcript: list[dict[str, str]]
    usage: dict[str, int]
    seconds: float


@dataclass
class StillClock:
    now: datetime

    def __call__(self) -> datetime:
        return self.now


@dataclass(frozen=True)
class DialogueRunner:
    keeper: Daykeeper
    clock: StillClock

    def cast(self, dialogue: Dialogue) -> str:
        """A new user who has what the dialogue is given. This costs no model call."""
        user = uuid4().hex
        self._give(user, dialogue, "update_user_profile", dialogue.first_profile)
        self._set_clock(user, dialogue)
        for call in dialogue.given:
            self._give(user, dialogue, call["tool"], {name: each for name, each in call.items() if name != "tool"})
        return user

    def play(self, dialogue: Dialogue, user: str) -> Score:
        """One that is missed with a proposal is played again, by a new user who says yes. If right, it was offered."""
        score = self._play(dialogue, user, agreeing=False)
        kinds = {fault.kind for fault in score.faults}
        if score.verdict != "missed" or "proposed" not in kinds or "model" in kinds:
            return score
        again = self._play(dialogue, self.cast(dialogue), agreeing=True)
        # A model may propose nothing the second time, which does not show that its first proposal was right.
        is_offered = not again.faults and len(again.transcript) > len(dialogue.turns)
        return replace(
            replace(again, verdict="offered") if is_offered else score,
            usage={name: score.usage[name] + again.usage[name] for name in USAGE},
            seconds=score.seconds + again.seconds,
        )

    def _play(self, dialogue: Dialogue, user: str, *, agreeing: bool) -> Score:
        self._set_clock(user, dialogue)
        before = after = Holdings.of(self.keeper.export(user))
        thread, usage, seconds, faults, transcript = user, Counter[str](), 0.0, [], []

        def send(text: str) -> dict[str, Any]:
            nonlocal thread, seconds
            started = time.perf_counter()
            state = self.keeper.graph.invoke(
                {"messages": [{"role": "user", "content": text}]},
                {"configurable": {"thread_id": thread}},
                context={"user_id": user},
            )
            seconds += time.perf_counter() - started
            thread = state["next_thread"] or thread
            usage.update(state["usage"])
            transcript.append({"said": text, "reply": state["messages"][-1].text})
            return state

        for line in dialogue.turns:
            states = [send(line.say)]
            if agreeing and states[0]["awaiting"] == "confirmation" and not line.awaiting:
                states.append(send(Localizer(dialogue.language, self.clock.now).say("pending.choices.yes")))
            earlier, after = after, Holdings.of(self.keeper.export(user))
            faults += _faults_of_turn(line, states, changed=after != earlier)
        faults += faults_in(dialogue, before, after)
        if all(fault.kind == "unanswered" for fault in faults):
            faults = []  # It explains another fault. Alone, the reader left alone what it should have.
        return Score(dialogue.name, grade_of(faults), faults, transcript, {n: usage[n] for n in USAGE}, seconds)

    def _set_clock(self, user: str, dialogue: Dialogue) -> None:
        with self.keeper.unit(user) as unit:
            self.clock.now = dialogue.now.replace(tzinfo=ZoneInfo(unit.user.profile.timezone))

    def _give(self, user: str, dialogue: Dialogue, tool: str, arguments: dict[str, Any]) -> None:
        outcome = self.keeper.call(user, tool, **arguments)
        if not outcome.ok:
            raise BadDialogues(f"Dialogue “{dialogue.name}” cannot be set up: {outcome.error}")


@contextmanager
def scratch_stage(**settings: Any) -> Iterator[DialogueRunner]:
    """On a private cluster in a temporary home, whatever database the user's own settings name."""
    clock = StillClock(datetime.now(UTC))
    with (
        TemporaryDirectory(prefix="daykeeper-eval-") as home,
        Daykeeper(clock=clock, **settings | {"home": home, "database_url": None}) as keeper,
    ):
        yield DialogueRunner(keeper, clock)


def _faults_of_turn(line: Line, states: list[dict[str, Any]], *, changed: bool) -> Iterator[Fault]:
    """`states` are those after the line, and after a yes to it if one was said."""
    state, reply = states[-1], "\n".join(each["messages"][-1].text for each in states)
    cards = [card for each in states for card in each["cards"]]
    # Otherwise a model that is down would be right in every dialogue that must store nothing.
    if failure := next((card["text"] for card in cards if card["code"] in _MODEL_FAILURES), None):
        yield Fault("model", failure)
    elif state["needs_model"]:
        yield Fault("unanswered", line.say)
    elif line.awaiting and not changed:
        asked_in_words = line.awaiting == "answer" and any(mark in reply for mark in "?？")
        if state["awaiting"] != line.awaiting and not asked_in_words:
            yield Fault("unasked", line.say)
    # The user is spared the write, but the model did try it.
    if state["awaiting"] == "confirmation" and line.awaiting != "confirmation":
        yield Fault("proposed", line.say)
    if line.awaiting and changed:
        yield Fault("hasty", line.say)
    yield from (Fault("unsaid", words) for words in line.shows if words.casefold() not in reply.casefold())
