"""This process's counts for Prometheus. A label is a route's template, never anything that a caller wrote."""

from http import HTTPMethod

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import Scope


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.open_streams = Gauge("daykeeper_event_streams", "Event streams that are open.", registry=registry)
        self._requests = Counter(
            "daykeeper_http_requests", "Requests answered.", ["method", "route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "daykeeper_http_response_seconds", "Time until a response begins.", ["method", "route"], registry=registry
        )

    def count(self, scope: Scope, status: int, seconds: float) -> None:
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "OTHER"
        route = getattr(scope.get("route"), "path", "unrouted")
        self._requests.labels(method, route, status).inc()
        self._seconds.labels(method, route).observe(seconds)
