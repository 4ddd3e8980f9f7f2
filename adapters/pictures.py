"""Decoding a picture safely. Pillow is imported only when there is one."""

import io
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_MEGAPIXELS = 60
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF")
_MAX_PIXELS_READ = 2_500_000


class BadPicture(Exception):
    pass


def extension_of(content: bytes) -> str | None:
    """None if it does not begin like a picture."""
    starts = {b"\xff\xd8\xff": "jpg", b"\x89PNG": "png", b"GIF8": "gif", b"II*\0": "tif", b"MM\0*": "tif"}
    later = {b"WEBP": "webp", b"heic": "heic", b"heix": "heic", b"mif1": "heic"}
    return next((name for start, name in starts.items() if content.startswith(start)), later.get(content[8:12]))


def upright(content: bytes) -> "Image":
    """Turned as the camera was held, on white, and no larger than reading it needs."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise BadPicture
            image = ImageOps.exif_transpose(image)
            scale = min(1, (_MAX_PIXELS_READ / (image.width * image.height)) ** 0.5)
            image = image.convert("RGBA").resize((max(1, int(image.width * scale)), max(1, int(image.height * scale))))
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError):
        raise BadPicture from None
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
