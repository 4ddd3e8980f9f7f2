"""Everything that is printed. A terminal gets marks, colour and tables; a pipe gets the bare text."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any, Literal, TextIO

from rich import box
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.live import Live
from rich.padding import Padding
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from .text import as_json, harmless, wrapped

Tone = Literal["plain", "heading", "name", "quiet", "earlier", "done", "asking", "problem", "reminder"]

PROMPT = "› "
MARGIN = 2
_LOOKS: dict[Tone, tuple[str, str, str]] = {  # The mark in the margin, its style, and the text's style.
    "plain": ("", "", ""),
    "heading": ("", "", "bold"),
    "name": ("", "", "magenta"),
    "quiet": ("", "", "dim"),
    "earlier": (PROMPT, "dim cyan", "dim"),
    "done": ("✓", "green", ""),
    "asking": ("?", "bold yellow", ""),
    "problem": ("!", "bold red", ""),
    "reminder": ("", "", "bold yellow"),
}
_FIGURES = ("id", "amount")
_WORDS = ("note", "text", "when", "title", "switch")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit here, where a closed pipe could not be told from a failure."""
        raise BrokenPipeError


class Screen:
    def __init__(self, *, errors: bool = False, stream: TextIO | None = None) -> None:
        # Bound now, because a live display replaces the streams in `sys`.
        self._stream = stream or (sys.stderr if errors else sys.stdout)
        self.is_terminal = self._stream.isatty()
        self._console = _Console(file=self._stream, force_terminal=self.is_terminal, markup=False, emoji=False)

    @property
    def width(self) -> int:
        return self._console.width

    def write(self, text: str, tone: Tone = "plain") -> None:
        if self.is_terminal:
            self._console.print(self.styled(text, tone))
        else:
            print(harmless(text), file=self._stream, flush=True)

    def problem(self, text: str) -> None:
        self.write(text, "problem")

    def gap(self) -> None:
        if self.is_terminal:
            self._console.line()

    def ring(self, reminders: Sequence[str]) -> None:
        for reminder in reminders:
            self.write(reminder, "reminder")
        if reminders:
            self._console.bell()
            self.gap()

    def json(self, value: Any) -> None:
        self.raw(as_json(value))

    def raw(self, content: bytes) -> None:
        # Unbuffered, one write may take only part of the bytes.
        with open(self._stream.fileno(), "wb", closefd=False) as stream:
            stream.write(content)

    def table(self, title: str, columns: Mapping[str, str], rows: Iterable[Sequence[str]], footer: str = "") -> None:
        """`columns` are headings by name. Figures and dates stay whole, and only words wrap, while there is room."""
        cells = [[harmless(cell) for cell in row] for row in (columns.values(), *rows)]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        least = [min(width, 8) if name in _WORDS else width for name, width in zip(columns, widths, strict=True)]
        room = self.width - MARGIN - 2 * (len(widths) - 1)
        self.write(title, "heading")
        if sum(least) > room:
            for row in cells[1:]:
                self.write("  ".join(row))
        else:
            while sum(widths) > room:
                widths[max(range(len(widths)), key=lambda n: widths[n] - least[n])] -= 1
            self._console.print(Padding(_grid(list(columns), widths, cells), (0, 0, 0, MARGIN), expand=False))
        if footer:
            self.write(footer, "quiet")

    def styled(self, text: str, tone: Tone = "plain") -> Text:
        mark, mark_style, style = _LOOKS[tone]
        first, *rest = wrapped(harmless(text), self.width - MARGIN)
        lines = [first, *(" " * MARGIN + line for line in rest)]
        return Text.assemble((mark.ljust(MARGIN), mark_style), ("\n".join(lines), style))

    def live(self, shown: RenderableType) -> Live:
        """A part of the screen that is redrawn in place and leaves nothing behind."""
        console = self._console if self._console.is_interactive else Console(quiet=True, force_terminal=False)
        return Live(shown, console=console, transient=True, redirect_stdout=False, redirect_stderr=False)

    def waiting(self, label: str) -> ExitStack:
        """A spinner, which stays until the result is closed."""
        shown = ExitStack()
        shown.enter_context(self.live(spinner(label))).refresh()
        return shown


def spinner(label: str) -> Spinner:
    return Spinner("dots", Text(harmless(label), "dim"), style="cyan")


def _grid(names: list[str], widths: list[int], cells: list[list[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), border_style="dim")
    headings, *rows = (
        [Text("\n".join(wrapped(cell, width))) for cell, width in zip(row, widths, strict=True)] for row in cells
    )
    for name, heading in zip(names, headings, strict=True):
        justify, style = "right" if name in _FIGURES else "left", "dim" if name == "id" else ""
        table.add_column(heading, justify=justify, style=style, header_style="dim", no_wrap=True)
    for row in rows:
        table.add_row(*row)
    return table
