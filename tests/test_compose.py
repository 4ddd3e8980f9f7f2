"""What can be checked of the compose file and the Dockerfile with no Docker."""

import re
import tomllib
from pathlib import Path

import yaml

from daykeeper.app.cli.access import PORT
from daykeeper.settings import Settings

ROOT = Path(__file__).parent.parent
COMPOSE, DOCKERFILE = ((ROOT / name).read_text("utf-8") for name in ("compose.yaml", "Dockerfile"))


def test_the_services_environment_is_made_of_valid_settings(monkeypatch):
    for name, value in yaml.safe_load(COMPOSE)["services"]["web"]["environment"].items():
        monkeypatch.setenv(name, re.sub(r"\$\{\w+:[-?](.*)\}", r"\1", value))
    settings = Settings()
    assert {"database_url", "public_url", "trusted_proxies"} <= settings.model_fields_set
    assert settings.public_url == "http://localhost"


def test_the_port_and_the_extras_are_the_packages():
    assert set(re.findall(r"(?:EXPOSE |a web |127\.0\.0\.1:)(\d+)", DOCKERFILE + COMPOSE)) == {str(PORT)}
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert set(re.search(r"ARG EXTRAS=(.*)", DOCKERFILE)[1].split(",")) == set(extras)
