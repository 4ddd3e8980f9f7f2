"""The chat's slash commands. Each is a tool call, so it can be switched off, audited and undone like any other."""

import re
from typing import Any

from rich.cells import cell_len

from ...language.lexicon import LANGUAGES, load
from ...tools.outcome import Outcome
from .knowledge import choose_bases
from .turn import Message
from .visit import Visit

NAMES = ("help", "new", "history", "switch", "rename", "delete", "undo", "kb", "quit")

_ALIASES = {"": "help", "?": "help", "exit": "quit"}
_COMMAND = re.compile(r"[/／]([a-z]*|\?)(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)


def command_in(text: str) -> tuple[str, str] | None:
    """The command's name and the words after it. "/etc/hosts" is a message, and so is "/2"."""
    found = _COMMAND.fullmatch(text)
    return (_ALIASES.get(found[1], found[1].lower()), found[2] or "") if found else None


def described_commands(visit: Visit) -> list[tuple[str, str]]:
    """Each command's usage and purpose."""
    return [(visit.say(f"usage.{name}"), visit.say(f"purpose.{name}")) for name in NAMES]


class Commands:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._open: Outcome | None = None
        """The proposal or question that the last command came back with."""

    def take(self, message: Message) -> str | None:
        """Deal with a command, or an answer to one, and return the thread to go on in. None for any other message."""
        outcome = self._answer(self._open, message) if self._open else None
        if isinstance(outcome, Outcome):
            return self._conclude(outcome, message)
        self._open = None
        if outcome:
            return message.thread
        if command := command_in(message.text):
            outcome = self._run(message, *command)
            return self._conclude(outcome, message) if outcome else message.thread
        return None

    def _run(self, message: Message, name: str, words: str) -> Outcome | None:
        visit = self._visit
        match name, words:
            case "help", _:
                self._help()
            case "new", _:
                return self._call(message, "conversation_new", title=words)
            case "history", "":
                return self._call(message, "conversation_list")
            case "history", _:
                return self._call(message, "conversation_search", query=words)
            case "switch" | "rename", "":
                visit.screen.problem(visit.say("incomplete", usage=visit.say(f"usage.{name}")))
            case "switch", _:
                return self._call(message, "conversation_switch", conversation=words)
            case "rename", _:
                return self._call(message, "conversation_rename", title=words, conversation=self._this(message))
            case "delete", _:
                return self._call(message, "conversation_delete", conversation=words or self._this(message))
            case "kb", _:
                choose_bases(visit, words)
            case "undo", "":
                return self._call(message, "undo")
            case "undo", _:
                visit.screen.problem(visit.say("only_the_last"))
            case _:
                visit.screen.problem(visit.say("unknown", command=f"/{name}"))
        return None

    def _answer(self, asked: Outcome, message: Message) -> Outcome | bool:
        """What came of the answer; else whether the message was one. Anything but a yes leaves a proposal unapplied."""
        visit, word = self._visit, message.text.casefold().rstrip(".!。！")
        declined = _is("no", word)
        if asked.proposal_id:
            if _is("yes", word):
                return visit.keeper.confirm(visit.user, asked.proposal_id)
            visit.keeper.reject(visit.user, asked.proposal_id)
            visit.screen.write(visit.voice.say("proposal.rejected" if declined else "proposal.lapsed"))
        elif declined:
            visit.screen.write(visit.voice.say("question.dropped"))
        elif (question := asked.question) and question.slot and re.fullmatch(r"#?\d+", word):
            chosen = {f"#{each.value}": each.value for each in question.choices}
            chosen |= {str(number): each.value for number, each in enumerate(question.choices, 1)}
            if word not in chosen:
                return asked
            return self._call(message, asked.order.tool, **asked.order.arguments | {question.slot: chosen[word]})
        return declined

    def _conclude(self, outcome: Outcome, message: Message) -> str:
        visit, thread = self._visit, outcome.next_thread or message.thread
        # The tool knows only the user's current conversation, which another terminal may have changed.
        if outcome.ok and outcome.order.tool == "conversation_delete":
            if outcome.data["thread_id"] != message.thread:
                thread = message.thread
            elif not outcome.next_thread:
                thread = visit.keeper.call(visit.user, "conversation_new").next_thread or thread
        self._open = outcome if outcome.status in ("proposed", "question") else None
        visit.refresh()
        visit.show_outcome(outcome)
        if outcome.ok and outcome.order.tool == "conversation_list":
            line = visit.conversation(thread).line(visit.voice)
            visit.screen.write(visit.voice.say("conversation.current", line=line), "quiet")
        return thread

    def _help(self) -> None:
        visit, commands = self._visit, described_commands(self._visit)
        width = max(cell_len(usage) for usage, _ in commands) + 2
        listed = "\n".join(usage + " " * (width - cell_len(usage)) + purpose for usage, purpose in commands)
        visit.screen.write(f"{visit.voice.say('set.help')}\n\n{listed}\n")
        visit.screen.write(visit.say("keys"), "quiet")

    def _this(self, message: Message) -> str:
        return str(self._visit.conversation(message.thread).id)

    def _call(self, message: Message, tool: str, /, **arguments: Any) -> Outcome:
        return self._visit.keeper.call(self._visit.user, tool, idempotency_key=message.id, **arguments)


def _is(verdict: str, word: str) -> bool:
    return any(word in load(language, "terminal")["answers"][verdict] for language in LANGUAGES)
