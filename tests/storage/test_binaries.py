import pytest

from daykeeper.storage.binaries import find_binaries
from daykeeper.storage.errors import StorageError


@pytest.fixture
def install(tmp_path):
    def make(version):
        folder = tmp_path / version / "bin"
        folder.mkdir(parents=True)
        for name in ("postgres", "initdb"):
            (folder / name).write_text(f"#!/bin/sh\necho '{name} (PostgreSQL) {version}'\n")
            (folder / name).chmod(0o755)
        return folder

    return make


def test_the_setting_wins_over_the_path(install, monkeypatch):
    monkeypatch.setenv("PATH", str(install("41.1")))
    assert find_binaries(install("40beta1")).major == 40


def test_new_data_takes_the_first_that_is_recent_enough(install, monkeypatch):
    monkeypatch.setenv("PATH", f"{install('14.9')}:{install('40.1')}:{install('41.1')}")
    found = find_binaries(None)
    assert (found.major, found.source) == (40, "PATH")


def test_existing_data_keeps_its_version_when_a_newer_one_appears(install, monkeypatch):
    monkeypatch.setenv("PATH", str(install("41.1")))
    monkeypatch.setenv("CONDA_PREFIX", str(install("40.1").parent))
    found = find_binaries(None, major=40)
    assert (found.major, found.source) == (40, "conda")


def test_a_wrong_setting_is_an_error_and_never_passed_over(install, tmp_path):
    with pytest.raises(StorageError, match="no working `postgres`"):
        find_binaries(tmp_path)
    with pytest.raises(StorageError, match="holds Postgres 14"):
        find_binaries(install("14.9"))
    with pytest.raises(StorageError, match=r"written by Postgres 15.*holds Postgres 40"):
        find_binaries(install("40.1"), major=15)
