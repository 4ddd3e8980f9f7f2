"""HTTP clients that follow the environment's proxy, whether HTTP or SOCKS."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import httpx

UNUSABLE = "the proxy or certificate settings are unusable; a proxy starts with http:// or socks5://"


def http_client(**options: Any) -> "httpx.Client":
    """Raises httpx.ProxyError, which callers already handle, for settings that httpx cannot use."""
    import httpx

    try:
        return httpx.Client(**options)
    except (ValueError, OSError, httpx.InvalidURL):  # Its words would quote the proxy's password.
        raise httpx.ProxyError(UNUSABLE) from None


def cause_of(error: Exception) -> str:
    """Words for a failed request that hold no address, and so no token."""
    return UNUSABLE if error.args == (UNUSABLE,) else type(error).__name__
