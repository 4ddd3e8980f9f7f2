"""Streaming a model's text to the user a clause at a time, up to any claim of a change."""

from dataclasses import dataclass

from langchain_core.messages import AIMessageChunk
from langgraph.graph.message import push_message

from ...language.claims import claims_change, whole_clauses


@dataclass
class TextStream:
    reply_id: str
    lead: str = ""
    """Goes before the first words: a line break, where something was said already."""
    said: str = ""
    cut_off: bool = False
    _pending: str = ""

    def hear(self, piece: str) -> None:
        self._pending += piece
        self._release(whole_clauses(self._pending))

    def finish(self) -> None:
        self._pending = self._pending.rstrip()
        self._release(len(self._pending))

    def _release(self, length: int) -> None:
        # White space waits for the words after it, so that the text never starts or ends with any.
        clauses = self._pending[:length].rstrip()
        self.cut_off = self.cut_off or claims_change(clauses, tersely=False)
        if clauses and not self.cut_off:
            text = clauses if self.said else self.lead + clauses.lstrip()
            self._pending = self._pending[len(clauses) :]
            self.said += text
            speak(self.reply_id, text)


def speak(reply_id: str, text: str) -> None:
    """Stream a piece of the reply. All pieces carry its id, so a client that joins them gets the reply exactly."""
    push_message(AIMessageChunk(content=text, id=reply_id), state_key=None)
