"""Who a request is from, and the cookie that tells it next time."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import IPv6Address, ip_address, ip_network
from uuid import UUID

from starlette.requests import HTTPConnection
from starlette.responses import Response

from ...domain.conversation.channels.origins import OPTION
from ...domain.people.access.logins import arriving
from ...domain.people.users import Role, User
from ...language.lexicon import LANGUAGES
from ...language.wording import Localizer
from ...tools.runtime.call import Context
from ..people.tokens import bearer_in
from .site import Site

COOKIE = "daykeeper_session"
_COOKIE_LIFETIME = timedelta(days=400)  # The most that browsers allow. The session's own row says when it ends.
_NEED_A_SESSION = ["destination_insert"]  # Its route does, and a token must not get round that in a chat.


@dataclass(frozen=True)
class Identity:
    user: User
    voice: Localizer
    session: UUID | None
    """None for a caller with a token."""
    disabled: bool
    binding: UUID | None = None
    """The bound chat app that is calling, to which the reminders that it sets return."""

    @property
    def id(self) -> str:
        return self.user.id

    @property
    def context(self) -> Context:
        """For all that is done for this request. What it words is in the page's language."""
        withheld = [] if self.session else _NEED_A_SESSION
        options = {OPTION: str(self.binding)} if self.binding else {}
        return Context.of_existing(
            self.id, language=self.user.language, remote=True, disabled_tools=withheld, options=options
        )

    @property
    def role(self) -> Role:
        return self.user.role


def has_credentials(request: HTTPConnection) -> bool:
    return COOKIE in request.cookies or bearer_in(request.headers) is not None


def identify(site: Site, request: HTTPConnection) -> Identity | None:
    """A bearer token decides if there is one, even a wrong one. Other schemes are a proxy's, and are ignored."""
    binding = None
    with site.credentials() as stored:
        if (token := bearer_in(request.headers)) is not None:
            session, user_id = None, site.fixed_tokens.user_of(token, stored)
            if not user_id and (bound := stored.use("binding", token)):
                user_id, binding = bound.user_id, bound.binding_id
        else:
            session = stored.use("session", request.cookies.get(COOKIE, ""))
            user_id = session and session.user_id
        if not user_id:
            return None
        found = arriving(stored.connection, user_id)
        if not found and user_id in site.keeper.settings.tokens:  # A fixed token's user is made on its first use.
            found = site.keeper.users.user(stored.connection, user_id, stored.now), False
    if not found:
        return None
    user, disabled = found[0].reading(_language_of(request)), found[1]
    return Identity(user, user.voice(stored.now), session and session.id, disabled, binding)


def identity_of(request: HTTPConnection) -> Identity | None:
    """Whom the guard found the request to be from."""
    return getattr(request.state, "identity", None)


def voice_of(request: HTTPConnection) -> Localizer:
    """The user's, or for a stranger the first language of their browser's that we speak."""
    if identity := identity_of(request):
        return identity.voice
    default = request.app.state.site.keeper.users.defaults.language
    return Localizer(_language_of(request) or default, datetime.now(UTC))


def _language_of(request: HTTPConnection) -> str | None:
    wanted = (each.strip()[:2].lower() for each in request.headers.get("accept-language", "").split(","))
    return next((each for each in wanted if each in LANGUAGES), None)


def address_of(request: HTTPConnection) -> str:
    """What limits on strangers count by. One home has a whole /64 of IPv6 addresses."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def set_cookie(request: HTTPConnection, response: Response, secret: str | None) -> None:
    """With no secret, the cookie is removed."""
    is_https = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    seconds = int(_COOKIE_LIFETIME.total_seconds()) if secret else 0
    response.set_cookie(COOKIE, secret or "", max_age=seconds, httponly=True, samesite="lax", secure=is_https)
