"""Lets root run Postgres, which refuses to run as root, without loosening any folder's permissions."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .errors import StorageError

_NOBODY = 65534


@dataclass(frozen=True)
class Account:
    """Who Postgres runs as: the words to put before its command, and the owner its files must have."""

    prefix: tuple[str, ...]
    uid: int

    def take(self, folder: Path) -> None:
        """Make this account the owner of a folder of ours. The folder goes last, so a cut-off change is redone."""
        if folder.stat().st_uid != self.uid:
            for path in [*folder.rglob("*"), folder]:
                os.chown(path, self.uid, -1, follow_symlinks=False)


_FOR_ROOT = [
    # In a user namespace Postgres takes itself for nobody, while its files stay root's.
    Account(("unshare", "--user", f"--map-user={_NOBODY}", f"--map-group={_NOBODY}"), 0),
    # Containers often forbid that. The capability opens closed parent folders; the bit makes access(2) honour it.
    Account(
        (
            *("setpriv", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"),
            *("--inh-caps=+dac_override", "--ambient-caps=+dac_override", "--securebits=+no_setuid_fixup"),
        ),
        _NOBODY,
    ),
]


def account_for(folder: Path, program: Path) -> Account:
    """Find an account that can write to `folder` and run `program`."""
    if os.geteuid() != 0:
        return Account((), os.geteuid())
    for account in _FOR_ROOT:
        if _succeeds([*account.prefix, "sh", "-c", 'test -w "$0" && test -x "$1"', str(folder), str(program)]):
            return account
    raise StorageError(
        "Postgres will not run as root, and neither `unshare` nor `setpriv` could run it as someone else here. "
        "Run Daykeeper as an ordinary user, or name a server in DAYKEEPER_DATABASE_URL."
    )


def _succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, capture_output=True, cwd="/").returncode == 0
    except FileNotFoundError:
        return False
