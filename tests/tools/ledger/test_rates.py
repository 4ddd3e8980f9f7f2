import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from daykeeper.tests.support.loopback import Loopback
from daykeeper.tests.support.person import SHANGHAI, Person


class Frankfurter(BaseHTTPRequestHandler):
    """GET /v2/rates, as its OpenAPI description has it."""

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.asked.append(query)
        self.server.meanwhile()
        rate = {
            "date": query.get("date", "2027-06-08"),
            "base": query["base"],
            "quote": query["quotes"],
            "rate": 7.8312,
        }
        known = url.path == "/v2/rates" and query["base"] == "EUR"
        status, body = self.server.fault or ((200, [rate]) if known else (422, {"message": "invalid currency"}))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), Frankfurter) as server:
        server.asked, server.fault, server.meanwhile = [], None, lambda: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def traveller(new_keeper, service):
    keeper = new_keeper(rates_url=f"http://127.0.0.1:{service.server_port}/v2")
    person = Person.new(keeper, timezone=SHANGHAI, currency="CNY")
    person.do("ledger_insert", amount=100, note="taxi")
    person.do("ledger_insert", amount="€10", note="taxi")
    return person


def total(person, **arguments):
    return person.call("ledger_summary", **arguments).text.splitlines()[-1]


def test_rates_are_fetched_only_when_asked_and_a_total_names_its_rate(traveller, service):
    assert total(traveller).startswith("I have no rate from EUR to CNY")
    assert service.asked == []
    assert traveller.say("fetch rates") == "Rate saved: 1 EUR = 7.8312 CNY (Jun 8, Frankfurter)"
    assert service.asked == [{"base": "EUR", "quotes": "CNY"}]
    assert total(traveller) == "That is CN¥178.31 in all, at 1 EUR = 7.8312 CNY (Jun 8, Frankfurter)"
    traveller.say("undo")
    assert traveller.do("ledger_rate_list") == []


def test_a_rate_that_is_already_kept_is_not_kept_again(traveller):
    assert traveller.do("ledger_rate_fetch") == traveller.do("ledger_rate_fetch")


def test_a_fetch_does_not_hold_up_the_users_other_writes(traveller, service):
    service.meanwhile = lambda: traveller.do("ledger_insert", amount=3, note="tea")
    assert traveller.do("ledger_rate_fetch", when="June 1")[0]["date"] == "2027-06-01"


def test_one_unknown_currency_does_not_cost_the_others(traveller):
    traveller.do("ledger_insert", amount="500日元")
    assert "no rate for JPY" in traveller.call("ledger_rate_fetch").text
    assert total(traveller).startswith("I have no rate from JPY to CNY")


@pytest.mark.parametrize(
    "fault", [(503, {}), (200, "<html>"), (200, [{"rate": -1}]), (200, "x" * 200_000)], ids=range(4)
)
def test_a_failing_service_changes_nothing(traveller, service, fault):
    service.fault = fault
    assert traveller.call("ledger_rate_fetch").code == "rate.unreachable"
    assert traveller.do("ledger_rate_list") == []


def test_a_period_is_converted_at_its_own_last_rate_either_way_round(traveller):
    traveller.do("ledger_insert", amount="€10", when="May 3")
    traveller.do("ledger_rate_save", currency="EUR", worth="7", when="May 1")
    traveller.do("ledger_rate_save", currency="EUR", worth="8")
    assert total(traveller, period="May") == "That is CN¥70.00 in all, at 1 EUR = 7 CNY (May 1, set by you)"
    assert total(traveller, currency="euros").startswith("That is €22.50 in all")


@pytest.mark.parametrize(("currency", "worth"), [("EUR", "0"), ("EUR", "-2"), ("0 EUR", "7"), ("CNY", "2"), ("x", "2")])
def test_an_impossible_rate_is_refused(ann, currency, worth):
    assert ann.call("ledger_rate_save", currency=currency, worth=worth).code.startswith(("rate.", "profile."))


@pytest.mark.parametrize(("per_yuan", "worth"), [(3771.43, "2651.51"), (4_000_000, "2.50")])
def test_a_weak_currency_keeps_its_digits(new_keeper, per_yuan, worth):
    class Rounding(Loopback):
        def answer(self, request):
            base, quote = request.query["base"], request.query["quotes"]
            rate = per_yuan if base == "CNY" else round(1 / per_yuan, 5)
            return 200, [{"date": "2027-06-08", "base": base, "quote": quote, "rate": rate}]

    with Rounding() as service:
        person = Person.new(new_keeper(rates_url=service.url), timezone=SHANGHAI, currency="CNY")
        person.do("ledger_insert", amount="10000000 VND", note="hotel")
        person.do("ledger_rate_fetch")
    assert f"¥{worth} " in total(person).replace(",", "")
