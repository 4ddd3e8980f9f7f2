"""Walks every route that the app has, as a stranger, as another user and as a member."""

import re
from dataclasses import dataclass
from urllib.parse import quote

import pytest
from fastapi.routing import iter_route_contexts

from daykeeper import Daykeeper
from daykeeper.app.web import shell
from daykeeper.tests.app.web.lives import PRIVATE, every_row, full_life, rows_about
from daykeeper.tests.app.web.sealed import sealed
from daykeeper.tests.app.web.served import Served
from daykeeper.tests.support.person import Clock, Person

ANSWERS_ANYBODY = {"/healthz", "/readyz", "/openapi.json", "/api/v1/openapi.json", "/api/v1/sign-in"}
"""Besides the page's own files."""


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    operation: dict

    def __str__(self):
        return f"{self.method} {self.path}"


class Walk:
    """Makes each route a well-formed request that names Ann's things wherever it can name anything."""

    def __init__(self, server):
        self.server, self.ann, self.schema = server, full_life(server), server.app.openapi()
        hers = rows_about(server.keeper, self.ann)
        self.uuids = [row["id"] for row in hers["credentials"]]
        self.texts = {
            "thread": self.ann.thread(),
            "user": self.ann.id,
            "change_id": hers["changes"][-1]["batch"],
            "proposals": hers["proposals"][0]["id"],
            "base": "zoo",
            "q": "zoo",
            "tools": "ledger_search",
        }
        self.routes = [
            Route(method, route.path_format, self.schema["paths"].get(route.path_format, {}).get(method.lower(), {}))
            for route in iter_route_contexts(server.app.routes)
            for method in sorted(route.methods - {"HEAD"})
        ]

    def ask(self, client, route):
        """Each status and text. A route that takes a UUID is asked once for each of hers."""
        uuids = self.uuids if "uuid" in str(route.operation.get("parameters")) else self.uuids[:1]
        return [self._ask(client, route, uuid) for uuid in uuids]

    def _ask(self, client, route, uuid):
        def value(schema, name):
            return self._value(schema, name, uuid)

        parameters = {(each["in"], each["name"]): each for each in route.operation.get("parameters", [])}

        def in_path(found):
            schema = parameters.get(("path", found[2]), {}).get("schema", {})
            return f"{found[1]}/{quote(str(value(schema, found[1] + found[2])), safe='')}"

        path = re.sub(r"([\w-]*)/\{(\w+)\}", in_path, route.path)
        query = {"user_id": self.ann.id} | {
            name: value(each["schema"], name)
            for (place, name), each in parameters.items()
            if place == "query" and (each["required"] or name.startswith(("thread", "user")))
        }
        content = route.operation.get("requestBody", {}).get("content", {})
        body = {"json": value(content["application/json"]["schema"], "")} if "application/json" in content else {}
        with client.stream(route.method, self.server.url + path, params=query, **body) as response:
            is_endless = route.method == "GET" and "event-stream" in response.headers.get("content-type", "")
            return response.status_code, next(response.iter_text()) if is_endless else "".join(response.iter_text())

    def _value(self, schema, name, uuid):
        if "$ref" in schema or "anyOf" in schema:
            inner = schema.get("anyOf") or [self.schema["components"]["schemas"][schema["$ref"].rpartition("/")[2]]]
            return self._value(inner[0], name, uuid)
        if schema.get("type") == "object":
            wanted = {*schema.get("required", ()), "thread", "text"}
            return {k: self._value(each, k, uuid) for k, each in schema.get("properties", {}).items() if k in wanted}
        if schema.get("type") == "array":
            return [self._value(schema.get("items", {}), name, uuid)]
        text = next((text for start, text in self.texts.items() if name.startswith(start)), "1")
        usual = {"integer": 1, "number": 1, "boolean": True, "uuid": uuid, "date": "2027-06-09"}
        return schema["enum"][0] if "enum" in schema else usual.get(schema.get("format", schema.get("type")), text)


@pytest.fixture(scope="module")
def walk(new_database_url):
    settings = {"database_url": new_database_url(), "requests_per_minute": 100_000, "language": "en"}
    with Daykeeper(clock=Clock(), **settings) as keeper, Served(keeper) as server, sealed(server):
        yield Walk(server)


def test_the_walk_finds_her_things_when_it_is_she_who_asks(walk):
    """Or the tests below could pass by asking for nothing."""
    client = walk.server.client(walk.ann)
    shown = {str(each) for each in walk.routes if each.method == "GET" and PRIVATE in str(walk.ask(client, each))}
    areas = ("ledger/entries/{id}", "reminders/{id}", "memories/{id}", "notes/{id}", "chat/turns", "knowledge/passages")
    assert {f"GET /api/v1/{area}" for area in areas} <= shown


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer dk_guess"}, {"Cookie": "daykeeper_session=guess"}])
def test_a_stranger_gets_nothing_and_changes_nothing(walk, headers):
    client, before = walk.server.stranger(**headers), every_row(walk.server.keeper)
    answers = [(route, *answer) for route in walk.routes for answer in walk.ask(client, route)]
    pages = {route.path_format for route in iter_route_contexts(shell.router.routes)}
    assert {route.path for route, status, _ in answers if not 400 <= status < 500} - pages == ANSWERS_ANYBODY
    assert {status for route, status, _ in answers if route.operation.get("security")} == {401}
    assert [str(route) for route, _, text in answers if PRIVATE in text or walk.ann.id in text] == []
    after = every_row(walk.server.keeper)
    assert {table for table in after if after[table] != before[table]} <= {"sign_in_attempts"}


def test_another_user_gets_nothing_of_hers_and_changes_nothing_of_hers(walk):
    server = walk.server
    before = rows_about(server.keeper, walk.ann)
    # A new one each time, so that her row numbers name nothing of his, and signing out does not end the walk.
    answers = [
        (str(route), *answer)
        for route in walk.routes
        for answer in walk.ask(server.browser(Person.new(server.keeper)), route)
    ]
    assert [(route, status) for route, status, text in answers if PRIVATE in text or status == 500] == []
    assert [route for route, status, _ in answers if "{id}" in route and status < 400] == []
    after = rows_about(server.keeper, walk.ann)
    assert {table: [row for row in rows if row not in after[table]] for table, rows in before.items()} == {
        table: [] for table in before
    }


def test_a_member_gets_no_route_of_an_administrators(walk):
    routes = [each for each in walk.routes if each.path.startswith("/api/v1/admin/") or each.path == "/metrics"]
    member, admin = walk.server.browser(walk.ann), walk.server.browser("owner")
    assert {status for route in routes for status, _ in walk.ask(member, route)} == {403}
    assert 200 in {status for route in routes if route.method == "GET" for status, _ in walk.ask(admin, route)}
