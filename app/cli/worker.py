"""`daykeeper worker`: reminders, background jobs and the chat apps that need no webhook."""

import signal
import threading

from ..channels.running import ChatApps
from .answering import answering
from .context import CommandContext


def work(command: CommandContext) -> None:
    """Until it is interrupted or told to stop. Sends that are under way are finished first."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    with answering(command), ChatApps(command.keeper):
        command.keeper.start_workers()
        command.screen.write(command.voice.say("worker.started", log=command.log), "quiet")
        while not stopping.wait(1):  # In steps, because Windows does not interrupt an endless wait.
            pass
