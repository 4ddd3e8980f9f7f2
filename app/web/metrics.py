"""This process's counts for Prometheus. A label is a route's template, never anything that a caller wrote."""

from collections.abc import Sequence
from http import HTTPMethod

from fastapi.routing import iter_route_contexts
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.routing import BaseRoute
from starlette.types import Scope


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self._templates: dict[int, str | None] = {}
        ProcessCollector(registry=registry)
        self.open_streams = Gauge("daykeeper_event_streams", "Event streams that are open.", registry=registry)
        self._requests = Counter(
            "daykeeper_http_requests", "Requests answered.", ["method", "route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "daykeeper_http_response_seconds", "Time until a response begins.", ["method", "route"], registry=registry
        )

    def learn(self, routes: Sequence[BaseRoute]) -> None:
        """A route's own path lacks the prefix that its router was included under."""
        self._templates = {id(each.original_route): each.path for each in iter_route_contexts(routes)}

    def count(self, scope: Scope, status: int, seconds: float) -> None:
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "OTHER"
        route = self._templates.get(id(scope.get("route")), "unrouted")
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(method, route).observe(seconds)
