"""What the local stand-ins for the chat platforms have in common. Each follows its platform's documented protocol."""

import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import httpx
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from daykeeper.tests.app.platform.dev_server import eventually
from daykeeper.tests.support.loopback import Loopback


@dataclass
class Shown:
    """A message as the person's app shows it."""

    text: str
    buttons: dict[str, str] = field(default_factory=dict)
    at: float = field(default_factory=time.monotonic)


class Platform(Loopback):
    """A subclass makes events with `text`, `in_group`, `media`, `sticker` and `press`, and sends them by `deliver`."""

    name: str
    has_buttons = False
    takes_files = True
    voice_format = "ogg"
    site = None
    """Daykeeper's address."""

    def __init__(self, webhook):
        super().__init__()
        self.webhook, self.ids, self.files = webhook, count(1), {}
        self.shown = defaultdict(list)
        self.limited = 0
        """How many of the sends to come are answered with the platform's rate limit."""
        self.limited_at = None
        self.blocked = set()
        self.client = httpx.Client(trust_env=False, timeout=60)

    def __exit__(self, *_):
        self.client.close()
        super().__exit__()

    def hook(self, content, **options):
        return self.client.post(f"{self.site}/hooks/{self.name}", content=content, **options)

    def keep_file(self, content):
        key = f"file{next(self.ids)}"
        self.files[key] = content
        return key

    def is_limited(self):
        if limited := self.limited > 0:
            self.limited, self.limited_at = self.limited - 1, time.monotonic()
        return limited


class Sockets:
    """A WebSocket server. `admits` judges the handshake, and `heard` gets each frame."""

    last_words = None
    """If set, each connection gets this frame and is closed."""

    def __init__(self, admits, heard=lambda socket, frame: None):
        self.open = []

        def handle(socket):
            if self.last_words:
                socket.send(self.last_words)
                return
            self.open.append(socket)
            with suppress(ConnectionClosed):
                for frame in socket:
                    heard(socket, frame)
            self.open.remove(socket)

        def check(socket, request):
            if admits(request):
                return None
            refusal = socket.respond(403, "")
            refusal.headers["Handshake-Msg"] = "not admitted"
            return refusal

        self._server = serve(handle, "127.0.0.1", 0, process_request=check)
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def send(self, *frames):
        socket = eventually(lambda: self.open[-1:])[0]
        for frame in frames:
            socket.send(frame)

    def hang_up(self):
        for socket in list(self.open):
            socket.close()
            eventually(lambda socket=socket: socket not in self.open)

    def close(self):
        self.hang_up()
        self._server.shutdown()


def aes(key, iv):
    return Cipher(algorithms.AES(key), modes.CBC(iv))


def padded(data, block):
    gap = block - len(data) % block
    return data + bytes([gap]) * gap
