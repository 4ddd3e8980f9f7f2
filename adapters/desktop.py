"""A notification on this machine's screen."""

import os
import shutil
import subprocess
import sys
from html import escape

TITLE = "Daykeeper"

_APPLESCRIPT = ("on run argv", f'display notification (item 1 of argv) with title "{TITLE}"', "end run")
_POWERSHELL = (
    "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; $n = New-Object System.Windows.Forms.NotifyIcon; "
    "$n.Icon = [System.Drawing.SystemIcons]::Information; $n.Visible = $true; "
    f"$n.ShowBalloonTip(10000, '{TITLE}', $env:NOTIFICATION_TEXT, 'Info'); Start-Sleep 5; $n.Dispose()"
)


def show(text: str) -> str | None:
    """None on success, or else why it failed. The text is never part of a script."""
    if sys.platform == "darwin":
        command = ["osascript", *(word for line in _APPLESCRIPT for word in ("-e", line)), "--", text]
    elif sys.platform == "win32":
        command = ["powershell", "-NoProfile", "-Command", _POWERSHELL]
    else:  # The body is markup, in which notify-send also reads backslashes as escapes.
        command = ["notify-send", "--", TITLE, escape(text, quote=False).replace("\\", "\\\\")]
    if not shutil.which(command[0]):
        return f"{command[0]} is not installed"
    try:
        environment = os.environ | {"NOTIFICATION_TEXT": text}
        done = subprocess.run(command, capture_output=True, timeout=15, env=environment, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{command[0]}: {type(error).__name__}"
    return f"{command[0]}: {done.stderr.decode(errors='replace').strip()[:200]}" if done.returncode else None
