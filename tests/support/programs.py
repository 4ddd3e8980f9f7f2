"""Programs that some tests need and that pip cannot install."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first of these on PATH."""
    folders = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=folders):
            return path
    return pytest.fail(f"Install {names[0]} to run this test, as .ci/run does.")
