"""Schemathesis reads /openapi.json and tries every operation, with requests that fit it and requests that do not."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from daykeeper import Daykeeper
from daykeeper.tests.app.web.lives import full_life
from daykeeper.tests.app.web.sealed import sealed
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.person import Clock

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "10"))
ENDLESS = "/api/v1/events"


@pytest.fixture(scope="module")
def server(new_database_url):
    options = {"database_url": new_database_url(), "requests_per_minute": 1_000_000, "language": "en"}
    with Daykeeper(clock=Clock(), **options) as keeper, Served(keeper) as server, sealed(server):
        yield server


@pytest.fixture(scope="module")
def admin(server):
    return server.promote(full_life(server))


@pytest.fixture(scope="module")
def described(server):
    phases = {"coverage": {"enabled": False}, "examples": {"enabled": False}}
    config = schemathesis.Config.from_dict({"phases": phases, "generation": {"with-security-parameters": False}})
    return schemathesis.openapi.from_url(f"{server.url}/openapi.json", config=config)


schema = schemathesis.pytest.from_fixture("described").exclude(path=ENDLESS)


@schema.parametrize()
@settings(
    max_examples=EXAMPLES,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
def test_no_request_gives_a_500_or_an_answer_unlike_its_description(case, server, admin):
    cookie = server.cookie(admin)  # A new session each time, since some operations end it.
    response = case.call(cookies={cookie["name"]: cookie["value"]}, headers={"X-Requested-With": "1"}, timeout=120)
    case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
