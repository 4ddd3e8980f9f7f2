"""Sending a text to a destination: the desktop, or whatever an Apprise URL names."""

import logging
import re
import threading
from contextlib import nullcontext
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any
from urllib.parse import unquote

from . import desktop
from .private_addresses import Fence, Networks, is_allowed, public_only

DESKTOP = "desktop"
TIMEOUT = 10

# Services that act on this machine, or connect outside Python's sockets, and options that name a file on it.
_LOCAL_SERVICES = {"blink1", "cups", "dbus", "deltachat", "glib", "gnome", "macosx", "syslog", "windows"}
_FILE_OPTION = re.compile(r"[?&;][^=&;]*(template|file|pgp|path|cert)[^=&;]*=", re.IGNORECASE)
_STATUS = re.compile(r"(?:error|status)[= ]+([1-5]\d\d)\b", re.IGNORECASE)
_loading = threading.Lock()


@dataclass(frozen=True)
class Senders:
    private_networks: Networks = ()
    """Those that a destination of someone who is not an administrator may be in."""

    def describe(self, url: str, *, trusted: bool) -> str:
        if url == DESKTOP:
            if not trusted:
                raise ValueError("admin_only")
            return DESKTOP
        service = self._service(url, trusted=trusted)
        host = _server(service)
        if not trusted and _is_address(host) and not is_allowed(host.strip("[]"), self.private_networks):
            raise ValueError("private")
        return f"{service.service_name} ({host})" if host else str(service.service_name)

    def send(self, url: str, text: str, *, trusted: bool) -> str | None:
        if url == DESKTOP:
            return desktop.show(text) if trusted else "admin_only"
        try:
            service = self._service(url, trusted=trusted)
        except ValueError as error:
            return str(error)
        from apprise import Apprise, NotifyFormat

        with nullcontext(Fence(())) if trusted else public_only(self.private_networks) as fence:
            result = Apprise(service).notify(
                text, desktop.TITLE, body_format=NotifyFormat.TEXT, log_level=logging.WARNING
            )
        if result:
            return None
        # Apprise's own messages can quote the URL, so only a status code is taken from them.
        status = _STATUS.search(" ".join(entry.message for entry in result.logs()))
        return "private" if fence.refused else f"HTTP {status[1]}" if status else "unreachable"

    def _service(self, url: str, *, trusted: bool) -> Any:
        with _loading:
            from apprise import Apprise, AppriseAsset  # Slow to import.

            logging.getLogger("apprise").propagate = False  # Its messages can quote the URL.
            if not trusted and _FILE_OPTION.search(unquote(url)):
                raise ValueError("admin_only")
            asset = AppriseAsset(app_id=desktop.TITLE, app_desc=desktop.TITLE, async_mode=False)
            service: Any = Apprise.instantiate(url, asset=asset)
        if service is None:
            raise ValueError("bad_url")
        if not trusted and _LOCAL_SERVICES & set(type(service).__module__.split(".")):
            raise ValueError("admin_only")
        service.socket_connect_timeout = service.socket_read_timeout = TIMEOUT
        service.retry = 0  # The outbox retries, and keeps the record of it.
        return service


def _server(service: Any) -> str:
    """The host that a URL names. For many services what stands in its place is a token or a topic."""
    host = str(service.host or "")
    return host if _is_address(host) or re.fullmatch(r"localhost|([a-z0-9-]+\.)+[a-z]{2,12}", host) else ""


def _is_address(host: str) -> bool:
    try:
        ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True
