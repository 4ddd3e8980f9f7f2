"""The private Postgres's parent process: stops it once it has no users, even if they were all killed.

Run as a script, on the standard library alone: warden.py USERS_LOCK SERVER_LOCK SOCKET_FOLDER COMMAND...
"""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
import threading


def main(users_lock: str, server_lock: str, socket_folder: str, *command: str) -> None:
    users = os.open(users_lock, os.O_RDWR)
    running = os.open(server_lock, os.O_RDWR)
    fcntl.flock(running, fcntl.LOCK_EX)
    if os.fork():
        return  # The caller now sees the lock held, and has no child to wait for.

    # Every Postgres process inherits the lock, so it is free only when the last of them has gone.
    server = subprocess.Popen(command, pass_fds=[running])

    def stop_when_unused() -> None:
        fcntl.flock(users, fcntl.LOCK_EX)  # Kept until we exit, so a newcomer waits for the shutdown to end.
        server.send_signal(signal.SIGINT)

    threading.Thread(target=stop_when_unused, daemon=True).start()
    server.wait()
    shutil.rmtree(socket_folder, ignore_errors=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
