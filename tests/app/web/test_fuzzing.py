"""Schemathesis reads /openapi.json and tries every operation, with requests that fit it and requests that do not."""

import os
from collections import Counter

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.strategies import one_of
from schemathesis.specs.openapi.checks import response_schema_conformance

from daykeeper.tests.app.web.lives import full_life
from daykeeper.tests.app.web.sealed import sealed

pytestmark = pytest.mark.fuzzing

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "10"))
ENDLESS = "/api/v1/events"


def cases(operation):
    drawn = []

    @seed(7)
    @settings(max_examples=EXAMPLES, database=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]))
    def draw(case):
        drawn.append(case)

    draw()
    return drawn


@pytest.fixture
def server(serve, new_keeper, new_database_url):
    with sealed(server := serve(new_keeper(database_url=new_database_url(), requests_per_minute=1_000_000))):
        yield server


def test_no_request_gives_a_5xx_or_an_answer_unlike_its_description(server):
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    described = schemathesis.openapi.from_url(f"{server.url}/openapi.json", config=config).exclude(path=ENDLESS)
    operations = [each.ok() for each in described.get_all_operations()]
    admin, statuses, faults = server.promote(full_life(server)), Counter(), []

    # Deleting comes last, so that the others have rows to work on.
    for operation in sorted(operations, key=lambda each: each.method.upper() == "DELETE"):
        cookie = server.cookie(admin)  # Some operations end their session.
        for case in cases(operation):
            answer = case.call(
                cookies={cookie["name"]: cookie["value"]}, headers={"X-Requested-With": "1"}, timeout=120
            )
            statuses[answer.status_code] += 1
            try:
                case.validate_response(
                    answer, checks=[schemathesis.checks.not_a_server_error, response_schema_conformance]
                )
            except BaseExceptionGroup as failure:
                faults.append(f"{operation.label} {answer.status_code} {case.body!r:.300} {failure.exceptions[0]}")

    print(len(operations), "operations:", dict(statuses))
    assert not faults, "\n".join(faults)
    assert statuses[200] > len(operations)
