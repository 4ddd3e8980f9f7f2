"""A push service on loopback, with the browsers behind it. It refuses what RFC 8030 and 8292 refuse, and decrypts."""

import hmac
import json
import os
import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass, field

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from daykeeper.tests.support.loopback import Loopback

P256 = ec.SECP256R1()


def decoded(text):
    return urlsafe_b64decode(text + "==")


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def point_of(private):
    return private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def decrypt(body, private, auth):
    """RFC 8291, section 3.4, in the bare HMAC steps that it gives."""
    salt, length = body[:16], body[20]
    sender, record = body[21 : 21 + length], body[21 + length :]
    assert len(record) <= int.from_bytes(body[16:20])

    def mac(key, data):
        return hmac.digest(key, data, "sha256")

    shared = private.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(P256, sender))
    secret = mac(salt, mac(mac(auth, shared), b"WebPush: info\0" + point_of(private) + sender + b"\1"))
    key, nonce = mac(secret, b"Content-Encoding: aes128gcm\0\1")[:16], mac(secret, b"Content-Encoding: nonce\0\1")[:12]
    padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
    assert padded[-1] == 2
    return padded[:-1]


@dataclass
class Phone:
    endpoint: str
    server_key: str
    private: ec.EllipticCurvePrivateKey = field(default_factory=lambda: ec.generate_private_key(P256))
    auth: bytes = field(default_factory=lambda: os.urandom(16))
    messages: list = field(default_factory=list)
    status: int = 201
    """What the service answers for it. 410 is a subscription that has ended."""

    @property
    def subscription(self):
        """As a browser's `toJSON` gives it."""
        keys = {"p256dh": encoded(point_of(self.private)), "auth": encoded(self.auth)}
        return {"endpoint": self.endpoint, "expirationTime": None, "keys": keys}


class PushService(Loopback):
    def __init__(self):
        super().__init__()
        self.phones = {}
        self.requests = 0

    def subscribe(self, server_key):
        path = f"/push/{os.urandom(8).hex()}"
        self.phones[path] = Phone(self.url + path, server_key)
        return self.phones[path]

    def answer(self, request):
        self.requests += 1
        headers, phone = request.headers, self.phones.get(request.path)
        if not phone:
            return 404, {}
        if not self._is_signed_by(phone.server_key, headers.get("Authorization", "")):
            return 403, {}
        is_urgency = headers.get("Urgency", "normal") in ("very-low", "low", "normal", "high")
        if not (headers.get("TTL", "").isdecimal() and is_urgency and headers["Content-Encoding"] == "aes128gcm"):
            return 400, {}
        if len(request.body) > 4096:
            return 413, {}
        if phone.status == 201:
            phone.messages.append(json.loads(decrypt(request.body, phone.private, phone.auth)))
        return phone.status, {}, {"Location": f"{self.url}/message/{self.requests}"}

    def _is_signed_by(self, server_key, authorization):
        found = re.fullmatch(r"vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), ?k=([\w-]+)", authorization)
        if not found or found[4] != server_key:
            return False
        header, claims, signature = json.loads(decoded(found[1])), json.loads(decoded(found[2])), decoded(found[3])
        der = utils.encode_dss_signature(int.from_bytes(signature[:32]), int.from_bytes(signature[32:]))
        key = ec.EllipticCurvePublicKey.from_encoded_point(P256, decoded(server_key))
        try:
            key.verify(der, f"{found[1]}.{found[2]}".encode(), ec.ECDSA(SHA256()))
        except InvalidSignature:
            return False
        is_current = 0 < claims["exp"] - time.time() <= 24 * 3600
        has_contact = claims["sub"].startswith(("mailto:", "https:"))
        return header["alg"] == "ES256" and claims["aud"] == self.url and is_current and has_contact
