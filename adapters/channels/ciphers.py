"""AES-CBC with PKCS #7 padding, as Feishu and WeChat use it. Both raise ValueError for what is not so encrypted."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7


def encrypt(key: bytes, iv: bytes, plain: bytes, block: int = 16) -> bytes:
    padder, cipher = PKCS7(block * 8).padder(), Cipher(algorithms.AES(key), modes.CBC(iv)).encryptor()
    return cipher.update(padder.update(plain) + padder.finalize()) + cipher.finalize()


def decrypt(key: bytes, iv: bytes, secret: bytes, block: int = 16) -> bytes:
    unpadder, cipher = PKCS7(block * 8).unpadder(), Cipher(algorithms.AES(key), modes.CBC(iv)).decryptor()
    return unpadder.update(cipher.update(secret) + cipher.finalize()) + unpadder.finalize()
