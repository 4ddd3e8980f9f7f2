"""Stand-ins for Open-Meteo, the search services and a web site, after their published descriptions."""

from datetime import date, datetime, time, timedelta

from daykeeper.tests.support.loopback import Loopback


def _place(name, latitude, population, zone="Asia/Shanghai", code="CN", **more):
    place = {"name": name, "latitude": latitude, "longitude": 120.2, "timezone": zone, "country_code": code}
    return place | ({"population": population} if population else {}) | more


PLACES = [
    _place("Hangzhou", 30.29, 9_236_032, admin1="Zhejiang", country="China"),
    _place("杭州", 30.29, 9_236_032, admin1="浙江", country="中国"),
    _place("北京", 30.72, None, admin1="重庆市", country="中国"),
    _place("北京市", 39.91, 18_960_744, admin1="北京市", country="中国"),
    _place("London", 51.51, 8_961_989, "Europe/London", "GB", admin1="England", country="United Kingdom"),
    _place("London", 42.98, 346_765, "America/Toronto", "CA", admin1="Ontario", country="Canada"),
    _place("Boston", 42.36, 653_833, "America/New_York", "US", admin1="Massachusetts", country="United States"),
]


class OpenMeteo(Loopback):
    """Each day is clear, from 18 °C at midnight to 29.5 °C, but for the hours in `codes`."""

    def __init__(self):
        super().__init__()
        self.codes, self.requests = {}, []

    def falls(self, day, hours=range(7, 12), code=63):
        self.codes |= {f"{day}T{hour:02}:00": code for hour in hours}

    def answer(self, request):
        self.requests.append(query := request.query)
        if request.path == "/v1/search":
            name = query["name"].lower()
            fits = (lambda each: each == name) if len(name) < 3 else (lambda each: each.startswith(name))
            found = [each for each in PLACES if fits(each["name"].lower())]
            return 200, {"generationtime_ms": 0.4} | ({"results": found} if found else {})
        first, last = (date.fromisoformat(query[name]) for name in ("start_date", "end_date"))
        hours = [datetime.combine(first, time()) + timedelta(hours=n) for n in range(24 * ((last - first).days + 1))]
        times = [f"{each:%Y-%m-%dT%H:%M}" for each in hours]
        series = {
            "temperature_2m": [18 + each.hour / 2 for each in hours],
            "weather_code": [self.codes.get(each, 0) for each in times],
            "precipitation_probability": [80 if each in self.codes else 5 for each in times],
            "wind_speed_10m": [16.1] * len(times),
        }
        hourly = {"time": times} | {name: series[name] for name in query["hourly"].split(",")}
        return 200, {"latitude": float(query["latitude"]), "timezone": query["timezone"], "hourly": hourly}


class Search(Loopback):
    """SearXNG to a GET, and Tavily to a POST."""

    KEY = "tvly-test"
    allows_json = True

    def __init__(self):
        super().__init__()
        self.results, self.queries = [], []

    def answer(self, request):
        if request.path != "/search":
            return 404, b""
        if request.body and request.headers["Authorization"] != f"Bearer {self.KEY}":
            return 401, {"detail": {"error": "Unauthorized"}}
        if not request.body and not (self.allows_json and request.query.get("format") == "json"):
            return 403, b"Forbidden"
        self.queries.append(query := request.json["query"] if request.body else request.query["q"])
        return 200, {"query": query, "results": [each | {"score": 0.9} for each in self.results]}


class Site(Loopback):
    def __init__(self):
        super().__init__()
        self.pages, self.visited = {}, []

    def serve(self, path, content, kind="text/html", status=200, **headers):
        headers = {name.replace("_", "-").title(): value for name, value in headers.items()}
        self.pages[path] = (
            status,
            content.encode() if isinstance(content, str) else content,
            {"Content-Type": kind, **headers},
        )
        return self.url + path

    def answer(self, request):
        self.visited.append(request.path)
        return self.pages.get(request.path, (404, b""))
