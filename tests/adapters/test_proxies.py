"""Outside services through the environment's proxy. The proxy and the services are all on loopback."""

import select
import socket
import threading
from contextlib import closing
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest
from langchain_core.messages import HumanMessage

from daykeeper.adapters.channels.calling import Caller
from daykeeper.adapters.channels.channel import ChannelError
from daykeeper.adapters.downloads import NotDownloaded, download
from daykeeper.adapters.rates import Frankfurter
from daykeeper.tests.support.loopback import Loopback
from daykeeper.tests.support.scripted_model import says


class Socks(StreamRequestHandler):
    """SOCKS 5 with no password, to a port of 127.0.0.1."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        port = int.from_bytes(self.rfile.read(10)[-2:])
        self.server.ports.append(port)
        with socket.create_connection(("127.0.0.1", port)) as far:
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            ends = {self.connection: far, far: self.connection}
            while data := (ready := select.select(list(ends), [], [])[0][0]).recv(65536):
                ends[ready].sendall(data)


class Service(Loopback):
    def answer(self, request):
        return 200, []


@pytest.fixture
def proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with ThreadingTCPServer(("127.0.0.1", 0), Socks) as server:
        server.daemon_threads, server.ports = True, []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.server_address[1]}")
        yield server
        server.shutdown()


def test_the_model_chat_apps_weather_and_rates_go_through_a_socks_proxy(proxy, server, connect):
    server.script(says("ok"))
    assert connect().ask([HumanMessage("hi")]).text == "ok"
    with Service() as service, closing(Caller(per_second=10)) as caller:
        assert caller.request("GET", service.url).status == 200
        assert download(service.url, seconds=30, limit=10, proxied=True).content == b"[]"
        assert Frankfurter(service.url).rate("EUR", "CNY", None) is None
    assert proxy.ports == [server.server_port, *[service.server_port] * 3]


def test_a_proxy_of_an_unknown_kind_is_an_ordinary_failure(proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"gopher://127.0.0.1:{proxy.server_address[1]}")
    with Service() as service:
        with pytest.raises(ChannelError, match="socks5://"):
            Caller(per_second=10).request("GET", service.url)
        with pytest.raises(ConnectionError, match="socks5://"):
            Frankfurter(service.url).rate("EUR", "CNY", None)
        with pytest.raises(NotDownloaded, match="unreachable"):
            download(service.url, seconds=30, limit=10, proxied=True)
