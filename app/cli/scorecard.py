"""`daykeeper eval`: plays the dialogues with progress, and reports on them."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

from ...language.wording import Localizer
from ..evaluation.dialogues import BadDialogues, Dialogue, own_dialogues, read_dialogues
from ..evaluation.judging import Grade
from ..evaluation.runner import USAGE, DialogueRunner, Score, scratch_stage
from .boundary import FAILED, INTERRUPTED
from .errors import CommandError
from .launch import Launch
from .screen import Screen, Tone

MAX_FAILURES_IN_A_ROW = 3

_TONES: dict[Grade, Tone] = {"sure": "done", "offered": "asking", "missed": "asking", "wrong": "problem"}


def evaluate(
    launch: Launch, file: Path | None, model: str | None, only: list[str], *, local_reader: bool, as_json: bool
) -> None:
    voice, progress = launch.voice, Screen(errors=True)
    if not (model or launch.settings.has_model or local_reader):
        raise CommandError(voice.say("terminal.eval.no_model"))
    settings = {"local_reader": local_reader} | ({"model": model, "router_model": None} if model else {})
    scores: list[Score] = []
    exit_code = 0
    try:
        dialogues = _chosen(voice, file, only)
        launch.loaded()
        with progress.waiting(voice.say("terminal.eval.starting")):
            runner = launch.resources.enter_context(scratch_stage(**settings))
            # All are set up first, so that a mistake in the last is found before any token is spent.
            users = [runner.cast(dialogue) for dialogue in dialogues]
    except BadDialogues as error:
        raise CommandError(str(error)) from None
    try:
        for score in _played(runner, dict(zip(users, dialogues, strict=True)), voice, progress):
            scores.append(score)
            if _model_is_down(scores, len(dialogues)):
                progress.problem(voice.say("terminal.eval.model_down"))
                exit_code = FAILED
                break
    except KeyboardInterrupt:
        exit_code = INTERRUPTED

    summary = _summary(runner, scores, len(dialogues))
    if as_json:
        Screen().json(summary | {"dialogues": [asdict(score) for score in scores]})
    else:
        _report(Screen(), voice, summary, scores)
    sys.exit(exit_code)


def _chosen(voice: Localizer, file: Path | None, only: list[str]) -> list[Dialogue]:
    dialogues = read_dialogues(file) if file else own_dialogues()
    if unknown := [words for words in only if not any(each.is_called(words) for each in dialogues)]:
        raise CommandError(voice.say("terminal.eval.none_match", words=voice.listing(unknown)))
    return [each for each in dialogues if not only or any(map(each.is_called, only))]


def _played(runner: DialogueRunner, cast: dict[str, Dialogue], voice: Localizer, progress: Screen) -> Iterator[Score]:
    for number, (user, dialogue) in enumerate(cast.items(), 1):
        place = f"{number:>{len(str(len(cast)))}}/{len(cast)}  {dialogue.name}"
        with progress.waiting(place):
            score = runner.play(dialogue, user)
        progress.write(f"{place} · {voice.say(f'terminal.eval.verdicts.{score.verdict}')}", _TONES[score.verdict])
        yield score


def _model_is_down(scores: list[Score], chosen: int) -> bool:
    """Dialogues that the local reader took alone say nothing about the model."""
    failed = [any(fault.kind == "model" for fault in each.faults) for each in scores if each.usage["model_calls"]]
    enough = len(failed) >= MAX_FAILURES_IN_A_ROW or (bool(failed) and len(scores) == chosen)
    return enough and all(failed[-MAX_FAILURES_IN_A_ROW:])


def _summary(runner: DialogueRunner, scores: list[Score], chosen: int) -> dict[str, Any]:
    keeper, verdicts = runner.keeper, Counter(score.verdict for score in scores)
    return {
        "model": keeper.model and keeper.model.name,
        "router_model": keeper.router_model and keeper.router_model.name,
        "local_reader": keeper.settings.local_reader,
        "chosen": chosen,
        "played": len(scores),
        **{verdict: verdicts[verdict] for verdict in get_args(Grade)},
        "messages": sum(len(score.transcript) for score in scores),
        **{name: sum(score.usage[name] for score in scores) for name in USAGE},
        "seconds": sum(score.seconds for score in scores),
    }


def _report(screen: Screen, voice: Localizer, summary: dict[str, Any], scores: list[Score]) -> None:
    def say(key: str, **values: object) -> str:
        return voice.say(f"terminal.eval.{key}", **summary | values)

    # The wrong ones come last, next to the totals.
    for score in (each for verdict in get_args(Grade)[1:] for each in scores if each.verdict == verdict):
        screen.gap()
        screen.write(f"{score.name} · {say(f'verdicts.{score.verdict}')}", _TONES[score.verdict])
        for turn in score.transcript:
            screen.write(turn["said"], "earlier")
            screen.write(turn["reply"], "quiet")
        for fault in score.faults:
            screen.write(f"· {say(f'faults.{fault.kind}', detail=fault.detail)}")
    model, router = summary["model"], summary["router_model"]
    scored = "reader" if model is None else "both" if summary["local_reader"] else "model"
    screen.gap()
    screen.write(say(scored, model=model if router == model else say("routed", router=router)), "heading")
    if len(scores) < summary["chosen"]:
        screen.write(say("unfinished"))
    screen.write(say("totals", share=summary["sure"] / max(len(scores), 1)))
    screen.write(say("cost"), "quiet")
