"""What the tests of the chat's API and page share."""

import threading

from daykeeper.tests.support.scripted_model import calls, chunk, streams

TALK = calls("route", tasks=[{"domain": "conversation", "goal": "talk"}])
GUESSED = {"en": "beer 3 and counting", "zh": "啤酒 3 还在喝"}
"""Messages that the reader offers as an expense."""
LOST = {"en": "Sam owes maybe 40", "zh": "借了小王200"}
"""Messages that it keeps as unread."""


class Slowly:
    """A model's answer that pauses after its first words, until `finish`."""

    def __init__(self, first, rest):
        self._first, self._rest = first, rest
        self.began, self._may_finish = threading.Event(), threading.Event()

    def __call__(self, exchange):
        streams(self._chunks())(exchange)

    def finish(self):
        self._may_finish.set()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.finish()

    def _chunks(self):
        yield chunk({"role": "assistant", "content": self._first})
        self.began.set()
        self._may_finish.wait(120)
        yield chunk({"content": self._rest})
        yield chunk({}, "stop")
