"""`daykeeper serve`: the web app, the API and the workers, until it is stopped."""

import errno
import signal
import socket
import sys

from ...domain.people.access.credentials import LINK_LIFETIME
from ...domain.people.access.logins import password_hash
from ...domain.people.users import OWNER
from ..people.tokens import Misconfigured
from ..web.application import build_app
from ..web.links import sign_in_path
from ..web.server import Server, listen
from ..web.site import Site, is_loopback
from .answering import answering
from .context import CommandContext
from .demo import fill
from .errors import CommandError
from .launch import Launch

SWITCH_SECONDS = 0.001
"""A turn needs the interpreter back after each of its statements. Beside an import it would wait 5 ms every time."""


def serve(launch: Launch, host: str, port: int) -> None:
    listener = launch.resources.enter_context(_listener(launch, host, port))
    command = launch.command()
    machine = socket.gethostname()
    try:
        server = Server(build_app(command.keeper, [host, machine, f"{machine.removesuffix('.local')}.local"]))
    except (Misconfigured, ValueError) as error:
        raise CommandError(str(error)) from None
    # Uvicorn raises the signal again once it has stopped, which would otherwise skip closing the database.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    if launch.demo:
        with command.errors.waiting(command.voice.say("serve.filling")):
            fill(launch.settings, OWNER, launch.defaults.language, command.keeper.clock())
    launch.resources.enter_context(answering(command))
    sys.setswitchinterval(SWITCH_SECONDS)
    command.keeper.start_workers()
    _announce(command, server.site, *listener.getsockname()[:2], demo=launch.demo)
    server.run([listener])


def _listener(launch: Launch, host: str, port: int) -> socket.socket:
    try:
        return listen(host, port)
    except (OSError, UnicodeError) as error:
        reasons = {errno.EADDRINUSE: "port_busy", errno.EACCES: "port_forbidden"}
        reason = reasons.get(getattr(error, "errno", 0), "bad_host")
        raise CommandError(launch.voice.say(f"serve.{reason}", host=host, port=port)) from None


def _announce(command: CommandContext, site: Site, address: str, port: int, *, demo: bool) -> None:
    """A server that others can reach prints the owner's link only until they have a password: its output is logged."""
    screen, voice, is_local = command.screen, command.voice, is_loopback(address)
    shown = "127.0.0.1" if address in ("0.0.0.0", "::") else f"[{address}]" if ":" in address else address
    if demo and shown == "127.0.0.1":
        shown = "localhost"  # Ports share a host's cookies, so signing in here would sign the real app out.
    url = f"http://{shown}:{port}"
    screen.write(voice.say("serve.started", url=f"{site.public_url} → {url}" if site.public_url else url), "done")
    if not is_local and not (site.public_url or "").startswith("https:"):
        screen.write(voice.say("serve.unencrypted", port=port), "asking")
    with site.credentials() as stored:
        has_password = password_hash(stored.connection, OWNER)
        secret = stored.make_link(OWNER) if (is_local and not site.public_url) or not has_password else None
    if secret:
        screen.write(voice.say("serve.link", user=OWNER, lifetime=voice.duration(LINK_LIFETIME)))
        screen.raw(f"{site.public_url or url}{sign_in_path(secret)}\n".encode())
    if (free := command.keeper.database.disk.megabytes_if_low()) is not None:
        screen.write(voice.say("disk.low", free=free), "asking")
    screen.write(voice.say("serve.demo_hints" if demo else "serve.hints"), "quiet")
