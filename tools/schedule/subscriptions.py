"""Making a browser a destination."""

from typing import Annotated

from pydantic import Field

from ...domain.delivery.destinations import Destination
from ...domain.delivery.subscriptions import Subscription, subscribe
from ..call import Call
from ..declaration import Risk, Toolset, tool
from ..parameters import Secret


@tool(Toolset.DIRECT, risk=Risk.WRITE, title="Turn on notifications", tags=("delivery",))
def push_subscribe(
    call: Call,
    endpoint: Secret,
    p256dh: Secret,
    auth: Secret,
    session: Secret,
    site: Annotated[str, Field(max_length=300)] = "",
    name: Annotated[str, Field(max_length=60)] = "",
) -> Destination:
    """Also send reminders to a browser, by Web Push, for as long as its session lasts."""
    return subscribe(call.unit, Subscription(endpoint, p256dh, auth, session, site), name)
