"""The chat's slash commands. Each is a tool call, so it can be switched off, audited and undone like any other."""

import re
from typing import Any

from rich.cells import cell_len

from ...language.lexicon import LANGUAGES, load
from ...tools.runtime.outcome import Outcome
from .connecting import connect_model
from .context import CommandContext
from .knowledge import choose_bases
from .turn import Message

NAMES = ("help", "new", "history", "switch", "rename", "delete", "undo", "kb", "model", "quit")

_ALIASES = {"": "help", "?": "help", "exit": "quit"}
_COMMAND = re.compile(r"[/／]([a-z]*|\?)(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)


def command_in(text: str) -> tuple[str, str] | None:
    """The command's name and the words after it. "/etc/hosts" is a message, and so is "/2"."""
    found = _COMMAND.fullmatch(text)
    return (_ALIASES.get(found[1], found[1].lower()), found[2] or "") if found else None


def described_commands(command: CommandContext) -> list[tuple[str, str]]:
    """Each command's usage and purpose."""
    return [(command.say(f"usage.{name}"), command.say(f"purpose.{name}")) for name in NAMES]


class Commands:
    def __init__(self, command: CommandContext) -> None:
        self._command = command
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
        if typed := command_in(message.text):
            outcome = self._run(message, *typed)
            return self._conclude(outcome, message) if outcome else message.thread
        return None

    def _run(self, message: Message, name: str, words: str) -> Outcome | None:
        command = self._command
        match name, words:
            case "help", _:
                self._help()
            case "new", _:
                return self._call(message, "conversation_new", title=words)
            case "history", _:
                tool, arguments = ("conversation_search", {"query": words}) if words else ("conversation_list", {})
                return self._call(message, tool, **arguments)
            case "switch" | "rename", "":
                command.screen.problem(command.say("incomplete", usage=command.say(f"usage.{name}")))
            case "switch", _:
                return self._call(message, "conversation_switch", conversation=words)
            case "rename", _:
                return self._call(message, "conversation_rename", title=words, conversation=self._this(message))
            case "delete", _:
                return self._call(message, "conversation_delete", conversation=words or self._this(message))
            case "kb", _:
                choose_bases(command, words)
            case "model", _:
                connect_model(command)
            case "undo", "":
                return self._call(message, "undo")
            case "undo", _:
                command.screen.problem(command.say("only_the_last"))
            case _:
                command.screen.problem(command.say("unknown", command=f"/{name}"))
        return None

    def _answer(self, asked: Outcome, message: Message) -> Outcome | bool:
        """What came of the answer; else whether the message was one. Anything but a yes leaves a proposal unapplied."""
        command, word = self._command, message.text.casefold().rstrip(".!。！")
        declined = is_verdict("no", word)
        if asked.proposal_id:
            if is_verdict("yes", word):
                return command.keeper.confirm(command.user, asked.proposal_id)
            command.keeper.reject(command.user, asked.proposal_id)
            command.screen.write(command.voice.say("proposal.rejected" if declined else "proposal.lapsed"))
        elif declined:
            command.screen.write(command.voice.say("question.dropped"))
        elif (question := asked.question) and question.slot and re.fullmatch(r"#?\d+", word):
            chosen = {f"#{each.value}": each.value for each in question.choices}
            chosen |= {str(number): each.value for number, each in enumerate(question.choices, 1)}
            if word not in chosen:
                return asked
            return self._call(
                message, asked.tool_call.tool, **asked.tool_call.arguments | {question.slot: chosen[word]}
            )
        return declined

    def _conclude(self, outcome: Outcome, message: Message) -> str:
        command, thread = self._command, outcome.next_thread or message.thread
        # The tool knows only the user's current conversation, which another terminal may have changed.
        if outcome.ok and outcome.tool_call.tool == "conversation_delete":
            if outcome.data["thread_id"] != message.thread:
                thread = message.thread
            elif not outcome.next_thread:
                thread = command.keeper.call(command.user, "conversation_new").next_thread or thread
        self._open = outcome if outcome.status in ("proposed", "question") else None
        command.refresh()
        command.show_outcome(outcome)
        if outcome.ok and outcome.tool_call.tool == "conversation_list":
            line = command.conversation(thread).line(command.voice)
            command.screen.write(command.voice.say("conversation.current", line=line), "quiet")
        return thread

    def _help(self) -> None:
        command, commands = self._command, described_commands(self._command)
        width = max(cell_len(usage) for usage, _ in commands) + 2
        listed = "\n".join(usage + " " * (width - cell_len(usage)) + purpose for usage, purpose in commands)
        command.screen.write(f"{command.voice.say('set.help')}\n\n{listed}\n")
        command.screen.write(command.say("keys"), "quiet")

    def _this(self, message: Message) -> str:
        return str(self._command.conversation(message.thread).id)

    def _call(self, message: Message, tool: str, /, **arguments: Any) -> Outcome:
        return self._command.keeper.call(self._command.user, tool, idempotency_key=message.id, **arguments)


def is_verdict(verdict: str, word: str) -> bool:
    return any(word in load(language, "terminal")["answers"][verdict] for language in LANGUAGES)
