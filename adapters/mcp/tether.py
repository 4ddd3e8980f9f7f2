"""The parent process of an MCP server: ends it when Daykeeper ends, even by a kill, and passes on only its messages.

Run as the leader of a process group, on the standard library alone: tether.py PARENT_PID LONGEST_LINE COMMAND...
"""

import os
import signal
import subprocess
import sys
import threading
import time

POLL_SECONDS = 0.5
MESSAGES_A_SECOND = 500


def main(parent: str, longest: str, *command: str) -> None:
    server = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert server.stdout
    # The group's SIGTERM is for the server. This process stays, to kill whatever ignores it.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == int(parent) and server.poll() is None:
            time.sleep(POLL_SECONDS)
        end_group()

    threading.Thread(target=watch, daemon=True).start()
    try:
        while (line := server.stdout.readline(int(longest))).endswith(b"\n"):
            if line.lstrip().startswith(b"{"):  # Many servers print banners and logs between their messages.
                sys.stdout.buffer.write(line)
                sys.stdout.buffer.flush()
                time.sleep(1 / MESSAGES_A_SECOND)  # So that a flood waits in the pipe, and not on Daykeeper.
    finally:
        end_group()


def end_group() -> None:
    os.killpg(os.getpid(), signal.SIGTERM)
    time.sleep(POLL_SECONDS)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main(*sys.argv[1:])
