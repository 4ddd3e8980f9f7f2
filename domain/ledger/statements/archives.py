"""ZIP files: the archives that wallets send, with or without a password, and documents that are ZIP files inside."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from ....charsets import decoded
from ...core.refusals import Refusal
from ...core.text import made_storable
from .cells import parsing

MAX_FILES = 50

_PACKAGES = {
    "xl/": "workbook",
    "word/": "document",
    "ppt/": "document",
    "Index/": "numbers",
    "META-INF/": "open_document",
}
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


class Locked(Exception):
    """The file needs a password, or another one."""


def package_of(name: str, content: bytes) -> str | None:
    """What kind of document it is. None for a plain archive."""
    with parsing(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        paths = archive.namelist()
    return next((what for folder, what in _PACKAGES.items() if any(path.startswith(folder) for path in paths)), None)


def members_of(name: str, content: bytes, password: str, megabytes: int) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. No more of a member is read than its declared size."""
    import pyzipper

    with parsing(name):
        archive = pyzipper.AESZipFile(io.BytesIO(content))
    with archive:
        members = [each for each in archive.infolist() if each.file_size and not _is_hidden(each.filename)]
        if len(members) > MAX_FILES:
            raise Refusal("statement.too_many_files", name=name, limit=MAX_FILES)
        if sum(each.file_size for each in members) > megabytes * 2**20:
            raise Refusal("statement.unpacks_too_large", name=name, limit=megabytes)
        # Only these two are unpacked a piece at a time.
        if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members):
            raise Refusal("statement.formats.other_zip", name=name)
        for member in members:
            try:
                with parsing(name), archive.open(member, pwd=password.encode()) as file:
                    unpacked = file.read(member.file_size)
            except Refusal:
                # One wrong password in 256 passes ZipCrypto's check, and then looks like damage.
                if member.flag_bits & _ENCRYPTED:
                    raise Locked from None
                raise
            path = member.filename
            if not member.flag_bits & _UTF8_NAME:
                path = decoded(path.encode("cp437", "replace"), "replace") or path
            yield made_storable(path)[-200:], unpacked


def _is_hidden(path: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part != ".." for part in PurePosixPath(path).parts)
