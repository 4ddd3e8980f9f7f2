"""Web Push: a message encrypted for one browser (RFC 8291), signed for (RFC 8292) and posted (RFC 8030)."""

import os
import re
import time
from base64 import b64decode, urlsafe_b64encode
from dataclasses import dataclass
from ipaddress import ip_address

import httpx
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from .private_addresses import Networks, is_allowed, public_only

MAX_MESSAGE = 3993
"""In bytes: what is left of the 4,096 that every push service takes."""
TIMEOUT = 10
KEPT_SECONDS = 24 * 3600
"""How long the service holds a message for a phone that is off."""
EXPIRED = "expired"

_CURVE = ec.SECP256R1()
_RECORD_SIZE = 4096
_SIGNED_FOR = 12 * 3600
_NO_CONTACT = "mailto:daykeeper@example.com"
_LOCAL_ENDINGS = ("localhost", "local", "lan", "home", "internal", "arpa", "localdomain", "corp", "test", "invalid")
_REASON = re.compile(rb'"reason"\s*:\s*"(\w{1,40})"')


@dataclass(frozen=True)
class ServerKey:
    """What the server signs with. A browser accepts messages only from the key that it subscribed to."""

    secret: str

    @classmethod
    def new(cls) -> "ServerKey":
        return cls(_encoded(ec.generate_private_key(_CURVE).private_numbers().private_value.to_bytes(32)))

    @property
    def public(self) -> str:
        return _encoded(_point(self._private))

    def authorization(self, endpoint: httpx.URL, site: str) -> str:
        claims = {
            "aud": f"{endpoint.scheme}://{endpoint.netloc.decode()}",
            "exp": int(time.time()) + _SIGNED_FOR,
            "sub": site if _is_public_site(site) else _NO_CONTACT,
        }
        return f"vapid t={jwt.encode(claims, self._private, 'ES256')}, k={self.public}"

    @property
    def _private(self) -> ec.EllipticCurvePrivateKey:
        return ec.derive_private_key(int.from_bytes(_decoded(self.secret)), _CURVE)


@dataclass(frozen=True)
class Browser:
    """One subscription. Its endpoint is a user's word, so it is kept off private addresses, whoever the user is."""

    endpoint: str
    p256dh: str
    auth: str
    private_networks: Networks = ()

    def fault(self) -> str | None:
        """Why nothing can be sent to it, as the key of a wording."""
        try:
            url = httpx.URL(self.endpoint)
            self._encrypted(b"")
        except (httpx.InvalidURL, ValueError):
            return "bad_url"
        is_address = _is_address(url.host)
        if is_address and not is_allowed(url.host, self.private_networks):
            return "private"
        is_own = is_address and not is_allowed(url.host, ())
        is_secure = url.scheme == "https" or (url.scheme == "http" and is_own)
        return None if is_secure and url.host and not url.userinfo and (url.port or 0) < 2**16 else "bad_url"

    def push(self, message: bytes, key: ServerKey, site: str) -> str | None:
        """None on success, EXPIRED if the subscription is gone for good, or else why it failed."""
        if fault := self.fault():
            return fault
        url = httpx.URL(self.endpoint)
        headers = {
            "Authorization": key.authorization(url, site),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(KEPT_SECONDS),
            "Urgency": "high",  # Anything lower waits for a dozing phone to wake.
        }
        with public_only(self.private_networks) as fence:
            try:
                with httpx.stream("POST", url, headers=headers, content=self._encrypted(message), timeout=TIMEOUT) as r:
                    status = r.status_code
                    # Apple says why in a short body. Only the first piece of one is read.
                    found = _REASON.search(next(r.iter_raw(), b"")) if status in (400, 403) else None
            except (httpx.HTTPError, OSError, ValueError):  # The last is from a proxy's settings.
                return "private" if fence.refused else "unreachable"
        failure = f"HTTP {status} {found[1].decode()}" if found else f"HTTP {status}"
        return None if 200 <= status < 300 else EXPIRED if status in (404, 410) else failure

    def _encrypted(self, message: bytes) -> bytes:
        theirs, auth = _decoded(self.p256dh), _decoded(self.auth)
        if (len(theirs), len(auth)) != (65, 16):
            raise ValueError("the keys have the wrong length")
        private, salt = ec.generate_private_key(_CURVE), os.urandom(16)
        ours = _point(private)
        shared = private.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, theirs))
        material = HKDF(SHA256(), 32, auth, b"WebPush: info\0" + theirs + ours).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        header = salt + _RECORD_SIZE.to_bytes(4) + bytes([len(ours)]) + ours
        return header + AESGCM(key).encrypt(nonce, message + b"\2", None)  # 2 marks the last record.


def _point(key: ec.EllipticCurvePrivateKey) -> bytes:
    return key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def _encoded(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")


def _decoded(text: str) -> bytes:
    bare = text.rstrip("=")
    return b64decode(bare + "=" * (-len(bare) % 4), altchars=b"-_", validate=True)


def _is_public_site(site: str) -> bool:
    """Apple refuses a contact that nobody outside could reach."""
    host = httpx.URL(site).host if site.startswith("https://") else ""
    return "." in host and not _is_address(host) and host.rpartition(".")[2] not in _LOCAL_ENDINGS


def _is_address(host: str) -> bool:
    try:
        return bool(ip_address(host))
    except ValueError:
        return False
