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
    return lacking(f"Install {names[0]} to run this test.")


def lacking(advice):
    """Skips the test, or under .ci/run fails it."""
    return (pytest.fail if os.environ.get("TEST_SKIP_NOTHING") else pytest.skip)(advice)
