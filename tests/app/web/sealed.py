"""For tests that send made-up values to every route, since some open an address or start a program they are given."""

import socket
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest


@contextmanager
def sealed(server):
    """This process can reach only that server, and start nothing. Postgres is reached from C, which this leaves be."""
    own, connect, look_up = ("127.0.0.1", urlsplit(server.url).port), socket.socket.connect, socket.getaddrinfo

    def refuse(*_, **__):
        raise PermissionError("The tests keep to their own server.")

    def only_own(self, address):
        return connect(self, address) if address == own else refuse()

    def only_loopback(host, *more, **options):
        if host != own[0]:
            raise socket.gaierror(socket.EAI_NONAME, "The tests look up no names.")
        return look_up(host, *more, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")
        patch.setattr(socket.socket, "connect", only_own)
        patch.setattr(socket, "getaddrinfo", only_loopback)
        patch.setattr(subprocess.Popen, "_execute_child", refuse)
        yield
