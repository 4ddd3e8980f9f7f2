"""Where the chat's lines come from: a prompt on a terminal, or else a pipe. Both show reminders while they wait."""

import asyncio
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from queue import Empty, Queue

from prompt_toolkit import PromptSession
from prompt_toolkit.application import in_terminal
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.styles import Style

from .context import CommandContext
from .screen import MARGIN, PROMPT
from .slash import described_commands

POLL_SECONDS = 0.5

_STYLE = Style.from_dict(
    {
        "": "bold",
        "prompt": "bold ansicyan",
        "completion-menu": "bg:default fg:default nobold",
        "completion-menu.meta.completion": "bg:default fg:ansibrightblack",
        "completion-menu.completion.current": "bg:default fg:ansicyan reverse",
        "completion-menu.meta.completion.current": "bg:default fg:default",
    }
)


class Prompt:
    def __init__(self, command: CommandContext) -> None:
        self._command = command
        self.recall([])

    def recall(self, lines: Iterable[str]) -> None:
        """Set what the up arrow brings back. It is kept in no file, so a deleted conversation leaves nothing."""
        self._session = PromptSession[str](
            [("class:prompt", PROMPT)],
            history=InMemoryHistory(list(lines)),
            completer=_Commands(self._command),
            key_bindings=_keys(),
            prompt_continuation=" " * MARGIN,
            reserve_space_for_menu=0,
            style=_STYLE,
        )
        self._session.default_buffer.on_text_changed += self._make_room

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep what is typed during a turn for the next prompt, without echoing it into the reply."""
        try:
            with _unechoed():
                yield
        finally:
            self._session.output.disable_bracketed_paste()
            self._session.output.flush()

    def read(self) -> str | None:
        """The next message, or None at Ctrl-D."""
        try:
            return asyncio.run(self._read())
        except EOFError:
            return None
        finally:
            self._session.output.enable_bracketed_paste()  # Lines pasted during a turn are one message too.
            self._session.output.flush()

    async def _read(self) -> str:
        typing = asyncio.ensure_future(self._session.prompt_async(set_exception_handler=False))
        # Never cancelled between taking reminders and showing them, since each is handed out only once.
        while not (await asyncio.wait([typing], timeout=POLL_SECONDS))[0]:
            if reminders := await asyncio.to_thread(self._command.reminders):
                async with in_terminal():
                    self._command.screen.ring(reminders)
        return typing.result()

    def _make_room(self, _: object) -> None:
        """Rows for the menu are taken only while a command is typed, or the prompt would never reach the bottom."""
        is_command = self._session.default_buffer.text.startswith("/")
        self._session.reserve_space_for_menu = len(described_commands(self._command)) + 1 if is_command else 0


class Pipe:
    def __init__(self, command: CommandContext) -> None:
        self._command = command
        self._lines: Queue[str | None] = Queue(maxsize=1)
        threading.Thread(target=self._fill, name="daykeeper-input", daemon=True).start()

    def recall(self, lines: Iterable[str]) -> None:
        pass

    def held(self) -> AbstractContextManager[None]:
        return nullcontext()

    def read(self) -> str | None:
        """The next line, or None at the end."""
        while True:
            with suppress(Empty):
                return self._lines.get(timeout=POLL_SECONDS)
            self._command.screen.ring(self._command.reminders())

    def _fill(self) -> None:
        try:
            # A reader of its own: Python cannot exit cleanly while a thread is blocked inside `sys.stdin`.
            with open(
                sys.stdin.fileno(), encoding=sys.stdin.encoding, errors="surrogateescape", closefd=False
            ) as lines:
                for line in lines:
                    self._lines.put(line.removeprefix("\ufeff"))
        finally:
            self._lines.put(None)


class _Commands(Completer):
    def __init__(self, command: CommandContext) -> None:
        self._command = command

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for usage, purpose in described_commands(self._command) if typed.startswith("/") else ():
            if (name := usage.split()[0]).startswith(typed.lower()):
                yield Completion(name, -len(typed), display=usage, display_meta=purpose)


@contextmanager
def _unechoed() -> Iterator[None]:
    if sys.platform == "win32":  # Its console echoes only what is being read.
        yield
        return
    import termios

    usual, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    quiet[3] &= ~(termios.ECHO | termios.ICANON)
    termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        with suppress(termios.error):  # The terminal may be gone.
            termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("c-c")
    @keys.add("<sigint>")
    def clear(event: KeyPressEvent) -> None:
        event.current_buffer.text = ""

    @keys.add("tab")
    def complete(event: KeyPressEvent) -> None:
        """At once: the menu is filled in the background, and a quick Tab would find it empty."""
        buffer = event.current_buffer
        found = list(buffer.completer.get_completions(buffer.document, CompleteEvent()))
        if len(found) == 1 and not (buffer.complete_state and buffer.complete_state.current_completion):
            buffer.apply_completion(found[0])
            buffer.insert_text(" ")
        else:
            buffer.complete_next()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    return keys
