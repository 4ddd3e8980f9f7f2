"""Bare `daykeeper`: the chat."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ...domain.schedule.schedule import Schedule
from ...language.reader import Situation, read_message
from ...storage.errors import DatabaseUnavailable, StorageError
from ..people.defaults import ask_time_zone
from .boundary import FAILED, INTERRUPTED
from .connecting import connect_model
from .context import CommandContext
from .errors import CommandError
from .importing import as_blocks, dropped_files
from .keyboard import Pipe, Prompt
from .slash import Commands, command_in, is_verdict
from .turn import Message, Turn

logger = logging.getLogger(__name__)

RECAP_TURNS = 3
RECAP_LINES = 4
RECALLED_TURNS = 200


def chat(command: CommandContext) -> None:
    sys.exit(Chat(command).run())


class Chat:
    def __init__(self, command: CommandContext) -> None:
        self._command, self._screen = command, command.screen
        self._attended = sys.stdin.isatty() and command.screen.is_terminal
        self._keyboard = Prompt(command) if self._attended else Pipe(command)
        self._commands = Commands(command)
        self._thread = command.conversation().thread_id
        self._cut_off: Message | None = None
        """A message that failed midway. It is either sent again or stopped, so that the user learns what it did."""
        self._turn_open = False
        """Whether that message reached the graph, and so has a turn to stop."""
        self._failed = False
        self._offers_model = False
        """Whether the next line may answer the first run's offer to connect a model."""

    def run(self) -> int:
        """Returns the exit code. A script must learn that a line failed; a person has seen it."""
        with self._keyboard.held():
            self._open()
            self._converse()
        with self._carrying_on():
            self._close()
        return FAILED if self._failed and not self._attended else 0

    def _converse(self) -> None:
        while (line := self._keyboard.read()) is not None:
            text = line.strip()
            if command_in(text) == ("quit", ""):
                break
            if text or (self._cut_off and self._attended):
                with self._carrying_on():
                    self._take(text)
                self._screen.gap()

    def _open(self) -> None:
        command, profile = self._command, self._command.profile
        command.keeper.deliver_due(send=False)
        command.keeper.start_workers()
        if self._attended:
            # The reader takes a moment to load its word lists, which can pass while the first message is typed.
            threading.Thread(target=read_message, args=("tea 3", Situation(command.voice.now)), daemon=True).start()
            self._screen.write(f"{command.assistant} · {profile.timezone} · {profile.currency}", "heading")
            self._screen.write(command.say("welcome"), "quiet")
            if where := ask_time_zone(profile, command.keeper.settings, command.voice):
                self._screen.write(where, "asking")
            if (free := command.keeper.database.disk.megabytes_if_low()) is not None:
                self._screen.write(command.voice.say("disk.low", free=free), "asking")
            if not command.keeper.model:
                self._offer_model()
            self._enter(self._thread, resuming=True)
            self._screen.gap()
        self._screen.ring(command.reminders())

    def _offer_model(self) -> None:
        """It asks only until the user has said something, since a yes could then be meant for a proposal."""
        command = self._command
        self._offers_model = not command.transcript(command.conversation(self._thread), 1)
        if self._offers_model:
            self._screen.write(command.say("connect.offer"), "asking")
        else:
            self._screen.write(command.say("no_model"), "quiet")

    def _answers_offer(self, text: str) -> bool:
        """Any line but a yes or a no is a message like any other."""
        is_open, self._offers_model, word = self._offers_model, False, text.casefold().rstrip(".!。！")
        if is_open and is_verdict("yes", word):
            connect_model(self._command)
        elif is_open and is_verdict("no", word):
            self._screen.write(self._command.say("connect.left"), "quiet")
        else:
            return False
        return True

    def _close(self) -> None:
        self._give_up()
        self._screen.ring(self._command.reminders())
        if self._attended:
            with suppress(StorageError), self._command.keeper.unit(self._command.user) as unit:
                count = Schedule(unit).count_active()
                if count and not self._command.keeper.has_other_worker():
                    self._screen.write(self._command.say("pending", count=count), "quiet")

    def _take(self, text: str) -> None:
        if self._answers_offer(text):
            return
        if not (self._cut_off and text in ("", self._cut_off.text)):
            try:
                self._give_up()
            except StorageError as error:
                raise StorageError(f"{error} {self._command.say('not_sent', text=_abridged(text))}") from error
        message = self._cut_off = self._cut_off or Message(self._thread, text, files=self._dropped(text))
        try:
            thread = self._send(message)
        except DatabaseUnavailable:
            thread = self._send(message)  # After a restart of the server, a new connection is all it takes.
        self._cut_off, self._turn_open = None, False
        if thread != self._thread:
            self._enter(thread)

    def _dropped(self, text: str) -> list[dict[str, str]]:
        """Only for a person: what a script pipes in may be a stranger's, and must not read local files."""
        return as_blocks(dropped_files(text), self._command) if self._attended else []

    def _send(self, message: Message) -> str:
        """Returns the thread to go on in."""
        if thread := self._commands.take(message):
            return thread
        turn, self._turn_open = Turn(self._command, message), True
        state = turn.run()
        if turn.stopped and not self._attended:
            sys.exit(INTERRUPTED)
        return state["next_thread"] or message.thread

    def _give_up(self) -> None:
        if (message := self._cut_off) and self._turn_open:
            self._screen.write(self._command.say("about", text=_abridged(message.text)), "quiet")
            try:
                Turn(self._command, message).stop()
            except StorageError:
                raise
            except Exception:  # A message that cannot even be stopped must not block all later ones.
                logger.exception("A turn could not be stopped")
        self._cut_off, self._turn_open = None, False

    def _enter(self, thread: str, *, resuming: bool = False) -> None:
        """Go to a conversation, and show how it ended."""
        self._thread = thread
        if not self._attended:
            return
        command, conversation = self._command, self._command.conversation(thread)
        turns = command.transcript(conversation, RECALLED_TURNS)
        self._keyboard.recall(turn.text for turn in turns)
        if turns and resuming:
            self._screen.write(command.say("resumed", line=conversation.line(command.voice)), "quiet")
        for turn in turns[-RECAP_TURNS:]:
            self._screen.gap()
            self._screen.write(_abridged(turn.text), "earlier")
            self._screen.write(_abridged(turn.reply), "quiet")

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        """The chat's boundary: whatever becomes of one line, there is a next."""
        try:
            yield
        except BrokenPipeError:
            raise
        except KeyboardInterrupt:
            if not self._attended:
                raise
            self._report(self._command.say("interrupted"))
        except (CommandError, StorageError) as error:
            self._report(str(error))
        except Exception:
            logger.exception("A message failed")
            self._report(self._command.say("failed", log=self._command.log))

    def _report(self, problem: str) -> None:
        self._failed = True
        self._screen.problem(problem)
        if self._cut_off and self._attended:
            self._screen.write(self._command.say("try_again", text=_abridged(self._cut_off.text)), "quiet")


def _abridged(text: str) -> str:
    """The start and the last line, which is where a question that is still open stands."""
    lines = [line if len(line) <= 200 else f"{line[:200]}…" for line in text.split("\n")]
    return "\n".join(lines if len(lines) <= RECAP_LINES + 1 else [*lines[: RECAP_LINES - 1], "…", lines[-1]])
