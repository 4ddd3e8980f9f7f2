"""The real web app on a free loopback port, in a thread of the test's own process, so that it shares the clock."""

import threading

import httpx

from daykeeper.app.web.application import build_app
from daykeeper.app.web.identity import COOKIE
from daykeeper.app.web.links import sign_in_path
from daykeeper.app.web.server import Server, listen
from daykeeper.domain.people.access.logins import set_role
from daykeeper.tests.app.platform.dev_server import eventually


class Served:
    """A user is given as a `Person` or an id. Clients take paths under /api/v1; use `url` for any other."""

    def __init__(self, keeper):
        self.keeper, self.app = keeper, build_app(keeper)
        self.site = self.app.state.site
        self._clients = []

    def __enter__(self):
        listener = listen("127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._server = Server(self.app)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        eventually(lambda: self._server.started or not self._thread.is_alive())
        assert self._server.started
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.stop()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()

    def stranger(self, **headers):
        """A browser that nobody has signed in to. It keeps cookies."""
        headers = {"X-Requested-With": "daykeeper"} | headers
        client = httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, trust_env=False, timeout=120)
        self._clients.append(client)
        return client

    def client(self, user):
        """A program with an API token, which no moving of the clock expires."""
        with self.site.credentials() as stored:
            _, token = stored.make_token(self._id(user), "tests")
        return self.stranger(Authorization=f"Bearer {token}")

    def browser(self, user):
        """A client with a session."""
        return self.stranger(Cookie=f"{COOKIE}={self.cookie(user)['value']}")

    def cookie(self, user):
        """A new session, as Playwright's `add_cookies` takes it."""
        with self.site.credentials() as stored:
            return {"name": COOKIE, "value": stored.open_session(self._id(user), "tests"), "url": self.url}

    def link(self, user):
        with self.site.credentials() as stored:
            return self.url + sign_in_path(stored.make_link(self._id(user)))

    def promote(self, user):
        """Make the user an administrator, and return them."""
        with self.keeper.database.transaction() as connection:
            set_role(connection, self._id(user), "admin")
        return user

    def _id(self, user):
        with self.keeper.unit(getattr(user, "id", user)) as unit:
            return unit.user.id
