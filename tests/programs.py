"""Programs that some tests need and that pip cannot install."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first of these on PATH. Without any, a test is skipped, or in CI fails."""
    folders = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=folders):
            return path
    lacking = f"Install {names[0]} to run this test."
    if os.environ.get("CI"):
        pytest.fail(lacking)
    pytest.skip(lacking)
