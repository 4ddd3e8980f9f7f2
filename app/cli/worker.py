"""`daykeeper worker`: reminders, background jobs and the chat apps that need no webhook."""

import signal
import threading

from ..channels.running import ChatApps
from .answering import answering
from .visit import Visit


def work(visit: Visit) -> None:
    """Until it is interrupted or told to stop. Sends that are under way are finished first."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    with answering(visit), ChatApps(visit.keeper):
        visit.keeper.start_workers()
        visit.screen.write(visit.voice.say("worker.started", log=visit.log), "quiet")
        while not stopping.wait(1):  # In steps, because Windows does not interrupt an endless wait.
            pass
